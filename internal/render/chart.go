package render

import (
	"fmt"
	"slices"
	"sort"
	"strings"

	"sessionhealth/detect"
	"sessionhealth/internal/monitor"
)

// maxPoints bounds the page of a session of any length.
const maxPoints = 1500

// A chart is laid out in percent, from the top left, so that it stretches to any width
// while its labels keep their size.
type chart struct {
	Line, Area  string
	Points      []point
	Ticks       []rule
	Thresholds  []rule
	Compactions []marker
	Findings    []marker
}

type point struct {
	X    float64 `json:"x"`
	Y    float64 `json:"y"`
	Text string  `json:"text"`
}

type rule struct {
	Y            float64
	Label, Class string
}

type marker struct {
	point
	Class  string
	Number int
}

func newChart(r *monitor.Report) (c chart) {
	replies := r.Replies
	if len(replies) == 0 {
		return c
	}
	peak := slices.MaxFunc(replies, func(a, b monitor.Reply) int { return a.Tokens - b.Tokens }).Tokens
	// A large window is shown only as far as matters, or the line would lie flat on the floor.
	top := max(peak, min(r.Pressure.Window, 2*peak))
	step := tickStep(top)
	top = (top + step - 1) / step * step
	round := func(v float64) float64 { return float64(int(100*v)) / 100 }
	y := func(tokens int) float64 { return round(100 - 100*float64(tokens)/float64(top)) }
	x := func(i float64) float64 { return round(100 * (i + 0.5) / float64(len(replies))) }
	before := func(line int) int {
		return sort.Search(len(replies), func(i int) bool { return replies[i].Line > line }) - 1
	}

	var line strings.Builder
	stride := (len(replies) + maxPoints - 1) / maxPoints
	for i, reply := range replies {
		if i%stride != 0 && i != len(replies)-1 {
			continue
		}
		text := fmt.Sprintf("%s tokens\nreply %d, turn %d, line %d", number(reply.Tokens), i+1, reply.Turn, reply.Line)
		if !reply.Time.IsZero() {
			text += reply.Time.UTC().Format("\n2 Jan 15:04 UTC")
		}
		p := point{x(float64(i)), y(reply.Tokens), text}
		c.Points = append(c.Points, p)
		fmt.Fprintf(&line, "%v,%v ", p.X, p.Y)
	}
	first, last := c.Points[0], c.Points[len(c.Points)-1]
	c.Line = fmt.Sprintf("0,%v %s100,%v", first.Y, line.String(), last.Y)
	c.Area = "0,100 " + c.Line + " 100,100"

	for tokens := 0; tokens <= top; tokens += step {
		c.Ticks = append(c.Ticks, rule{Y: y(tokens), Label: short(tokens)})
	}
	threshold := func(tokens int, name, class string) {
		if tokens <= top {
			c.Thresholds = append(c.Thresholds, rule{y(tokens), name + " " + short(tokens), class})
		}
	}
	threshold(r.Pressure.WarnAt, "warn", "warn")
	threshold(r.Pressure.StrongAt, "strong", "strong")
	threshold(r.Pressure.CompactAt, "auto-compaction", "critical")
	for _, k := range r.Compactions {
		text := strings.TrimSpace(k.Trigger + " compaction")
		c.Compactions = append(c.Compactions, marker{point: point{X: x(float64(before(k.Line)) + 0.5), Text: fmt.Sprintf("%s\nline %d", text, k.Line)}})
	}
	for n, f := range r.Findings {
		if i := max(before(f.Line), 0); f.Evidence == detect.Strong || len(r.Findings) <= 100 {
			c.Findings = append(c.Findings, marker{point{x(float64(i)), y(replies[i].Tokens), f.Pattern + "\n" + f.Detail}, f.Evidence, n + 1})
		}
	}
	return c
}

// tickStep returns a round step that divides top into five parts at most.
func tickStep(top int) int {
	for power := 1; ; power *= 10 {
		for _, digit := range []int{1, 2, 5} {
			if 5*digit*power >= top {
				return digit * power
			}
		}
	}
}
