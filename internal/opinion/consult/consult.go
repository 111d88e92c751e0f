// Package consult gets a second opinion on a session: in the background at each turn's end, or on
// demand. It stores the answers, and leaves it to the hooks to tell of them.
package consult

import (
	"context"
	"time"

	"sessionhealth/internal/cost"
	"sessionhealth/internal/event"
	"sessionhealth/internal/monitor"
	"sessionhealth/internal/opinion"
	"sessionhealth/internal/opinion/ask"
	"sessionhealth/internal/plumbing/problem"
	"sessionhealth/internal/reader"
	"sessionhealth/internal/store"
)

// firstTail usually holds the turns of a digest.
const firstTail = 512 << 10

// A reading is a session with its latest turns.
type reading struct {
	*monitor.Session
	turns *opinion.Turns
	// linesBefore is how many lines the turns have left out.
	linesBefore int
}

// read takes the secrets and the checks from the state that the hooks keep, and the turns from the
// transcript's end.
func read(ctx context.Context, m *monitor.Monitor, ref monitor.Ref) (r reading, err error) {
	if r.Session, err = m.Fold(ctx, ref); err != nil {
		return r, err
	}
	m.RecallFigures(r.Session)
	r.turns = opinion.NewTurns(&m.Settings.Thresholds)
	whole := r.Cursor
	if whole.Known == 0 {
		return r, nil
	}
	file, err := reader.OpenWith(r.ref().TranscriptPath, m.Store.Sizes())
	if err != nil {
		return r, err
	}
	defer file.Close()
	for size := int64(firstTail); ; size *= 4 {
		r.linesBefore, err = file.Tail(ctx, whole, size, r.turns.Fold)
		if err != nil || r.turns.Complete() || size >= whole.Offset {
			return r, err
		}
		r.turns = opinion.NewTurns(&m.Settings.Thresholds)
	}
}

func (r *reading) ref() *monitor.Ref { return &r.Envelope.Session }

func (r *reading) request() (opinion.Request, bool) { return r.turns.Request(r.State, r.linesBefore) }

func (r *reading) subject(req *opinion.Request) opinion.Subject {
	return opinion.Subject{Host: r.Cursor.Host, Session: ask.Session{Transcript: r.ref().TranscriptPath, Folder: r.Cursor.Cwd, Used: req.Model, ReplyID: req.ReplyID}}
}

// nearLimit leaves the rest of a subscription's limit to the work itself. A command does not draw on it.
// elsewhere is one that other sessions have reported, or nil.
func (r *reading) nearLimit(elsewhere *cost.Limit) error {
	now, near := time.Now(), elsewhere
	if own := r.Meter().Limits(now).Above(cost.NearLimit); len(own) > 0 {
		near = own[0]
	}
	if near == nil || len(r.Settings.SecondOpinion.Command) > 0 {
		return nil
	}
	return problem.New("%w", opinion.ErrNearLimit).WithHint("it goes on when the %s limit %s", near.Name(), near.Resets(now))
}

func desk(m *monitor.Monitor) opinion.Desk {
	return opinion.Desk{Settings: &m.Settings, Env: m.Env(), Tab: m.Store.Tab()}
}

// entry returns the line that records how a request ended.
func entry(at opinion.Place, answer event.Opinion, charge store.Charge, failure error) store.Opinion {
	if failure != nil {
		return store.Opinion{State: store.Failed, ID: at.ID, Opinion: event.Opinion{Turn: at.Turn, Line: at.Line}, Charge: charge, Failure: opinion.Describe(failure)}
	}
	return store.Opinion{State: store.Answered, ID: at.ID, Opinion: answer, Charge: charge}
}
