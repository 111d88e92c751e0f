package briefing

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"sessionhealth/internal/brief"
	"sessionhealth/internal/event"
	hosts "sessionhealth/internal/host/all"
	"sessionhealth/internal/monitor"
	"sessionhealth/internal/store"
	"sessionhealth/internal/untrusted"
)

const (
	// clearedWithin is how long after its last line a session may be the one that was just cleared.
	clearedWithin = 2 * time.Hour
	maxCandidates = 5
)

// ClearedWork returns the work of the session that was cleared to start this one. If it is not
// known which that was, it returns that of each recent one. It returns none if nothing was cleared.
func ClearedWork(ctx context.Context, m *monitor.Monitor, s *monitor.Session) []*store.Checkpoint {
	cleared, recorded := m.Store.Clears().Predecessor(s.Key())
	if cleared.SessionID != "" {
		if c, _ := workOf(ctx, m, cleared); c != nil {
			return []*store.Checkpoint{c}
		}
	}
	if !recorded && !startsWithClear(ctx, m, s) {
		return nil
	}
	var work []*store.Checkpoint
	isNew := func(id string) bool {
		return id != s.Key() && len(work) < maxCandidates && !slices.ContainsFunc(work, func(c *store.Checkpoint) bool { return c.SessionID == id })
	}
	since := time.Now().Add(-clearedWithin)
	for e := range hosts.Sessions(m.Env(), m.Settings.Dirs.Project) {
		if e.Modified.Before(since) || len(work) == maxCandidates {
			break
		}
		if c, substantial := workOf(ctx, m, store.Cleared{SessionID: e.ID, TranscriptPath: e.Path}); substantial && isNew(e.ID) {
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
func workOf(ctx context.Context, m *monitor.Monitor, of store.Cleared) (c *store.Checkpoint, substantial bool) {
	saved, _ := m.Store.Checkpoints().Session(of.SessionID).Load()
	quiet := *m
	quiet.Progress = nil
	s, err := quiet.Load(ctx, monitor.Ref{ID: of.SessionID, TranscriptPath: of.TranscriptPath})
	info, statErr := os.Stat(of.TranscriptPath)
	if err != nil || statErr != nil {
		return saved, saved != nil
	}
	material := Material(m, s)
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
func startsWithClear(ctx context.Context, m *monitor.Monitor, s *monitor.Session) (cleared bool) {
	// A transcript that cannot be read again has not begun so.
	_, _ = m.Scan(ctx, s.Envelope.Session, func(e *event.Event) {
		cleared = cleared || e.Kind == event.KindCommand && e.Text == "/clear"
	})
	return cleared
}

// TitleOf names the work of a checkpoint in one line.
func TitleOf(c *store.Checkpoint, limit int) string {
	return untrusted.Line(cmp.Or(c.Name, c.Given.Goal, brief.LatestRequest(&c.Brief), "no goal"), limit)
}

// ListWork gives the session and the title of each checkpoint.
func ListWork(work []*store.Checkpoint, titleLimit int) string {
	var items []string
	for _, c := range work {
		items = append(items, fmt.Sprintf(`%s ("%s")`, untrusted.Identifier(c.SessionID, 80), TitleOf(c, titleLimit)))
	}
	return strings.Join(items, "; ")
}

// resumeCleared fills a new session's result with the work that was cleared, and reports whether there was any.
func resumeCleared(ctx context.Context, m *monitor.Monitor, s *monitor.Session, r *RegroundResult) bool {
	if s == nil {
		return false
	}
	switch work := ClearedWork(ctx, m, s); len(work) {
	case 0:
		return false
	case 1:
		r.adopt(m, work[0], "checkpoint", "This session has no work of its own yet, so this is the work that the user cleared")
	default:
		r.origin = "This session has no work of its own yet, and it is not known which of these the user cleared: " + ListWork(work, 100) + "."
		r.Advice = "Ask the user which session they mean, then call reground with its id as session."
	}
	return true
}
