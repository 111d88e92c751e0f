package monitor

import (
	"cmp"
	"context"
	"slices"

	"sessionhealth/internal/event"
	"sessionhealth/internal/host"
	"sessionhealth/internal/reader"
	"sessionhealth/internal/store"
)

// Session is a transcript that has been folded to its end.
type Session = session

// Env returns where the hosts keep their files.
func (m *Monitor) Env() host.Env { return m.env }

// Resolve finds the session that a query means.
func (m *Monitor) Resolve(ctx context.Context, q Query) (Ref, error) {
	return m.sources().Resolve(ctx, q)
}

// Fold brings a session's cached state up to date, and takes in what its host last told the status line.
func (m *Monitor) Fold(ctx context.Context, ref Ref) (*Session, error) {
	s, err := m.fold(ctx, ref)
	if err == nil {
		m.recallFigures(s)
	}
	return s, err
}

// Scan passes every event of a transcript to fold.
func (m *Monitor) Scan(ctx context.Context, ref Ref, fold func(*event.Event)) (Envelope, error) {
	return m.scan(ctx, ref, fold)
}

// RefOf names the session that a hook was called for.
func RefOf(in *event.HookInput) Ref { return refOf(in) }

// Cursor returns how far the transcript was read.
func (s *session) Cursor() reader.Cursor { return s.cursor }

// recallOpinions folds the session's latest second opinions. Like a hook's input, they come after
// the state was saved.
func (m *Monitor) recallOpinions(s *session) []store.Opinion {
	recent := m.Store.Opinions(s.key()).Recent()
	for _, o := range store.Answers(recent) {
		s.State.Fold(&event.Event{Kind: event.KindOpinion, Opinion: &o})
	}
	return recent
}

// withOpinions returns fold with each opinion put in after its line, and a function for those that
// are left at the end. An opinion that names no turn is about the one that its line is in.
func withOpinions(opinions []event.Opinion, fold func(*event.Event)) (each func(*event.Event), finish func()) {
	if len(opinions) == 0 {
		return fold, func() {}
	}
	slices.SortStableFunc(opinions, func(a, b event.Opinion) int { return a.Line - b.Line })
	var turn uint32
	var line int
	until := func(next int) {
		for ; len(opinions) > 0 && opinions[0].Line < next; opinions = opinions[1:] {
			o := opinions[0]
			o.Turn = cmp.Or(o.Turn, turn)
			fold(&event.Event{Kind: event.KindOpinion, Line: o.Line, Opinion: &o})
		}
	}
	return func(e *event.Event) {
		if until(e.Line); e.OpensTurn() {
			turn = e.TurnID()
		}
		line = e.Line
		fold(e)
	}, func() { until(line + 1) }
}

// OpinionNotice returns why the second opinion is not working, the first time in a session.
func (w *Watch) OpinionNotice() string {
	n := len(w.opinions)
	if n == 0 || w.opinions[n-1].State != store.Failed || w.opinions[n-1].ForAgent {
		return ""
	}
	f := w.opinions[n-1].Failure
	return w.onceFor(f.Fault, "The second opinion is paused: "+f.Cause+"\nhint: "+cmp.Or(f.Hint, "see `session-health doctor`"))
}
