package render

import (
	_ "embed" // for the page
	"html/template"
	"io"
	"strings"

	"sessionhealth/detect"
	"sessionhealth/internal/monitor"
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
	*monitor.Report
	Style  template.CSS
	Script template.JS
	Chart  chart
	Parts  []part
	// Largest are those in the context now or, straight after a compaction, in the transcript.
	Largest []detect.Item
	Urgency string
	Period  string
}

type part struct {
	Name, Share string
	Tokens      int
}

var partNames = map[string]string{
	"baseline": "Baseline: system prompt, tools, summary", "tool_results": "Tool results", "tool_use_inputs": "Tool inputs",
	"text": "Prompts and replies", "thinking": "Thinking", "attachments": "Attachments and hooks", "images": "Images", "other": "Not in the transcript",
}

// Report writes one HTML page that needs nothing else.
func Report(w io.Writer, r *monitor.Report) error {
	t, err := template.New("report").Funcs(template.FuncMap{
		"number": number, "plural": plural, "known": func(n *int) string { return known(n, number) }, "inc": func(i int) int { return i + 1 },
	}).Parse(reportHTML)
	if err != nil {
		return err
	}
	p := page{Report: r, Style: template.CSS(reportCSS), Script: template.JS(reportJS), Chart: newChart(r)}
	p.Urgency, _ = urgency(r.Pressure.Level, r.Pressure.Capacity)
	parts, largest := liveParts(&r.Audit.Live), r.Audit.Live.Largest
	if r.Audit.Live.Tokens == nil {
		parts, largest = r.Audit.Breakdown, r.Audit.LargestItems
	}
	for _, name := range parts.Ranked() {
		p.Parts = append(p.Parts, part{partNames[name], percent(parts[name], parts.Sum()), parts[name]})
	}
	p.Largest = largest[:min(len(largest), shownItems)]
	if span := r.Audit.TimeRange; span.First != nil {
		minute := func(stamp string) string { return strings.Replace(stamp[:len("2006-01-02T15:04")], "T", " ", 1) }
		p.Period = minute(*span.First) + " to " + minute(*span.Last) + " UTC"
	}
	return t.Execute(w, p)
}
