package quality

import (
	"fmt"
	"math"

	"github.com/dustin/go-humanize/english"

	"sessionhealth/detect/internal/evidence"
	"sessionhealth/detect/internal/pattern"
	"sessionhealth/detect/internal/pressure"
	"sessionhealth/detect/internal/track"
	"sessionhealth/internal/event"
	"sessionhealth/internal/plumbing/bounded"
	"sessionhealth/internal/plumbing/strs"
)

// Quality is a heuristic score from 0 to 100: what is left after the cost of each part.
type Quality struct {
	Score int    `json:"score"`
	Parts []Part `json:"parts"`
}

// Part is one thing that lowers the score.
type Part struct {
	Name   string `json:"name"`
	Cost   int    `json:"cost"`
	Max    int    `json:"max"`
	Detail string `json:"detail"`
}

// Score weighs a session. findings holds each loop once.
func Score(h *track.History, record *evidence.Record, p *pressure.Pressure, findings []pattern.Finding) Quality {
	wasted := h.Seen.Wasted / event.CharsPerToken
	q := Quality{Score: 100, Parts: []Part{
		fill(p),
		part("compactions", 4*float64(p.Compactions), 10, fmt.Sprintf("%d so far", p.Compactions)),
		part("wasted_tokens", 50*float64(wasted)/float64(p.Window), 5, fmt.Sprintf("about %s since the last compaction", strs.Number(wasted))),
		trouble(findings),
		corrections(h),
		verification(record),
		rework(h),
	}}
	for _, part := range q.Parts {
		q.Score -= part.Cost
	}
	return q
}

// fill is free up to 20% of the window, and at its most from 85%.
func fill(p *pressure.Pressure) Part {
	const name, most = "context_fill", 20
	if p.Level == pressure.Unknown {
		return part(name, 0, most, "unknown")
	}
	return part(name, most*(*p.Percent-20)/65, most, fmt.Sprintf("%.0f%% of the window", *p.Percent))
}

// trouble counts an episode that has ended too, while it is recent: trouble comes in stretches.
func trouble(findings []pattern.Finding) Part {
	var going, ended, weak int
	for _, f := range findings {
		switch {
		case f.Trouble() && f.Ended:
			ended++
		case f.Trouble():
			going++
		case !f.Ended:
			weak++
		}
	}
	return part("findings", float64(20*going+10*ended+2*weak), 30, fmt.Sprintf("%d strong going on, %d recently ended, %d weak", going, ended, weak))
}

// corrections counts the signs that the person is not content, in the last three prompts.
func corrections(h *track.History) Part {
	recent, signs := bounded.Last(h.Prompts, 3), 0
	for _, p := range recent {
		if p.Objects || p.Fails || p.Conceded || p.Paste.Fails() {
			signs++
		}
	}
	if len(recent) > 0 && h.Totals.Stops > recent[0].Totals.Stops {
		signs++
	}
	return part("corrections", float64(5*signs), 15, fmt.Sprintf("%d lately: objections, fault reports or stops", signs))
}

func verification(r *evidence.Record) Part {
	failing, edits := len(r.Failing)+len(r.Unlanded), r.EditsSinceCheck()
	return part("verification", float64(6*failing+min(edits, 4)), 10, fmt.Sprintf("%d failing, %d edited since the last check", failing, edits))
}

// rework looks for the file that the recent calls keep coming back to, above all in one turn after
// another. That shows work which does not settle, in whatever language the session is.
func rework(h *track.History) Part {
	type edited struct{ edits, turns, lastTurn int }
	cost := func(e edited) float64 { return float64(e.edits-1)/2 + float64(2*(e.turns-1)) }
	files, most := map[uint32]edited{}, edited{}
	for i := range h.Calls {
		c := &h.Calls[i]
		if !c.Edits() || !c.Succeeded() || c.PlanFile {
			continue
		}
		e := files[c.Family]
		if e.edits++; e.turns == 0 || c.Turn != e.lastTurn {
			e.turns, e.lastTurn = e.turns+1, c.Turn
		}
		if files[c.Family] = e; cost(e) > cost(most) {
			most = e
		}
	}
	detail := fmt.Sprintf("%s of one file lately, in %s", english.Plural(most.edits, "edit", ""), english.Plural(most.turns, "turn", ""))
	return part("rework", math.Floor(cost(most)), 10, detail)
}

// TroubleCost returns the cost of the parts that an alert about trouble has already spoken of.
func TroubleCost(q *Quality) (cost int) {
	for _, p := range q.Parts {
		if !OfContext(p) {
			cost += p.Cost
		}
	}
	return cost
}

func part(name string, cost float64, most int, detail string) Part {
	return Part{name, min(max(int(math.Round(cost)), 0), most), most, detail}
}

// OfContext reports whether a part is about the use of the context, and not about the work.
func OfContext(p Part) bool {
	return p.Name == "context_fill" || p.Name == "compactions" || p.Name == "wasted_tokens"
}
