package render

import (
	"cmp"
	"fmt"

	"sessionhealth/internal/cost"
	"sessionhealth/internal/opinion/consult"
	"sessionhealth/internal/store"
)

// Estimate says what a plan will send, and what that should cost.
func Estimate(p *consult.Plan) string {
	if p.Due == 0 {
		return "Every turn has a stored answer, so nothing is sent."
	}
	price := "The price is not known."
	if p.USD != nil {
		price = "That is about " + cost.Dollars(*p.USD) + " at list price."
	}
	return fmt.Sprintf("Asking %s about %s, through %s.\n%s Ctrl-C stops it.", cmp.Or(p.Model, "a model"), plural(p.Due, "turn"), p.Via, price)
}

// Progress draws how far a piece of work has got.
func Progress(done, total int) string {
	return fmt.Sprintf("%s %d of %d", bar(done, total, 20), done, total)
}

// SecondOpinion writes a model's opinion of one turn, or of those among all that need a look.
func (t Text) SecondOpinion(r *consult.Result) {
	t.session(&r.Envelope)
	if r.Turns == nil {
		t.field("Turn", "ends at line %d", r.Line)
		t.field("Concern", "%s", t.concern(&r.Verdict, r.Threshold))
	} else {
		raised := 0
		for i := range r.Turns {
			if v := &r.Turns[i]; v.Concern >= r.Threshold {
				raised++
				t.field(fmt.Sprint("line ", v.Line), "%s", t.concern(v, r.Threshold))
			}
		}
		t.field("Turns", "%d of %d at a concern of %d or more", raised, len(r.Turns), r.Threshold)
		if raised > 0 {
			t.field("Read one", "session-health show %.13s:LINE", clean(r.Session.ID))
		}
	}
	if r.Model != "" {
		t.field("Model", "%s", clean(r.Model))
	}
	if r.Spent.Requests == 0 {
		t.field("Cost", "nothing, as the answer was stored")
	} else {
		t.field("Cost", "%s", spent(&r.Spent))
	}
}

func (t Text) concern(v *consult.Verdict, threshold int) string {
	text := fmt.Sprint(v.Concern, " of 100")
	if v.Kind != "" {
		text += ", " + v.Kind
	}
	if v.Concern >= threshold {
		text = t.paint(yellow, text)
	} else {
		text += fmt.Sprintf(" (below the threshold of %d)", threshold)
	}
	if v.Say != "" {
		text += "\n" + v.Say
	}
	return text
}

func spent(s *store.Spent) string {
	switch s.Unpriced {
	case 0:
		return cost.Dollars(s.USD) + " for " + plural(s.Requests, "request")
	case s.Requests:
		return plural(s.Requests, "request") + " with no known price"
	}
	return fmt.Sprintf("%s for %s, and %d more with no known price", cost.Dollars(s.USD), plural(s.Requests-s.Unpriced, "request"), s.Unpriced)
}
