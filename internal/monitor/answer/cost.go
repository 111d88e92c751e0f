package answer

import (
	"context"
	"fmt"
	"time"

	"sessionhealth/internal/cost"
	"sessionhealth/internal/event"
	"sessionhealth/internal/monitor"
	"sessionhealth/internal/plumbing/bounded"
	"sessionhealth/internal/store"
)

// CostResult answers session_cost.
type CostResult struct {
	cost.Statement
	// SecondOpinion is no part of the session's own cost. It is nil if none was asked for.
	SecondOpinion *store.Spent `json:"second_opinion,omitempty"`
	monitor.Envelope
}

// Cost says what a session has cost and why. It reads the whole transcript, and its subagents'.
func Cost(ctx context.Context, m *monitor.Monitor, q monitor.Query) (*CostResult, error) {
	ref, err := m.Sources().Resolve(ctx, q)
	if err != nil {
		return nil, err
	}
	a, err := readAccounts(ctx, m, ref, func(*event.Event) {})
	if err != nil {
		return nil, err
	}
	return &CostResult{a.bill.Statement(a.subagents, time.Now()), m.Store.Opinions(a.Session.Key()).Spent(), a.Envelope}, nil
}

// accounts are the bills of a session and of its subagents.
type accounts struct {
	monitor.Envelope
	bill      *cost.Bill
	subagents []*cost.Bill
}

// readAccounts also passes each of the session's own events to fold.
func readAccounts(ctx context.Context, m *monitor.Monitor, ref monitor.Ref, fold func(*event.Event)) (a accounts, err error) {
	a.bill = &cost.Bill{Prices: m.Settings.Prices}
	hostName, paid := "", cost.Paid{}
	a.Envelope, err = m.Scan(ctx, ref, func(e *event.Event) {
		if e.Kind == event.KindUsage {
			hostName = e.Usage.Host
		}
		paid.Fold(e)
		a.bill.Fold(e)
		fold(e)
	})
	if err != nil {
		return a, err
	}
	if figures, found := m.Store.Figures().Load(a.Session.Key()); found {
		a.bill.Fold(&figures)
	}
	for _, entry := range m.SubagentsOf(hostName, a.Session) {
		bill := &cost.Bill{Prices: m.Settings.Prices}
		if _, err := m.Scan(ctx, monitor.SubagentRef(a.Session, entry), paid.Skipping(bill.Fold)); err != nil {
			a.Warn(fmt.Errorf("the cost leaves out a subagent: %w", err))
			continue
		}
		a.subagents = append(a.subagents, bill)
	}
	return a, ctx.Err()
}

// Shrink drops the cheapest miss down to a few, then the cheapest turn, and then the rest of the misses.
func (r *CostResult) Shrink() bool {
	const fewMisses, fewTurns = 5, 3
	return r.dropMiss(fewMisses) || bounded.DropLast(&r.CostliestTurns, fewTurns) || r.dropMiss(1) ||
		bounded.DropLast(&r.CostliestTurns, 0) || r.Envelope.Shrink() || r.dropModel()
}

// A long session may have thousands of misses, so a long list loses half of them at a time.
func (r *CostResult) dropMiss(keep int) bool {
	const long = 40
	misses := r.Cache.Misses
	if len(misses) <= keep {
		return false
	}
	left := len(misses) - 1
	if left > long {
		left /= 2
	}
	r.Cache.Misses, r.Cache.Omitted = cost.Costliest(misses, left), r.Cache.Omitted+len(misses)-left
	return true
}

func (r *CostResult) dropModel() bool {
	if len(r.ByModel) <= 1 {
		return false
	}
	models := r.Models()
	delete(r.ByModel, models[len(models)-1])
	return true
}
