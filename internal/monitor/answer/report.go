package answer

import (
	"context"
	"slices"
	"time"

	"sessionhealth/detect"
	"sessionhealth/internal/cost"
	"sessionhealth/internal/event"
	"sessionhealth/internal/monitor"
	"sessionhealth/internal/untrusted"
)

// ReportResult is a session from its start to now.
type ReportResult struct {
	monitor.Envelope
	Goal     string
	Pressure detect.Pressure
	Status   detect.Status
	Audit    detect.Audit
	Cost     cost.Statement
	// Replies holds every billed request in order, the subagents' included.
	Replies []cost.Reply
	// TurnAt returns the turn that holds a line.
	TurnAt      func(line int) cost.Turn
	Compactions []Compaction
	// Findings are all that the hooks would have logged, in order.
	Findings []detect.Alert
}

// Compaction is where the context was replaced by a summary.
type Compaction struct {
	Line    int
	Trigger string
}

// Report reads a whole transcript for the report page.
func Report(ctx context.Context, m *monitor.Monitor, q monitor.Query) (*ReportResult, error) {
	ref, err := m.Sources().Resolve(ctx, q)
	if err != nil {
		return nil, err
	}
	r, auditor := &ReportResult{}, detect.NewAuditor()
	replay := detect.NewReplay(&m.Settings, func(_ detect.Moment, _ int, d detect.Decision) {
		// The charts show the context levels and the cache misses, which are measured and so have no evidence.
		r.Findings = append(r.Findings, slices.DeleteFunc(d.Log, func(a detect.Alert) bool { return a.Line == 0 || a.Evidence == "" })...)
	})
	a, err := readAccounts(ctx, m, ref, func(e *event.Event) {
		replay.Fold(e)
		auditor.Fold(e)
		if e.Kind == event.KindCompaction {
			r.Compactions = append(r.Compactions, Compaction{e.Line, untrusted.Line(e.Source, 20)})
		}
	})
	if err != nil {
		return nil, err
	}
	replay.Finish()
	slices.SortStableFunc(r.Findings, func(a, b detect.Alert) int { return a.Line - b.Line })
	r.Envelope, r.Cost, r.Replies, r.TurnAt = a.Envelope, a.bill.Statement(a.subagents, time.Now()), a.bill.Merged(a.subagents), a.bill.TurnAt
	ledger, err := m.Store.Ledgers().Read(r.Session.Key(), replay.State)
	r.Warn(err)
	replay.Ledger = ledger.Marks // for the window that the host gave
	r.Goal, r.Pressure, r.Status, r.Audit = replay.Brief().Goal, replay.Pressure(), replay.Status(), auditor.Audit()
	return r, nil
}
