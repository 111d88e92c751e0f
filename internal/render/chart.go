package render

import (
	"fmt"
	"slices"
	"strings"

	"sessionhealth/detect"
	"sessionhealth/internal/cost"
	"sessionhealth/internal/monitor/answer"
)

// These bound the page of a session of any length.
const (
	maxPoints  = 1500
	maxMarkers = 100
)

// A chart is laid out in percent, from the top left, so that it stretches to any width
// while its labels keep their size.
type chart struct {
	ID, Title   string
	Timeline    *timeline
	Line, Area  string
	Points      []point
	Ticks       []rule
	Thresholds  []rule
	Compactions []marker
	Markers     []marker

	top int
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
	// Target is the id of the part of the page that says more.
	Class, Target string
}

// scale sets the chart's height to a round number that is at least most.
func (c *chart) scale(most int, label func(int) string) {
	step := tickStep(most)
	c.top = max((most+step-1)/step, 1) * step
	for v := 0; v <= c.top; v += step {
		c.Ticks = append(c.Ticks, rule{Y: c.y(v), Label: label(v)})
	}
}

func (c *chart) y(v int) float64 { return hundredths(100 - 100*float64(v)/float64(c.top)) }

// plot draws the values of the replies with these indexes. A value holds until the next, because
// nothing changes between two replies.
func (c *chart) plot(indexes []int, value func(i int) int, text func(i int) string) {
	stride := (len(indexes) + maxPoints - 1) / maxPoints
	var line strings.Builder
	for n, i := range indexes {
		if n%stride != 0 && n != len(indexes)-1 {
			continue
		}
		p := point{c.Timeline.x[i], c.y(value(i)), text(i)}
		if len(c.Points) > 0 {
			fmt.Fprintf(&line, "%v,%v ", p.X, c.Points[len(c.Points)-1].Y)
		}
		c.Points = append(c.Points, p)
		fmt.Fprintf(&line, "%v,%v ", p.X, p.Y)
	}
	c.Line = fmt.Sprintf("0,%v %s100,%v", c.Points[0].Y, line.String(), c.Points[len(c.Points)-1].Y)
	c.Area = "0,100 " + c.Line + " 100,100"
}

// where places a reply for the reader: its time, its turn and that turn's prompt.
func where(r *answer.ReportResult, reply *cost.Reply) string {
	text := placeOf(r.TurnAt(reply.Line))
	if !reply.Time.IsZero() {
		text = reply.Time.Local().Format(dayAndTime) + ", " + text
	}
	return text
}

func contextChart(r *answer.ReportResult, t *timeline, findings []findingGroup) chart {
	c := chart{ID: "chart", Title: "Tokens in context at each reply", Timeline: t}
	var own []int
	// A subagent's reply is given the size of the context that waits for it.
	tokens, peak := make([]int, len(r.Replies)), 0
	for i := range r.Replies {
		if reply := &r.Replies[i]; !reply.Aside {
			own, tokens[i], peak = append(own, i), reply.Context, max(peak, reply.Context)
		} else if i > 0 {
			tokens[i] = tokens[i-1]
		}
	}
	if len(own) == 0 {
		return c
	}
	// A large window is shown only as far as matters, or the line would lie flat on the floor.
	c.scale(max(peak, min(r.Pressure.Window, 2*peak)), short)
	c.plot(own, func(i int) int { return tokens[i] }, func(i int) string { return number(tokens[i]) + " tokens\n" + where(r, &r.Replies[i]) })

	threshold := func(at int, name, class string) {
		if at <= c.top {
			c.Thresholds = append(c.Thresholds, rule{c.y(at), name + " " + short(at), class})
		}
	}
	threshold(r.Pressure.WarnAt, "warn", "warn")
	threshold(r.Pressure.StrongAt, "strong", "strong")
	threshold(r.Pressure.CompactAt, "auto-compaction", "critical")
	for _, k := range r.Compactions {
		text := strings.TrimSpace(k.Trigger+" compaction") + "\n" + placeOf(r.TurnAt(k.Line))
		c.Compactions = append(c.Compactions, marker{point: point{X: t.x[min(t.before(k.Line)+1, len(t.x)-1)], Text: text}})
	}
	for _, f := range r.Findings {
		if i := t.before(f.Line); f.Evidence == detect.Strong || len(r.Findings) <= maxMarkers {
			group := slices.IndexFunc(findings, func(g findingGroup) bool { return g.holds(&f) })
			text := f.Pattern + "\n" + shortPaths(f.Detail) + "\n" + placeOf(r.TurnAt(f.Line))
			c.Markers = append(c.Markers, marker{point{t.x[i], c.y(tokens[i]), text}, f.Evidence, findings[group].ID})
		}
	}
	return c
}

// costChart draws the running total. It has no points if a model has no price.
func costChart(r *answer.ReportResult, t *timeline) chart {
	c := chart{ID: "cost-chart", Title: "Cost so far at each reply", Timeline: t}
	if r.Cost.USD == nil || len(r.Replies) == 0 {
		return c
	}
	all, sums, sum := make([]int, len(r.Replies)), make([]float64, len(r.Replies)), 0.0
	for i := range r.Replies {
		sum += r.Replies[i].USD
		all[i], sums[i] = i, sum
	}
	const leastCents = 5
	c.scale(max(int(100*sum)+1, leastCents), func(cents int) string { return strings.TrimSuffix(cost.Dollars(float64(cents)/100), ".00") })
	// The scale is in cents, and the line needs finer steps than that.
	c.top *= 100
	c.plot(all, func(i int) int { return fine(&sums[i]) }, func(i int) string { return cost.Dollars(sums[i]) + " so far\n" + where(r, &r.Replies[i]) })
	marked := cost.Costliest(r.Cost.Cache.Misses, maxMarkers)
	for i := range r.Replies {
		if m := r.Replies[i].Miss; m != nil && slices.ContainsFunc(marked, func(k cost.Miss) bool { return k.Line == m.Line }) {
			text := fmt.Sprintf("cache miss, %s\n%s tokens; %s\n%s", dollars(m.USD), number(m.Tokens), causeTexts[m.Cause], where(r, &r.Replies[i]))
			c.Markers = append(c.Markers, marker{point{t.x[i], c.y(fine(&sums[i])), text}, "miss", "misses"})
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
