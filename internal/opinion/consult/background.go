package consult

import (
	"context"
	"encoding/json"
	"slices"
	"time"

	"sessionhealth/config"
	"sessionhealth/internal/event"
	"sessionhealth/internal/host"
	hosts "sessionhealth/internal/host/all"
	"sessionhealth/internal/monitor"
	"sessionhealth/internal/opinion"
	"sessionhealth/internal/opinion/ask"
	"sessionhealth/internal/plumbing/detach"
	"sessionhealth/internal/store"
)

const (
	// Command is the hidden command that runs a Job.
	Command = "consult"
	// lag is how long a host may take to write the end of a turn to the transcript.
	lag = 1500 * time.Millisecond
)

// Job is what a Stop hook hands to the background process.
type Job struct {
	Session monitor.Ref
	// Host repeats Session.Host, which JSON leaves out.
	Host, Cwd string
	// Words are the agent's last, which the transcript may not hold yet.
	Words  string
	Client ask.Client
	// Awaited is when the hook stops waiting for the answer.
	Awaited time.Time
}

// JobOf returns the job for a Stop hook's input, and reports whether a second opinion is due.
func JobOf(m *monitor.Monitor, in *event.HookInput) (Job, bool) {
	_, disabled := m.Settings.Disabled["second-opinion"]
	if !m.Settings.SecondOpinion.Enabled || disabled || in.AgentID != "" || m.Env().Getenv(ask.Nested) != "" {
		return Job{}, false
	}
	job := Job{Session: monitor.RefOf(in), Host: in.Host, Cwd: in.Cwd}
	for _, e := range in.Events {
		if e.Kind == event.KindText {
			job.Words = e.Text
		}
	}
	if consultant, ok := hosts.Named(in.Host).(host.Consultant); ok {
		job.Client = consultant.Client(m.Env())
	}
	job.Client.Inside = true
	return job, true
}

// ModServes reports whether the plugin's mod may ask in place of the hook. It cannot hold up a Stop
// to send work back, and it reaches only the session's own provider.
func ModServes(s *config.Settings) bool { return !s.SendBack && len(s.SecondOpinion.Command) == 0 }

func (job *Job) ref() monitor.Ref {
	ref := job.Session
	ref.Host, ref.MayBeNew = job.Host, true
	return ref
}

// Start runs the job in a process that outlives this one. The channel is closed when that ends.
func (job *Job) Start() (<-chan struct{}, error) {
	input, err := json.Marshal(job)
	if err != nil {
		return nil, err
	}
	cmd, err := detach.Self(Command)
	if err == nil {
		err = detach.Start(cmd, input)
	}
	if err != nil {
		return nil, err
	}
	done := make(chan struct{})
	go func() {
		defer close(done)
		_ = cmd.Wait()
	}()
	return done, nil
}

// Run asks about the job's turn, and stores the answer or the reason why there is none.
func (job *Job) Run(ctx context.Context, m *monitor.Monitor) error {
	p, q, err := job.Begin(ctx, m)
	if p == nil {
		return err
	}
	if p.taken {
		// The hook is registered twice, and the other has the turn. Both should wait for the answer.
		host.Poll(ctx, time.Duration(m.Settings.SecondOpinion.WaitSeconds*float64(time.Second)), func() bool {
			return slices.ContainsFunc(m.Store.Opinions(p.Key).Recent(), func(o store.Opinion) bool { return o.ID == p.ID && o.State != store.Asked && !o.ForAgent })
		})
		return nil
	}
	reply, err := p.asker.Ask(ctx, q)
	return p.Finish(ctx, m, reply, err)
}

// Pending is a turn that has been claimed and counted against the caps. It survives a trip through JSON.
type Pending struct {
	opinion.Place
	Job Job
	// Key names the session in the store, and Model is the one to ask.
	Key, Model string
	Subject    opinion.Subject

	asker ask.Asker
	taken bool
}

// Taken reports whether another process claimed the turn first. It must then not be asked about.
func (p *Pending) Taken() bool { return p.taken }

// Begin makes the request about the job's turn, and claims the turn. It returns nil if there is
// nothing to judge, or if no request may be made, which it records.
func (job *Job) Begin(ctx context.Context, m *monitor.Monitor) (*Pending, ask.Question, error) {
	var r reading
	var err error
	var seen int64 = -1
	host.Poll(ctx, lag, func() bool {
		if s, foldErr := m.Fold(ctx, job.ref()); foldErr != nil || s.Cursor.Offset != seen {
			r, err = read(ctx, m, job.ref())
			seen = r.Cursor.Offset
		}
		return err != nil || r.turns.EndsWith(job.Words)
	})
	if err != nil {
		return nil, ask.Question{}, err
	}
	if job.Words != "" && !r.turns.EndsWith(job.Words) {
		words := &event.Event{Kind: event.KindText, Text: job.Words, Line: r.Cursor.Lines - r.linesBefore}
		r.State.Fold(words)
		r.turns.Fold(words)
	}
	req, found := r.request()
	if !found || req.Skip {
		return nil, ask.Question{}, nil
	}

	d := desk(m)
	p := &Pending{Place: req.Place, Job: Job{Session: job.Session, Host: job.Host, Cwd: job.Cwd}, Key: r.ref().Key(), Subject: r.subject(&req)}
	p.Subject.Host, p.Subject.Client, p.Subject.Unasked = job.Host, job.Client, true
	p.Model = d.Model(p.Subject)
	file := m.Store.Opinions(p.Key)
	won, err := file.Claim(store.Opinion{State: store.Asked, ID: p.ID, Opinion: event.Opinion{Turn: p.Turn, Line: p.Line}})
	if p.taken = !won; err != nil {
		return nil, ask.Question{}, err
	} else if p.taken {
		return p, ask.Question{}, nil
	}
	if err = r.nearLimit(nil); err == nil {
		p.asker, err = d.Asker(p.Subject)
	}
	if err == nil {
		err = d.Admit(p.Subject)
	}
	if err != nil {
		return nil, ask.Question{}, file.Add(entry(p.Place, event.Opinion{}, store.Charge{}, err))
	}
	return p, req.Question, nil
}

// Finish checks the reply and stores it, or else the failure, which wraps one of package ask's errors.
func (p *Pending) Finish(ctx context.Context, m *monitor.Monitor, reply ask.Reply, failure error) error {
	var answer event.Opinion
	if failure == nil {
		// The session may be gone by now. The request was masked, so the answer can do without its secrets.
		s, _ := m.Fold(ctx, p.Job.ref())
		answer, failure = opinion.Read(reply.JSON, p.Place, s.State.Secrets())
	}
	return m.Store.Opinions(p.Key).Add(entry(p.Place, answer, desk(m).Settle(p.Subject, reply, failure), failure))
}
