package render

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"sessionhealth/detect"
	"sessionhealth/internal/cost"
	"sessionhealth/internal/monitor/answer"
	"sessionhealth/internal/untrusted"
)

// A findingGroup is every finding of one pattern at one grade of evidence.
type findingGroup struct {
	ID, Pattern, Evidence, Recipe string
	Count                         int
	// Shown are the first few cases, and Folded the rest.
	Shown, Folded []findingCase
}

// A findingCase is one thing that was seen, however often.
type findingCase struct {
	Detail, Place string
	Times         int
	turns         []int
}

// Again names the later turns in which the same thing was seen.
func (c findingCase) Again() string {
	const most = 8
	later := strings.ReplaceAll(strings.Trim(fmt.Sprint(c.turns[1:min(len(c.turns), most)]), "[]"), " ", ", ")
	if len(c.turns) > most {
		later += ", …"
	}
	return later
}

func (g *findingGroup) holds(f *detect.Alert) bool {
	return g.Pattern == f.Pattern && g.Evidence == f.Evidence
}

// groupFindings puts the strong first, and otherwise keeps the order in which patterns first held.
func groupFindings(r *answer.ReportResult) (groups []findingGroup) {
	const shown = 3
	for _, f := range r.Findings {
		i := slices.IndexFunc(groups, func(g findingGroup) bool { return g.holds(&f) })
		if i < 0 {
			i = len(groups)
			groups = append(groups, findingGroup{ID: fmt.Sprint("finding-", i+1), Pattern: f.Pattern, Evidence: f.Evidence, Recipe: shortPaths(f.Recipe)})
		}
		groups[i].add(shortPaths(f.Detail), r.TurnAt(f.Line))
	}
	for i := range groups {
		// A fold that hides a single case saves no room.
		if g := &groups[i]; len(g.Shown) > shown+1 {
			g.Shown, g.Folded = g.Shown[:shown], g.Shown[shown:]
		}
	}
	slices.SortStableFunc(groups, func(a, b findingGroup) int { return cmp.Compare(a.Evidence, b.Evidence) })
	return groups
}

func (g *findingGroup) add(detail string, turn cost.Turn) {
	g.Count++
	i := slices.IndexFunc(g.Shown, func(c findingCase) bool { return c.Detail == detail })
	if i < 0 {
		i, g.Shown = len(g.Shown), append(g.Shown, findingCase{Detail: detail, Place: placeOf(turn)})
	}
	c := &g.Shown[i]
	if c.Times++; !slices.Contains(c.turns, turn.Number) {
		c.turns = append(c.turns, turn.Number)
	}
}

// placeOf names a turn in the way that a person remembers it: by what they asked for.
func placeOf(turn cost.Turn) string {
	switch {
	case turn.Number == 0:
		return "before the first prompt"
	case turn.Prompt == "":
		return fmt.Sprint("turn ", turn.Number)
	}
	return fmt.Sprintf("turn %d: “%s”", turn.Number, untrusted.Cut(turn.Prompt, 70))
}

// fullPath matches a path from a root, from home or already cut short, and the character before it.
var fullPath = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("(^|[\\s`\"'=(])((?:~|…|[A-Za-z]:)?(?:[/\\\\][^\\s/\\\\`\"']+){3,})")
})

// shortPaths keeps only the end of each full path. The rest is much the same for a whole session.
func shortPaths(text string) string {
	return fullPath().ReplaceAllStringFunc(text, func(found string) string {
		kept := 2
		if strings.HasSuffix(found, "…") { // its last name was cut short, and says little
			kept++
		}
		match := fullPath().FindStringSubmatch(found)
		path, start := match[2], len(match[2])
		for range kept {
			start = strings.LastIndexAny(path[:start], `/\`)
		}
		return match[1] + "…" + path[start:]
	})
}
