package carry

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"sessionhealth/detect/internal/ledger"
	"sessionhealth/detect/internal/pressure"
	"sessionhealth/detect/internal/track"
	"sessionhealth/internal/event"
)

// Fresh reports whether the session has no work of its own yet, as just after /clear.
func (s Session) Fresh() bool {
	st := s.History
	return !s.Work.Memory.IsMember() && st.Totals.Prompts <= 2 && st.Totals.Calls < track.EpisodeGap && s.Context.Compactions == 0 && len(s.Work.Memory.Files)+len(s.Work.Memory.Decisions) == 0
}

// Why a checkpoint is saved, besides a context level.
const (
	reasonGrowth     = "growth"
	reasonCompaction = "compaction"
)

// CheckpointDue returns the ledger entry for a checkpoint that a hook should save now, if there is
// one. Its Name is the reason.
func (s Session) CheckpointDue(compacting, subagent bool, now time.Time) (ledger.Mark, bool) {
	c, p := s.Context, s.Pressure()
	m := ledger.Mark{Kind: ledger.Checkpoint, Time: now, Epoch: c.Epoch, Tokens: c.Tokens, Window: p.Window}
	before, found := s.Ledger.Last(ledger.Checkpoint)
	since := c.First
	if found && before.Epoch == c.Epoch {
		since = before.Tokens
	}
	switch stage := pressure.StageOf(&p); {
	case compacting:
		m.Name = reasonCompaction
	case stage.Saves && !s.Reached(ledger.Checkpoint, &p):
		m.Name = stage.Name
	case !subagent && s.Tokens()-since >= s.Settings.CheckpointEveryTokens:
		m.Name = reasonGrowth
	default:
		return ledger.Mark{}, false
	}

	b := s.Brief()
	m.Digest = event.Digest(fmt.Sprint(b.Goal, b.Facts, b.Decisions, b.Pending, b.Unresolved), strings.Join(slices.Sorted(slices.Values(b.Files)), "\n"))
	switch m.Name {
	case reasonCompaction: // one that is put off is tried again before every request
		return m, before.Name != m.Name || before.Epoch != m.Epoch || before.Digest != m.Digest
	case reasonGrowth:
		return m, before.Digest != m.Digest && !b.Empty()
	}
	return m, true
}
