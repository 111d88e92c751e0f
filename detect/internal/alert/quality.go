package alert

import (
	"fmt"
	"slices"
	"time"

	"sessionhealth/detect/internal/ledger"
	"sessionhealth/detect/internal/pattern"
	"sessionhealth/detect/internal/pressure"
	"sessionhealth/detect/internal/quality"
)

const (
	// QualityDrop names the alert for a falling score.
	QualityDrop = "quality-drop"

	sharpDrop    = 15
	poorScore    = 60
	dropCooldown = 5 * time.Minute
	dropCap      = 3
)

// watchQuality compares the score with that at the prompt before. raised says whether this
// run has already raised its one alert.
func (d *decider) watchQuality(raised bool) {
	q := quality.Score(d.History, d.Evidence, &d.pressure, pattern.Distinct(d.findings))
	before, found := d.Ledger.Last(ledger.Score)
	// The first check after a compaction only sets the new baseline.
	comparable := found && before.Epoch == d.Context.Epoch
	if comparable && d.dropDue(before.Count, &q) {
		if raised {
			return // the old score stands, so that the drop is seen again at the next prompt
		}
		worst := slices.MaxFunc(q.Parts, func(a, b quality.Part) int { return a.Cost - b.Cost })
		a := Alert{
			Pattern: QualityDrop, Evidence: pattern.Weak,
			Detail: fmt.Sprintf("the quality score fell from %d to %d; the largest cost is %s (%s)", before.Count, q.Score, worst.Name, worst.Detail),
			Recipe: "Keep working. At the next break call save_checkpoint.",
		}
		if !quality.OfContext(worst) {
			a.Recipe = "Call session_status, and deal with what it names before you go on."
		}
		a.Agent = QualityDrop + ": " + a.Detail + ". " + a.Recipe
		if d.tellsAll() {
			a.Person = QualityDrop + ": " + a.Detail + ". `session-health check` shows the parts."
		}
		d.Log = append(d.Log, a)
		d.raise(a, ledger.Mark{Count: q.Score})
	}
	if !comparable || before.Count != q.Score {
		d.mark(ledger.Mark{Kind: ledger.Score, Count: q.Score})
	}
}

func (d *decider) dropDue(before int, q *quality.Quality) bool {
	// What an alert has said since the last prompt is no news.
	now := q.Score
	for _, m := range slices.Backward(d.Ledger) {
		if m.Kind == ledger.Score {
			break
		}
		if m.Kind == ledger.Alert && pressure.RankNamed(m.Name) > 0 {
			return false
		}
		if m.Kind == ledger.Alert && m.Strong && m.Agent {
			now = q.Score + quality.TroubleCost(q)
		}
	}
	if dropped := before-now > sharpDrop || before >= poorScore && now < poorScore; !dropped || d.switchedOff(QualityDrop) {
		return false
	}
	earlier := d.Ledger.Where(func(m *ledger.Mark) bool { return m.Kind == ledger.Alert && m.Name == QualityDrop })
	return len(earlier) < dropCap && !earlier.Any(func(m *ledger.Mark) bool { return d.run.Now.Sub(m.Time) < dropCooldown })
}
