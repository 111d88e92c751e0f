package render

import (
	"fmt"
	"maps"

	"sessionhealth/detect"
	"sessionhealth/internal/monitor"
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

// Audit writes the answer of `audit`.
func (t Text) Audit(r *monitor.AuditResult) {
	t.session(&r.Envelope)
	if r.Live.Tokens == nil {
		t.Heading("\nIn the context now: unknown until the next reply")
	} else {
		t.Heading(fmt.Sprintf("\nIn the context now: %s tokens, as the API counts them", number(*r.Live.Tokens)))
		t.shares(liveParts(&r.Live), *r.Live.Tokens)
		t.items("Largest in the context now", r.Live.Largest[:min(len(r.Live.Largest), shownItems/2)])
	}
	t.Heading(fmt.Sprintf("\nWhole transcript: about %s tokens, at four characters each", number(r.TotalEstimatedTokens)))
	t.shares(r.Breakdown, r.TotalEstimatedTokens)
	if tools := r.ByTool.Ranked(); len(tools) > 0 {
		t.Heading("\nBy tool, calls and results together")
		for _, tool := range tools[:min(len(tools), shownItems/2)] {
			t.row("  %9s  %s %s", number(r.ByTool[tool]), tool, t.paint(dim, "("+plural(r.ByToolCalls[tool], "call")+")"))
		}
	}
	t.items("Largest in the transcript", r.LargestItems[:min(len(r.LargestItems), shownItems)])
	t.Heading("\nRecommendations")
	for _, advice := range r.Recommendations {
		t.Hang("  - ", advice)
	}
}

func (t Text) shares(parts detect.Tally, total int) {
	for _, name := range parts.Ranked() {
		t.row("  %9s  %-16s %s %4s", number(parts[name]), name, bar(parts[name], total, 30), percent(parts[name], total))
	}
}

func (t Text) items(heading string, items []detect.Item) {
	if len(items) > 0 {
		t.Heading("\n" + heading)
	}
	for _, item := range items {
		t.Hang(fmt.Sprintf("  %9s  ", number(item.Tokens)), item.Label)
	}
}

// Compare writes two audits side by side.
func (t Text) Compare(a, b *monitor.AuditResult) {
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
	table("Whole transcript, estimated", a.Breakdown, b.Breakdown)
	table("By tool, estimated", a.ByTool, b.ByTool)
}
