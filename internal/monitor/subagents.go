package monitor

import (
	"context"
	"fmt"
	"os"
	"slices"
	"time"

	"sessionhealth/internal/cost"
	"sessionhealth/internal/event"
	"sessionhealth/internal/host"
	hosts "sessionhealth/internal/host/all"
	"sessionhealth/internal/store"
)

// largestInHook is the size up to which a hook reads a whole session to find its copied requests.
const largestInHook = 32 << 20

// SubagentsOf lists the transcripts of a session's subagents.
func (m *Monitor) SubagentsOf(hostName string, parent Ref) []host.Entry {
	if h, ok := hosts.Named(hostName).(host.Delegator); ok {
		return h.Subagents(m.env, parent.TranscriptPath)
	}
	return nil
}

// SubagentRef names one of them.
func SubagentRef(parent Ref, e host.Entry) Ref {
	return Ref{ID: parent.ID, AgentID: e.ID, TranscriptPath: e.Path, MayBeNew: true}
}

// TotalUSD is the usd of Cost, from the caches.
func (m *Monitor) TotalUSD(ctx context.Context, s *Session) *float64 {
	return cost.Prices(m.Settings.Prices).Amount(slices.Concat(s.Meter().Totals, m.Recount(ctx, s, false))...)
}

// Recount brings the tally of a session's subagents up to date, and returns what they have used.
// If ctx ends first, a log keeps its earlier count until the next time.
func (m *Monitor) Recount(ctx context.Context, s *Session, inHook bool) []cost.Charge {
	file := m.Store.TallyFile(s.Key())
	earlier := map[uint64]store.TallyRow{}
	for _, row := range file.Load().Subagents {
		earlier[row.Log] = row
	}
	c := counter{m: m, parent: s.Envelope.Session, skipsCopies: !inHook || s.Cursor.Offset <= largestInHook}
	tally, changed := store.Tally{At: time.Now().UnixMilli()}, false
	for _, entry := range m.SubagentsOf(s.Cursor.Host, c.parent) {
		log, stamp := event.Hash(entry.Path), stampOf(entry.Path)
		row := earlier[log]
		if row.Log = log; row.Stamp != stamp && ctx.Err() == nil {
			row, changed = c.count(ctx, entry, row, stamp), true
		}
		tally.Subagents = append(tally.Subagents, row)
	}
	if changed || inHook { // hooks go by its time
		_ = file.Save(c.parent.TranscriptPath, tally) // if this fails, the next caller counts again
	}
	return tally.Charges()
}

func stampOf(path string) uint64 {
	info, err := os.Stat(path)
	if err != nil {
		return 0
	}
	return event.Hash(fmt.Sprint(info.ModTime().UnixNano(), " ", info.Size()))
}

// A counter counts the subagents of one session.
type counter struct {
	m           *Monitor
	parent      Ref
	skipsCopies bool
	// paid is read when it is first needed.
	paid cost.Paid
}

// count gives the row the log's stamp only if the count is final.
func (c *counter) count(ctx context.Context, entry host.Entry, row store.TallyRow, stamp uint64) store.TallyRow {
	ref := SubagentRef(c.parent, entry)
	subagent, err := c.m.Fold(ctx, ref)
	if err != nil {
		return row
	}
	meter := subagent.Meter()
	if row.Original || !meter.MayHoldCopies() {
		row.Stamp, row.Charges = stamp, meter.Totals
		return row
	}
	if !c.skipsCopies {
		row.Charges = meter.Totals
		return row
	}
	if c.paid == nil {
		paid := cost.Paid{}
		if _, err := c.m.Scan(ctx, c.parent, paid.Fold); err != nil {
			return row
		}
		c.paid = paid
	}
	var own cost.Meter
	if _, err := c.m.Scan(ctx, ref, c.paid.Skipping(own.Fold)); err == nil {
		row.Stamp, row.Charges, row.Original = stamp, own.Totals, cost.Sum(own.Totals) == cost.Sum(meter.Totals)
	}
	return row
}
