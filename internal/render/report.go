package render

import (
	_ "embed" // for the page
	"html/template"
	"io"
	"strings"
	"time"

	"sessionhealth/detect"
	"sessionhealth/internal/cost"
	"sessionhealth/internal/monitor/answer"
)

var (
	//go:embed report.html
	reportHTML string
	//go:embed report.css
	reportCSS string
	//go:embed report.js
	reportJS string
)

type page struct {
	*answer.ReportResult
	Style  template.CSS
	Script template.JS
	Period string

	ContextChart, CostChart chart
	CostParts               []costPart
	Misses                  []placedMiss
	Parts                   []part
	Baseline                []detect.Item
	// Largest are those in the context now or, straight after a compaction, in the transcript.
	Largest []detect.Item
	Groups  []findingGroup
	// Urgency is the more urgent of the level and the capacity.
	Urgency string
}

type placedMiss struct {
	cost.Miss
	Why, Place string
}

type part struct {
	Name, Share string
	Tokens      int
}

var partNames = map[string]string{
	"baseline": "Baseline", "tool_results": "Tool results", "tool_use_inputs": "Tool inputs",
	"text": "Prompts and replies", "thinking": "Thinking", "attachments": "Attachments and hooks", "images": "Images", "other": "Not in the transcript",
}

// Report writes one HTML page that needs nothing else.
func Report(w io.Writer, r *answer.ReportResult) error {
	t, err := template.New("report").Funcs(template.FuncMap{
		"number": number, "plural": plural, "known": func(n *int) string { return known(n, number) },
		"dollars": dollars, "short": shortPaths, "place": placeOf, "item": itemLabel,
	}).Parse(reportHTML)
	if err != nil {
		return err
	}
	line := newTimeline(r.Replies)
	p := page{
		ReportResult: r, Style: template.CSS(reportCSS), Script: template.JS(reportJS), Period: period(r.Audit.TimeRange),
		CostChart: costChart(r, &line), CostParts: costParts(&r.Cost), Baseline: baselineItems(&r.Audit.Live), Groups: groupFindings(r),
	}
	p.ContextChart = contextChart(r, &line, p.Groups)
	p.Urgency, _ = urgency(r.Pressure.Level, r.Pressure.Capacity)
	for _, m := range cost.Costliest(r.Cost.Cache.Misses, shownItems/2) {
		p.Misses = append(p.Misses, placedMiss{m, causeTexts[m.Cause], placeOf(r.TurnAt(m.Line))})
	}
	parts, largest := liveParts(&r.Audit.Live), r.Audit.Live.Largest
	if r.Audit.Live.Tokens == nil {
		parts, largest = r.Audit.Breakdown, r.Audit.LargestItems
	}
	for _, name := range parts.Ranked() {
		p.Parts = append(p.Parts, part{partNames[name], percent(parts[name], parts.Sum()), parts[name]})
	}
	p.Largest = largest[:min(len(largest), shownItems)]
	return t.Execute(w, p)
}

func period(span detect.TimeRange) string {
	if span.First == nil {
		return ""
	}
	first, _ := time.Parse(time.RFC3339, *span.First)
	last, _ := time.Parse(time.RFC3339, *span.Last)
	return first.Local().Format("2 Jan 2006 15:04") + " to " + last.Local().Format(dayAndTime+" MST")
}

// itemLabel leaves out the line, which means nothing to the reader of a page.
func itemLabel(label string) string {
	if i := strings.LastIndex(label, ", line "); i >= 0 {
		label = label[:i] + ")"
	}
	return shortPaths(label)
}
