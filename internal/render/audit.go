package render

import (
	"fmt"
	"maps"

	"github.com/dustin/go-humanize"

	"sessionhealth/detect"
	"sessionhealth/internal/event"
	"sessionhealth/internal/monitor/answer"
)

const shownItems = 10

// liveParts is what fills the context, with the baseline as one more part.
func liveParts(live *detect.Live) detect.Tally {
	parts := maps.Clone(live.Categories)
	if live.Baseline > 0 {
		parts["baseline"] = live.Baseline
	}
	return parts
}

// Audit writes the answer of `audit`. The transcript is shown in bytes, because an estimate of
// its tokens beside the API's own count would look like a contradiction.
func (t Text) Audit(r *answer.AuditResult) {
	t.session(&r.Envelope)
	if r.Live.Tokens == nil {
		t.Heading("\nIn the context now: unknown until the next reply")
	} else {
		t.Heading(fmt.Sprintf("\nIn the context now: %s tokens, as the API counts them", number(*r.Live.Tokens)))
		t.shares(liveParts(&r.Live), number)
		t.items("In the baseline, which every request sends", baselineItems(&r.Live), number)
		t.items("Largest since the baseline", r.Live.Largest[:min(len(r.Live.Largest), shownItems/2)], number)
	}
	t.Heading(fmt.Sprintf("\nText in the transcript, from its start: %s", textSize(r.TotalEstimatedTokens)))
	t.Hang("", t.paint(dim, r.Note))
	t.shares(r.Breakdown, textSize)
	if tools := r.ByTool.Ranked(); len(tools) > 0 {
		t.Heading("\nBy tool, calls and results together")
		for _, tool := range tools[:min(len(tools), shownItems/2)] {
			t.row("  %9s  %s %s", textSize(r.ByTool[tool]), tool, t.paint(dim, "("+plural(r.ByToolCalls[tool], "call")+")"))
		}
	}
	t.items("Largest in the transcript", r.LargestItems[:min(len(r.LargestItems), shownItems)], textSize)
	t.Heading("\nRecommendations")
	for _, advice := range r.Recommendations {
		t.Hang("  - ", advice)
	}
}

// textSize turns an estimate of tokens back into the length that it was made from.
func textSize(tokens int) string { return humanize.Bytes(uint64(max(tokens, 0)) * event.CharsPerToken) }

// baselineItems lists the largest sources of the baseline, and the others as one.
func baselineItems(live *detect.Live) (items []detect.Item) {
	sources, rest := live.Grouped(), 0
	for i, s := range sources {
		if i < shownItems-1 || len(sources) == shownItems {
			items = append(items, detect.Item{Tokens: s.Tokens, Label: s.Title()})
		} else {
			rest += s.Tokens
		}
	}
	if rest > 0 {
		items = append(items, detect.Item{Tokens: rest, Label: plural(len(sources)-len(items), "smaller source")})
	}
	return items
}

func (t Text) shares(parts detect.Tally, size func(int) string) {
	total := parts.Sum()
	for _, name := range parts.Ranked() {
		t.row("  %9s  %-16s %s %4s", size(parts[name]), name, bar(parts[name], total, 30), percent(parts[name], total))
	}
}

func (t Text) items(heading string, items []detect.Item, size func(int) string) {
	if len(items) > 0 {
		t.Heading("\n" + heading)
	}
	for _, item := range items {
		t.Hang(fmt.Sprintf("  %9s  ", size(item.Tokens)), item.Label)
	}
}

// Compare writes two audits side by side.
func (t Text) Compare(a, b *answer.AuditResult) {
	t.field("A", "%s", a.Session.ID)
	t.field("B", "%s", b.Session.ID)
	row := func(name string, x, y int) {
		difference := number(y - x)
		if y > x {
			difference = "+" + difference
		}
		t.row("  %-30.30s %12s %12s %12s", name, number(x), number(y), difference)
	}
	table := func(heading string, x, y detect.Tally) {
		t.Heading(fmt.Sprintf("\n%-32s %12s %12s %12s", heading, "A", "B", "B - A"))
		both := maps.Clone(x)
		for name, n := range y {
			both[name] += n
		}
		for _, name := range both.Ranked()[:min(len(both), shownItems)] {
			row(name, x[name], y[name])
		}
		row("total", x.Sum(), y.Sum())
	}
	table("In the context now", liveParts(&a.Live), liveParts(&b.Live))
	table("Transcript's text, 4 chars each", a.Breakdown, b.Breakdown)
	table("By tool, estimated", a.ByTool, b.ByTool)
}
