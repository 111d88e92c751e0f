package briefing

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"sessionhealth/detect"
	"sessionhealth/internal/brief"
	"sessionhealth/internal/brief/checkpoint"
	"sessionhealth/internal/monitor"
	"sessionhealth/internal/plumbing/bounded"
	"sessionhealth/internal/plumbing/problem"
	"sessionhealth/internal/source"
	"sessionhealth/internal/store"
	"sessionhealth/internal/untrusted"
)

const regroundLimit = 7400

// RegroundResult answers reground.
type RegroundResult struct {
	Brief string `json:"brief"`
	// Source is "session", "checkpoint" (the project's latest), "thread" or "lost".
	Source string `json:"source"`
	// Threads names the project's named checkpoints.
	Threads []string `json:"threads"`
	Advice  string   `json:"advice"`
	monitor.Envelope

	material     *brief.Material
	origin, rest string
	limit        int
	// adopted is the other session that the brief is of, if it is.
	adopted string
}

func (r *RegroundResult) render(limit int) {
	r.limit, r.Brief = limit, brief.ForAgent(r.material, r.origin, r.rest, limit)
}

// Reground returns the brief of a session or, given a name, of a thread. It saves no checkpoint.
func Reground(ctx context.Context, m *monitor.Monitor, q monitor.Query, name string) (*RegroundResult, error) {
	r := &RegroundResult{Threads: m.Store.Checkpoints().Threads(), Envelope: m.Envelope(monitor.Ref{ResolvedBy: "none"}), material: &brief.Material{}}
	s, noSession := m.Open(ctx, q)
	if noSession != nil && (q.Session != "" || name == "" && !errors.Is(noSession, source.ErrNoSession)) {
		return nil, noSession
	}
	fresh := true
	if s != nil {
		r.material = Material(m, s)
		saved := addedTo(m, s)
		r.Envelope, fresh = s.Envelope, s.Fresh() && !saved && s.Envelope.Session.AgentID == ""
		r.Source, r.origin, r.rest = "session", "From this session's transcript and checkpoints. "+UseRecall, WhereTheRestIs(m, s.Key())
		r.Advice = "Carry on from the brief. Check what you are about to do against its FACTS and decisions."
	}
	switch name = checkpoint.CleanName(name); {
	case name != "":
		c, err := m.Store.Checkpoints().Thread(name).Load()
		if c == nil {
			return nil, cmp.Or(err, problem.New("this project has no checkpoint named %q", name).
				WithHint("the names are: %s", untrusted.Cut(cmp.Or(strings.Join(r.Threads, ", "), "none yet; save one with save_checkpoint and a name"), 1000)))
		}
		r.adopt(m, c, "thread", fmt.Sprintf("From the checkpoint named %q", c.Name))
	case fresh && resumeCleared(ctx, m, s, r):
		addClearedRecord(ctx, m, s, r)
	case fresh:
		c, err := m.Store.Checkpoints().Latest().Load()
		if r.Warn(err); c != nil && (c.SessionID != r.Session.ID || c.Name != "") {
			r.adopt(m, c, "checkpoint", "This session has no work of its own yet, so this is the project's latest checkpoint")
		} else if noSession != nil {
			return nil, noSession
		}
	}
	if r.Source == "session" {
		r.Warn(AddRecord(ctx, m, s, r.material))
	}
	r.render(regroundLimit)
	return r, nil
}

// addClearedRecord adds the words and commands of the session that was cleared, since no summary
// has them. If its transcript has gone, its checkpoint is all there is.
func addClearedRecord(ctx context.Context, m *monitor.Monitor, s *monitor.Session, r *RegroundResult) {
	if cleared, _ := m.Store.Clears().Predecessor(s.Key()); cleared.SessionID != "" && cleared.SessionID == r.adopted {
		before := &monitor.Session{Session: detect.Session{State: detect.NewState(&m.Settings.Thresholds)}, Envelope: monitor.Envelope{Session: monitor.Ref{ID: cleared.SessionID, TranscriptPath: cleared.TranscriptPath}}}
		_ = AddRecord(ctx, m, before, r.material)
	}
}

// adopt replaces the brief with another session's, and keeps this session's own facts.
func (r *RegroundResult) adopt(m *monitor.Monitor, c *store.Checkpoint, source, origin string) {
	merged := c.Brief.Merge(detect.Brief{Facts: r.material.Brief.Facts})
	r.material, r.Source = &brief.Material{Brief: merged, Given: c.Given, Project: m.Settings.Dirs.Project}, source
	if c.Given.Goal != merged.Goal { // it was given on a branch that was rewound
		r.material.Given.Goal = ""
	}
	r.origin = fmt.Sprintf("%s, saved %s by session %s. To search that session, call recall with scope project.", origin, c.Time.Format(time.RFC3339), c.SessionID)
	r.rest, r.adopted = WhereTheRestIs(m, c.SessionID), c.SessionID
	r.Advice = "Check that this is the work the user means, and that the files still match it. To keep it through a compaction of this session, pass its goal, facts and decisions to save_checkpoint."
}

// addedTo reports whether the agent or the person has added to a session's brief.
func addedTo(m *monitor.Monitor, s *monitor.Session) bool {
	c, _ := m.Store.Checkpoints().Session(s.Key()).Load()
	return c != nil && !c.Given.Empty()
}

// Shrink makes the brief shorter, or else drops a thread's name.
func (r *RegroundResult) Shrink() bool {
	const step, shortest = 250, 2000
	if r.limit > shortest {
		r.render(r.limit - step)
		return true
	}
	return bounded.DropLast(&r.Threads, 0) || r.Envelope.Shrink()
}
