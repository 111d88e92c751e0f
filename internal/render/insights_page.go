package render

import (
	_ "embed" // for the page
	"fmt"
	"html/template"
	"io"
	"math"
	"strings"

	"sessionhealth/internal/cost"
	"sessionhealth/internal/insights"
	"sessionhealth/internal/insights/survey"
)

var (
	//go:embed insights.html
	insightsHTML string
	//go:embed insights.css
	insightsCSS string
)

type insightsPage struct {
	*survey.Result
	Style          template.CSS
	Scope          string
	Figures, Kinds []total
	Charts         []barChart
	Footnotes      []string
}

// barChart has a bar for each step of the timeline. Places and sizes are in percent.
type barChart struct {
	Title  string
	Bars   []chartBar
	Ticks  []chartLabel
	Labels []chartLabel
}

type chartBar struct {
	Height float64
	Text   string
}

type chartLabel struct {
	At   float64
	Text string
}

// InsightsPage writes one HTML page that needs nothing else.
func InsightsPage(w io.Writer, r *survey.Result) error {
	t, err := template.New("insights").Funcs(template.FuncMap{
		"weight":  func(s insights.Suggestion) string { return weightOf(&s) },
		"trouble": troubleOf,
		// The odd pieces are those that stood between backticks.
		"pieces": func(text string) []string { return strings.Split(text, "`") },
		"odd":    func(i int) bool { return i%2 == 1 },
	}).Parse(insightsHTML)
	if err != nil {
		return err
	}
	p := insightsPage{
		Result: r, Style: template.CSS(reportCSS + insightsCSS), Scope: scopeOf(r), Figures: figuresOf(r), Kinds: troubleKinds(r), Footnotes: footnotes(r),
	}
	if len(r.Timeline) > 0 {
		p.Charts = []barChart{
			barsOf(r, "Cost", centsOf, func(cents int) string { return strings.TrimSuffix(cost.Dollars(float64(cents)/100), ".00") }),
			barsOf(r, "Sessions", func(t insights.Totals) int { return t.Sessions }, number),
			barsOf(r, "Trouble", insights.Totals.Episodes, number),
			barsOf(r, "Compactions", func(t insights.Totals) int { return t.Compactions }, number),
		}
	}
	return t.Execute(w, p)
}

func centsOf(t insights.Totals) int {
	if t.USD == nil {
		return 0
	}
	return int(math.Round(*t.USD * 100))
}

func barsOf(r *survey.Result, name string, value func(insights.Totals) int, write func(int) string) barChart {
	const dateLabels, date = 4, "2 Jan"
	c := barChart{Title: name + " by day"}
	if r.StepDays == 7 {
		c.Title = name + " by week"
	} else if r.StepDays > 1 {
		c.Title = fmt.Sprintf("%s by %d weeks", name, r.StepDays/7)
	}
	most := 1
	for _, step := range r.Timeline {
		most = max(most, value(step.Totals))
	}
	tick := max(tickStep(most), 1)
	top := (most + tick - 1) / tick * tick
	for v := 0; v <= top; v += tick {
		c.Ticks = append(c.Ticks, chartLabel{hundredths(100 - 100*float64(v)/float64(top)), write(v)})
	}
	steps := len(r.Timeline)
	for i, step := range r.Timeline {
		v := value(step.Totals)
		c.Bars = append(c.Bars, chartBar{hundredths(100 * float64(v) / float64(top)), step.Start.Format(date) + ": " + write(v)})
		if i%((steps+dateLabels-1)/dateLabels) == 0 {
			c.Labels = append(c.Labels, chartLabel{hundredths(100 * (float64(i) + 0.5) / float64(steps)), step.Start.Format(date)})
		}
	}
	return c
}
