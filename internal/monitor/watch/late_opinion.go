package watch

import (
	"context"
	"fmt"
	"slices"
	"time"

	"sessionhealth/detect"
	"sessionhealth/internal/event"
	"sessionhealth/internal/monitor"
)

const opinionAlert = "second-opinion"

// NoteLateOpinion logs an answer that came after its Stop hook had ended, and sends the notice that
// the person is due. No hook runs while they are away. The next one still raises the alert.
func NoteLateOpinion(ctx context.Context, m *monitor.Monitor, in *event.HookInput) error {
	m.Settings.SendBack = false // the turn is over
	w, err := Start(ctx, m, in)
	if err != nil {
		return err
	}
	if w.ledger != nil && !w.s.RewindPending() {
		now := time.Now()
		d := w.s.Decide(detect.Run{Moment: detect.AtStop, Now: now, Turn: "late"})
		if w.log(d.Log, now) {
			w.record(d.Logged...)
		}
		w.note(startNotices(m, w.s, slices.DeleteFunc(d.Alerts, func(a detect.Alert) bool {
			// A person who has gone on to the next prompt is not away.
			return !w.s.Ending().AtRest() || a.Pattern != opinionAlert || a.Person == "" || !w.record(unsentOpinionNotice(w.s, &a)...)
		})))
	}
	return w.Close()
}

// unsentOpinionNotice returns the mark for sending a notice of an opinion, unless one has been sent.
func unsentOpinionNotice(s *monitor.Session, a *detect.Alert) []detect.Mark {
	return s.Notice(fmt.Sprint("notice of the opinion ", a.Line, a.Detail), time.Now())
}
