package answer

import (
	"context"
	"time"

	"sessionhealth/detect"
	"sessionhealth/internal/monitor"
	"sessionhealth/internal/store"
)

// StatsResult is what the hooks have done, and what questions to a model have cost.
type StatsResult struct {
	detect.Stats
	// SecondOpinion is nil if none was asked for. Over every project it includes `insights --deep`.
	SecondOpinion *store.Spent `json:"second_opinion,omitempty"`
}

// Stats counts one session if q names it, or else the project or every project.
func Stats(ctx context.Context, m *monitor.Monitor, q monitor.Query, everyProject bool) (*StatsResult, error) {
	r := &StatsResult{Stats: detect.Stats{Alerts: map[string]int{}}}
	var spent store.Spent
	add := func(key string, marks detect.Ledger) {
		var stored detect.Brief
		if c, _ := m.Store.Checkpoints().Session(key).Load(); c != nil {
			stored = c.Brief
		}
		r.Add(marks, stored)
		for _, opinion := range m.Store.Opinions(key).All() {
			spent.Add(opinion.Charge)
		}
	}
	if q.Session == "" {
		for _, l := range m.Store.Ledgers().All(everyProject) {
			add(l.Session, l.Marks)
		}
		if everyProject {
			spent = m.Store.Tab().Read(time.Now()).Total
		}
	} else {
		s, err := m.Open(ctx, q)
		if err != nil {
			return nil, err
		}
		whole, err := m.Store.Ledgers().Read(s.Key(), nil)
		if err != nil {
			return nil, err
		}
		add(s.Key(), whole.Marks)
	}
	if spent.Requests > 0 {
		r.SecondOpinion = &spent
	}
	return r, nil
}
