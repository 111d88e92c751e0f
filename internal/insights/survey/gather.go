package survey

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"

	"sessionhealth/config"
	"sessionhealth/detect"
	"sessionhealth/internal/host"
	"sessionhealth/internal/insights"
	"sessionhealth/internal/insights/habits"
	"sessionhealth/internal/opinion"
	"sessionhealth/internal/opinion/ask"
	"sessionhealth/internal/reader"
	"sessionhealth/internal/source"
	"sessionhealth/internal/store"
)

// A batch is the sessions of one project that go to one model.
type batch struct {
	habits.Project
	project  string
	readings []insights.Reading
	// own is its latest session that names a model, and model is that of its provider's latest
	// session in any project.
	own     opinion.Subject
	model   *string
	answers []habits.Answer
	// unreachable says why its model cannot be asked. The sessions do not go to another provider
	// instead, which has never seen them.
	unreachable error
}

func (b *batch) subject() opinion.Subject {
	s := b.own
	s.Used = *b.model
	return s
}

// A destination is the client and the provider that a session may go to, or why it may go to none.
type destination struct{ host, provider, obstacle string }

// destination asks for each session anew, as one project's sessions may have used several providers.
func (l *look) destination(project string, s opinion.Subject) (destination, error) {
	if len(l.Settings.SecondOpinion.Command) > 0 {
		return destination{}, nil
	}
	asker, err := l.desk(project).Asker(s)
	if err != nil {
		return destination{host: s.Host, obstacle: err.Error()}, err
	}
	return destination{host: s.Host, provider: asker.Provider()}, nil
}

// gather sorts the sessions that may be sent into batches, and reads their prompts.
func (p *Plan) gather(ctx context.Context, onlyHost string) error {
	l := p.look
	type route struct {
		project string
		destination
	}
	batches, models, isOff := map[route]*batch{}, map[destination]*string{}, l.offSwitch()
	for _, r := range insights.Readings(l.sessions, l.scope) {
		t := l.transcripts[r.Path]
		if onlyHost != "" && t.Cursor.Host != onlyHost {
			continue
		}
		if isOff(r.Project) || isOff(t.Home) || isOff(t.Cursor.Cwd) {
			p.deep.LeftOut++
			continue
		}
		to := route{project: l.Settings.Dirs.Project}
		if l.scope.EveryProject {
			to.project = r.Project
		}
		s := opinion.Subject{Host: t.Cursor.Host, Session: ask.Session{Transcript: r.Path, Used: r.Model, ReplyID: r.ReplyID}}
		// The project's own settings stand in for those of a worktree that has been removed.
		folder := cmp.Or(t.Home, t.Cursor.Cwd)
		if _, err := os.Stat(folder); err == nil {
			s.Folder = folder
		}
		var unreachable error
		if onlyHost == "" { // else the agent that the person has asked is the reader
			to.destination, unreachable = l.destination(to.project, s)
		}
		models[to.destination] = cmp.Or(models[to.destination], new(string))
		b := batches[to]
		if b == nil {
			b = &batch{project: to.project, model: models[to.destination], unreachable: unreachable}
			batches[to], p.batches = b, append(p.batches, b)
		}
		if r.Model != "" || b.own.Host == "" {
			b.own = s
		}
		b.readings, *b.model = append(b.readings, r), cmp.Or(r.Model, *b.model)
	}
	if p.deep.LeftOut > 0 {
		l.warn(fmt.Errorf("no model is shown the %d sessions of a project that turned second_opinion off", p.deep.LeftOut))
	}
	return p.read(ctx)
}

// offSwitch returns a test for a folder whose settings turn the second opinion off.
func (l *look) offSwitch() func(folder string) bool {
	off := map[string]bool{"": false}
	return func(folder string) bool {
		if _, known := off[folder]; !known {
			off[folder] = config.LoadFor(folder, l.Env.Getenv, detect.Rules()).SecondOpinion.OffInProject
		}
		return off[folder] || !l.scope.EveryProject && l.Settings.SecondOpinion.OffInProject
	}
}

// read drops the batches that have too few sessions to show a habit.
func (p *Plan) read(ctx context.Context) error {
	l := p.look
	p.batches = slices.DeleteFunc(p.batches, func(b *batch) bool { return len(b.readings) < insights.LeastSessions })
	l.done, l.total = 0, 0
	for _, b := range p.batches {
		for _, r := range b.readings {
			l.total += l.transcripts[r.Path].Size
		}
	}
	for _, b := range p.batches {
		var advisors []host.Advisor
		for _, r := range b.readings {
			c, err := l.conversation(ctx, &r)
			if ctx.Err() != nil {
				return ctx.Err()
			}
			if l.warn(err); err == nil && c.HasPrompts() {
				if b.Conversations = append(b.Conversations, c); !slices.Contains(advisors, r.Host) {
					advisors = append(advisors, r.Host)
				}
			}
			l.report(l.transcripts[r.Path].Size)
		}
		l.addInstructions(b, advisors)
	}
	p.batches = slices.DeleteFunc(p.batches, func(b *batch) bool { return len(b.Conversations) < insights.LeastSessions })
	return nil
}

func (l *look) conversation(ctx context.Context, r *insights.Reading) (*habits.Conversation, error) {
	c, ref, cursor := &habits.Conversation{ID: r.ID}, source.Ref{TranscriptPath: r.Path}, reader.Cursor{}
	if err := l.finder().Read(&ref, &cursor, func(file *reader.File) error { return file.Follow(ctx, &cursor, c.Fold) }); err != nil {
		return nil, err
	}
	// A finding's own detail may quote a tool's output, so only what its pattern means is sent.
	patterns := detect.Patterns()
	for _, f := range r.Findings {
		if i := slices.IndexFunc(patterns, func(p detect.Pattern) bool { return p.Name == f.Pattern }); i >= 0 {
			c.Note(f.Line, f.Pattern+": "+patterns[i].Doc)
		}
	}
	for _, o := range store.Answers(l.Store.Opinions(ref.Key()).All()) {
		if o.Concern >= l.Settings.SecondOpinion.Threshold && o.Say != "" {
			c.Note(o.Line, "second opinion: "+o.Say)
		}
	}
	c.Finish(r.Owns)
	return c, nil
}
