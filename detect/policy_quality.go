package detect

import (
	"fmt"
	"slices"
	"time"
)

const (
	qualityDrop = "quality-drop"

	sharpDrop    = 15
	poorScore    = 60
	dropCooldown = 5 * time.Minute
	dropCap      = 3
)

// watchQuality compares the score with that at the prompt before. spoken says whether this
// run has already raised its one alert.
func (d *decider) watchQuality(spoken bool) {
	q := d.quality(&d.pressure, d.findings)
	before, found := d.Ledger.last(markScore)
	// The first check after a compaction only sets the new baseline.
	comparable := found && before.Epoch == d.State.Context.Epoch
	if comparable && d.dropDue(before.Count, &q) {
		if spoken {
			return // the old score stands, so that the drop is seen again at the next prompt
		}
		worst := slices.MaxFunc(q.Parts, func(a, b Part) int { return a.Cost - b.Cost })
		a := Alert{
			Pattern: qualityDrop, Evidence: Weak,
			Detail: fmt.Sprintf("the quality score fell from %d to %d; the largest cost is %s (%s)", before.Count, q.Score, worst.Name, worst.Detail),
			Recipe: "Keep working. At the next break call save_checkpoint, then reground.",
		}
		a.Agent = qualityDrop + ": " + a.Detail + ". " + a.Recipe
		a.Person = qualityDrop + ": " + a.Detail + ". `session-health check` shows the parts."
		d.Log = append(d.Log, a)
		d.raise(a, Mark{Count: q.Score})
	}
	if !comparable || before.Count != q.Score {
		d.mark(Mark{Kind: markScore, Count: q.Score})
	}
}

func (d *decider) dropDue(before int, q *Quality) bool {
	// What an alert has said since the last prompt is no news.
	now := q.Score
	for _, m := range slices.Backward(d.Ledger) {
		if m.Kind == markScore {
			break
		}
		if m.Kind == markAlert && rankNamed(m.Name) > 0 {
			return false
		}
		if m.Kind == markAlert && m.Strong && m.Agent {
			now = q.Score + q.Parts[len(q.Parts)-1].Cost // the findings' part
		}
	}
	if dropped := before-now > sharpDrop || before >= poorScore && now < poorScore; !dropped || !d.enabled(qualityDrop) {
		return false
	}
	earlier := d.Ledger.where(func(m *Mark) bool { return m.Kind == markAlert && m.Name == qualityDrop })
	return len(earlier) < dropCap && !earlier.any(func(m *Mark) bool { return d.run.Now.Sub(m.Time) < dropCooldown })
}
