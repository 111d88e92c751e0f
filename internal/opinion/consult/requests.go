package consult

import (
	"context"

	"sessionhealth/detect"
	"sessionhealth/internal/event"
	"sessionhealth/internal/monitor"
	"sessionhealth/internal/opinion"
)

// Requests passes on the request about each turn of a session, as it would be made if the
// transcript ended with that turn. It reads and writes no cache.
func Requests(ctx context.Context, m *monitor.Monitor, ref monitor.Ref, each func(opinion.Request)) error {
	// Only the next turn shows where one has ended, so a first pass finds the last lines.
	var ends []int
	opened := true
	if _, err := m.Scan(ctx, ref, func(e *event.Event) {
		opened = opened || e.OpensTurn()
		if opinion.IsStep(e) {
			if opened {
				ends, opened = append(ends, 0), false
			}
			ends[len(ends)-1] = e.Line
		}
	}); err != nil {
		return err
	}
	state, turns := detect.NewState(&m.Settings.Thresholds), opinion.NewTurns(&m.Settings.Thresholds)
	flush := func() {
		if req, found := turns.Request(state, 0); found {
			each(req)
		}
		ends = ends[1:]
	}
	_, err := m.Scan(ctx, ref, func(e *event.Event) {
		if len(ends) > 0 && e.Line > ends[0] {
			flush()
		}
		state.Fold(e)
		turns.Fold(e)
	})
	if len(ends) > 0 && err == nil {
		flush()
	}
	return err
}
