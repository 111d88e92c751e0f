package render

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"sessionhealth/internal/cost"
	"sessionhealth/internal/insights"
	"sessionhealth/internal/insights/survey"
)

const listPriceNote = "Amounts are API list prices, which a subscriber does not pay. Savings are estimates."

// Insights writes the totals of a period, and then the suggestions.
func (t Text) Insights(r *survey.Result) {
	t.Hang("", t.paint(bold, scopeOf(r)))
	for i, f := range figuresOf(r) {
		if i == 0 && r.Previous.Sessions != r.Totals.Sessions && f.Change != "" {
			f.Change += " in the period before"
		}
		if f.Change != "" {
			f.Change = "  " + t.paint(dim, f.Change)
		}
		t.line("%s %7s%s", t.paint(dim, fmt.Sprintf("%-11s", f.Name)), f.Value, f.Change)
	}
	for _, k := range troubleKinds(r) {
		if k.Change != "" {
			k.Change = "  " + t.paint(dim, k.Change)
		}
		t.row("%19s  %s%s", k.Value, k.Name, k.Change)
	}
	for i, s := range r.Suggestions {
		t.line("")
		t.suggestion(i+1, &s)
	}
	t.worstSessions(r.WorstSessions)
	t.line("")
	if r.Note != "" {
		t.Hang("", r.Note)
	}
	if step := furtherBack(r); r.Totals.Sessions < insights.LeastSessions && step != "" {
		t.Hang("", step)
	}
	for _, note := range footnotes(r) {
		t.Hang("", t.paint(dim, note))
	}
}

func (t Text) suggestion(rank int, s *insights.Suggestion) {
	const indent, shown = "    ", 3
	t.Hang(fmt.Sprintf("%2d. ", rank), t.paint(bold, s.Title))
	t.Hang(indent, t.paint(dim, weightOf(s)))
	if s.Project != "" {
		t.Hang(indent, t.paint(dim, "in "+clean(s.Project)))
	}
	for _, e := range s.Evidence[:min(len(s.Evidence), shown)] {
		t.row("%s  %s %s", indent, t.paint(dim, fmt.Sprintf("%-13s", citation(e))), e.Quote)
	}
	t.Hang(indent, s.Apply+":")
	for line := range strings.SplitSeq(s.Change, "\n") {
		text := strings.TrimLeft(line, " ")
		t.Hang(indent+"  "+line[:len(line)-len(text)], t.paint(green, text))
	}
}

func citation(e insights.Evidence) string { return fmt.Sprintf("%.8s:%d", e.SessionID, e.Line) }

func (t Text) worstSessions(worst []insights.Troubled) {
	const shown = 2
	if len(worst) > 0 {
		t.line("")
		t.Heading("Sessions with the most trouble")
	}
	for _, s := range worst {
		t.row("%.8s  %s  %s", s.SessionID, t.paint(dim, troubleOf(s)), s.Prompt)
		if s.Project != "" {
			t.row("          %s", t.paint(dim, "in "+clean(s.Project)))
		}
		for _, e := range s.Evidence[:min(len(s.Evidence), shown)] {
			t.row("%8s  %s %s", t.paint(dim, fmt.Sprintf("%8s", fmt.Sprint(":", e.Line))), e.Pattern, t.paint(dim, "after: "+e.Quote))
		}
	}
}

func troubleOf(s insights.Troubled) string {
	return fmt.Sprintf("%s, %s, %s", s.Started.Format("2 Jan"), plural(s.Episodes(), "episode"), dollars(s.USD))
}

func weightOf(s *insights.Suggestion) string {
	var savings []string
	if s.Minutes >= 1 {
		savings = append(savings, fmt.Sprintf("about %.0f min", s.Minutes))
	}
	if s.USD != nil {
		savings = append(savings, cost.Dollars(*s.USD))
	}
	if len(savings) == 0 {
		return plural(s.Sessions, "session")
	}
	return plural(s.Sessions, "session") + ", " + strings.Join(savings, " and ") + " to save"
}

// Asking says what is about to be sent, and what that may cost.
func Asking(requests []survey.Request) string {
	type route struct{ model, via string }
	var routes []route
	count, usd, unpriced := map[route]int{}, map[route]float64{}, map[route]bool{}
	for _, r := range requests {
		to := route{r.Model, r.Via}
		if count[to]++; count[to] == 1 {
			routes = append(routes, to)
		}
		if unpriced[to] = r.EstimatedUSD == nil; !unpriced[to] {
			usd[to] += *r.EstimatedUSD
		}
	}
	var lines []string
	for _, to := range routes {
		estimate := "estimated cost " + cost.Dollars(usd[to]) + " at list price"
		if unpriced[to] {
			estimate = "estimated cost unknown, as the model has no price"
		}
		lines = append(lines, fmt.Sprintf("Sending %s to %s through %s: %s.", plural(count[to], "request"), cmp.Or(to.model, "a model"), to.via, estimate))
	}
	return strings.Join(lines, "\n")
}

func deepNote(d *survey.Deep) string {
	note := "A habit is a model's reading of your prompts, and its quotes have been checked."
	if d.Requests+d.Kept+d.Unanswered > 0 {
		note += " This run made " + plural(d.Requests, "request")
		if d.USD > 0 {
			note += " for " + cost.Dollars(d.USD)
		}
		if d.Kept > 0 {
			note += ", and used " + plural(d.Kept, "earlier answer")
		}
		note += "."
	}
	if d.Unanswered > 0 {
		note += fmt.Sprintf(" Habits may be missing, as %s got no answer.", plural(d.Unanswered, "request"))
	}
	if d.WrongQuotes > 0 {
		note += fmt.Sprintf(" Left out: %s that you did not type.", plural(d.WrongQuotes, "quote"))
	}
	return note
}

func scopeOf(r *survey.Result) string {
	return fmt.Sprintf("%s, since %s", cmp.Or(r.Project, "Every project"), r.Since.Format("2 Jan 2006"))
}

func furtherBack(r *survey.Result) string {
	var steps []string
	if o := r.Older; o != nil {
		steps = append(steps, fmt.Sprintf("There is more from before: --since %s takes in %s.", o.Since.Format(time.DateOnly), plural(o.Sessions, "earlier session")))
	}
	if r.Project != "" {
		steps = append(steps, "--all looks at every project.")
	} else if r.Transcripts == 0 && r.Older == nil {
		steps = append(steps, "No transcript was found. They are looked for in CLAUDE_CONFIG_DIR or ~/.claude, and in CODEX_HOME or ~/.codex.")
	}
	return strings.Join(steps, " ")
}

// A total is one figure of a period, and how it moved against the period before.
type total struct{ Name, Value, Change string }

func figuresOf(r *survey.Result) []total {
	now, before := r.Totals, r.Previous
	spent := total{Name: "Cost", Value: dollars(now.USD)}
	if before.Sessions > 0 && now.USD != nil && before.USD != nil {
		spent.Change = movement(*now.USD, *before.USD, dollars(before.USD))
	}
	return []total{
		counted(r, "Sessions", now.Sessions, before.Sessions), spent,
		counted(r, "Compactions", now.Compactions, before.Compactions), counted(r, "Trouble", now.Episodes(), before.Episodes()),
	}
}

func counted(r *survey.Result, name string, now, before int) total {
	if r.Previous.Sessions == 0 {
		return total{name, number(now), ""}
	}
	return total{name, number(now), movement(float64(now), float64(before), number(before))}
}

func movement(now, before float64, written string) string {
	switch {
	case now > before:
		return "up from " + written
	case now < before:
		return "down from " + written
	}
	return "as before"
}

// troubleKinds lists the patterns of the period, the commonest first.
func troubleKinds(r *survey.Result) (kinds []total) {
	now := r.Totals.Trouble
	for _, name := range slices.SortedFunc(maps.Keys(now), func(a, b string) int { return cmp.Or(now[b]-now[a], cmp.Compare(a, b)) }) {
		kinds = append(kinds, counted(r, name, now[name], r.Previous.Trouble[name]))
	}
	return kinds
}

func footnotes(r *survey.Result) (notes []string) {
	if r.Skipped > 0 {
		notes = append(notes, fmt.Sprintf("Skipped %s of %s that could not be read.", plural(r.Skipped, "transcript"), number(r.Transcripts)))
	}
	if r.SkippedLines > 0 {
		notes = append(notes, fmt.Sprintf("Skipped %s.", plural(r.SkippedLines, "damaged line")))
	}
	if n := r.Totals.UnpricedSessions; n > 0 {
		notes = append(notes, fmt.Sprintf("The cost leaves out a model with no price, used in %s.", plural(n, "session")))
	}
	if len(r.Suggestions) > 0 {
		notes = append(notes, "Evidence is a session's id and a line of its transcript. To go through the suggestions with the agent, use the MCP prompt named retro.")
	}
	if len(r.WorstSessions) > 0 {
		notes = append(notes, "To see one session's trouble in full, run: session-health report ID")
	}
	if r.Deep != nil {
		notes = append(notes, deepNote(r.Deep))
	} else if r.Totals.Sessions >= insights.LeastSessions {
		notes = append(notes, "--deep has a model read your prompts for the habits that these rules miss.")
	}
	if r.Totals.Sessions > 0 {
		notes = append(notes, listPriceNote)
	}
	return notes
}

// ProgressBar returns one line that shows how many bytes have been read.
func ProgressBar(done, total int64) string {
	const kilobyte = 1 << 10
	return fmt.Sprintf("%s %s of %s MB", bar(int(done/kilobyte), int(total/kilobyte), 30), number(int(done>>20)), number(int(total>>20)))
}
