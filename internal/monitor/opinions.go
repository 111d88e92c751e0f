package monitor

import (
	"cmp"
	"slices"

	"sessionhealth/internal/event"
	"sessionhealth/internal/store"
)

// RecallOpinions folds the session's latest second opinions. Like a hook's input, they come after
// the state was saved.
func (m *Monitor) RecallOpinions(s *Session) []store.Opinion {
	recent := m.Store.Opinions(s.Key()).Recent()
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
