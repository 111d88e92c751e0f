package monitor

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"sessionhealth/config"
	"sessionhealth/internal/brief"
	"sessionhealth/internal/event"
	"sessionhealth/internal/host"
	hosts "sessionhealth/internal/host/all"
	"sessionhealth/internal/store"
	"sessionhealth/internal/untrusted"
)

const (
	// clearedWithin is how long after its last line a session may be the one that was just cleared.
	clearedWithin = 2 * time.Hour
	maxCandidates = 5
)

func (w *Watch) terminal() string {
	if namer, ok := hosts.Named(w.in.Host).(host.TerminalNamer); ok {
		return namer.Terminal(w.m.env)
	}
	return ""
}

// HandOver leaves word for the next session in this terminal, if this one is being cleared.
func (w *Watch) HandOver() {
	if !w.in.Cleared {
		return
	}
	cleared := store.Cleared{SessionID: w.s.key(), TranscriptPath: w.s.Envelope.Session.TranscriptPath}
	// Clearing twice in a row loses nothing.
	if before, _ := w.m.Store.Clears().Predecessor(w.s.key()); before.SessionID != "" && w.s.Status().Prompts == 0 {
		cleared = before
	}
	w.note(w.m.Store.Clears().HandOver(w.terminal(), cleared))
}

// StartNotice tells the person of a new session which work there is to resume.
func (w *Watch) StartNotice() string {
	terminal := w.terminal()
	if !w.in.Cleared && terminal == "" {
		return w.CheckpointNotice()
	}
	// The hook may be registered twice, and only one of them finds the word that was left. On a host
	// that does not say why a session starts, that word is the only sign of a clear.
	cleared := w.m.Store.Clears().TakeOver(terminal, time.Now())
	if !w.in.Cleared && cleared.SessionID == "" {
		return w.CheckpointNotice()
	}
	if _, known := w.m.Store.Clears().Predecessor(w.s.key()); !known {
		w.note(w.m.Store.Clears().SetPredecessor(w.s.key(), cleared))
	}
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	switch work := w.m.clearedWork(ctx, w.s); {
	case len(work) == 0:
		return w.CheckpointNotice()
	case w.m.Settings.Alerts == config.AlertsOff:
		return ""
	case len(work) == 1:
		return w.once(fmt.Sprintf(`There is a checkpoint of the session that you cleared ("%s"). To resume it, ask the agent to reground.`, titleOf(work[0], 80)))
	default:
		return w.once("To resume a recent session, ask the agent to reground from it: " + listWork(work, 30) + ".")
	}
}

// clearedWork returns the work of the session that was cleared to start this one. If it is not
// known which that was, it returns that of each recent one. It returns none if nothing was cleared.
func (m *Monitor) clearedWork(ctx context.Context, s *session) []*store.Checkpoint {
	cleared, recorded := m.Store.Clears().Predecessor(s.key())
	if cleared.SessionID != "" {
		if c, _ := m.workOf(ctx, cleared); c != nil {
			return []*store.Checkpoint{c}
		}
	}
	if !recorded && !m.startsWithClear(ctx, s) {
		return nil
	}
	var work []*store.Checkpoint
	isNew := func(id string) bool {
		return id != s.key() && len(work) < maxCandidates && !slices.ContainsFunc(work, func(c *store.Checkpoint) bool { return c.SessionID == id })
	}
	since := time.Now().Add(-clearedWithin)
	for e := range hosts.Sessions(m.env, m.Settings.Dirs.Project) {
		if e.Modified.Before(since) || len(work) == maxCandidates {
			break
		}
		if c, substantial := m.workOf(ctx, store.Cleared{SessionID: e.ID, TranscriptPath: e.Path}); substantial && isNew(e.ID) {
			work = append(work, c)
		}
	}
	for _, c := range m.Store.Checkpoints().Since(since) {
		if isNew(c.SessionID) {
			work = append(work, c)
		}
	}
	return work
}

// workOf returns a session's brief as it stands, or else its last checkpoint, or nil. It also
// reports whether that is more than a session has when it has only just begun.
func (m *Monitor) workOf(ctx context.Context, of store.Cleared) (c *store.Checkpoint, substantial bool) {
	saved, _ := m.Store.Checkpoints().Session(of.SessionID).Load()
	quiet := *m
	quiet.Progress = nil
	s, err := quiet.load(ctx, Ref{ID: of.SessionID, TranscriptPath: of.TranscriptPath})
	info, statErr := os.Stat(of.TranscriptPath)
	if err != nil || statErr != nil {
		return saved, saved != nil
	}
	material := m.material(s)
	if material.Brief.Empty() {
		return nil, false
	}
	c = &store.Checkpoint{Time: info.ModTime().Truncate(time.Second), SessionID: of.SessionID, Given: material.Given, Brief: material.Brief}
	if saved != nil {
		c.Name = saved.Name
	}
	return c, saved != nil || !s.Fresh()
}

// startsWithClear reports whether a short transcript shows that it began with the command to
// clear. That is all there is to go by where no hook ran.
func (m *Monitor) startsWithClear(ctx context.Context, s *session) (cleared bool) {
	// A transcript that cannot be read again has not begun so.
	_, _ = m.scan(ctx, s.Envelope.Session, func(e *event.Event) {
		cleared = cleared || e.Kind == event.KindCommand && e.Text == "/clear"
	})
	return cleared
}

func titleOf(c *store.Checkpoint, limit int) string {
	return untrusted.Line(cmp.Or(c.Name, c.Given.Goal, brief.LatestRequest(&c.Brief), "no goal"), limit)
}

func listWork(work []*store.Checkpoint, titleLimit int) string {
	var items []string
	for _, c := range work {
		items = append(items, fmt.Sprintf(`%s ("%s")`, untrusted.Identifier(c.SessionID, 80), titleOf(c, titleLimit)))
	}
	return strings.Join(items, "; ")
}

// resumeCleared fills a new session's result with the work that was cleared, and reports whether there was any.
func (m *Monitor) resumeCleared(ctx context.Context, s *session, r *RegroundResult) bool {
	if s == nil {
		return false
	}
	switch work := m.clearedWork(ctx, s); len(work) {
	case 0:
		return false
	case 1:
		r.adopt(m, work[0], "checkpoint", "This session has no work of its own yet, so this is the work that the user cleared")
	default:
		r.origin = "This session has no work of its own yet, and it is not known which of these the user cleared: " + listWork(work, 100) + "."
		r.Advice = "Ask the user which session they mean, then call reground with its id as session."
	}
	return true
}
