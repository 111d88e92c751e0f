package monitor

import (
	"context"
	"slices"
	"time"

	"sessionhealth/internal/cost"
	"sessionhealth/internal/host"
	hosts "sessionhealth/internal/host/all"
)

// NearLimit returns a usage limit of a host's account that is nearly used up, or nil if none is
// known to be. Every session draws on the same limits, so it asks the latest few of any project.
func (m *Monitor) NearLimit(ctx context.Context, hostName string) *cost.Limit {
	const latest = 4
	entries := hosts.Named(hostName).Sessions(m.env, "")
	slices.SortFunc(entries, host.NewestFirst)
	var account cost.Meter
	for _, e := range slices.Backward(entries[:min(len(entries), latest)]) {
		if s, err := m.Fold(ctx, Ref{ID: e.ID, TranscriptPath: e.Path, MayBeNew: true}); err == nil {
			m.RecallFigures(s)
			account.TakeLimits(s.Meter())
		}
	}
	if near := account.Limits(time.Now()).Above(cost.NearLimit); len(near) > 0 {
		return near[0]
	}
	return nil
}
