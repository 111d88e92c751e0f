package insights

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"sessionhealth/internal/insights/digest"
)

// sighting is one place in a transcript that speaks for a suggestion.
type sighting struct {
	*member
	turn, line int
	at         int64
	cost       int64
	tokens     int
	// note is nil if the rule worked it out from the turns or the loads.
	note *digest.Note
	// quoted is set if the suggestion has its words, so that it must be in the evidence.
	quoted bool
}

// place is a line of a transcript.
type place struct {
	*member
	line int
}

func (s sighting) evidence() Evidence {
	quote := wordsOf(s)
	if s.note != nil {
		quote = cmp.Or(s.note.Quote, quote)
	}
	return Evidence{s.ID, s.line, shortened(quote, longestQuote)}
}

// group holds the sightings of one thing.
type group []sighting

// recurring splits sightings by a key, and returns the groups that enough sessions have.
func recurring(all []sighting, key func(sighting) string) (found []group) {
	groups := map[string]group{}
	for _, s := range all {
		k := key(s)
		groups[k] = append(groups[k], s)
	}
	for _, k := range slices.Sorted(maps.Keys(groups)) {
		if groups[k].sessions() >= LeastSessions {
			found = append(found, groups[k])
		}
	}
	return found
}

func byKey(s sighting) string { return s.note.Key }

func (h *history) byProjectAndKey(s sighting) string {
	return h.projectOf(s.member) + "\x00" + s.note.Key
}

func (g group) where(keep func(sighting) bool) group {
	return slices.DeleteFunc(slices.Clone(g), func(s sighting) bool { return !keep(s) })
}

func (g group) sessions() int {
	families := map[*member]bool{}
	for _, s := range g {
		families[s.family()] = true
	}
	return len(families)
}

func (g group) cost() (sum int64) {
	for _, s := range g {
		sum += s.cost
	}
	return sum
}

func (g group) tokens() (sum int) {
	for _, s := range g {
		sum += s.tokens
	}
	return sum
}

func (g group) latest() sighting {
	return slices.MaxFunc(g, func(a, b sighting) int { return cmp.Or(cmp.Compare(a.at, b.at), a.line-b.line) })
}

// commonest returns the text that most sessions have, and how many do. The shorter wins a tie.
func (g group) commonest(text func(sighting) string) (best string, sessions int) {
	groups := map[string]group{}
	for _, s := range g {
		if t := text(s); t != "" {
			groups[t] = append(groups[t], s)
		}
	}
	for t, same := range groups {
		if n := same.sessions(); cmp.Or(n-sessions, len(best)-len(t), strings.Compare(best, t)) > 0 {
			best, sessions = t, n
		}
	}
	return best, sessions
}

// isCommon reports whether a slip that only costs a retry is made often enough for a line of general advice.
func (h *history) isCommon(g group) bool {
	const many, share = 5, 5
	return g.sessions() >= many || share*g.sessions() >= h.sessions
}

// spansProjects reports whether a change has to be made for every project at once.
func (h *history) spansProjects(g group) bool {
	return slices.ContainsFunc(g, func(s sighting) bool { return h.projectOf(s.member) != h.projectOf(g[0].member) })
}

// These are the least parts of the cost, in percent, that a change must save. A new habit is more
// work than a line in a file.
const (
	worthAnEdit = 2
	worthAHabit = 5
)

// paysForEdit sets a group against what its own sessions cost. With no prices it pays, and the rule's
// own limits in tokens have to do.
func (h *history) paysForEdit(g group) bool {
	counted, spent := map[*member]bool{}, int64(0)
	for _, s := range g {
		if !counted[s.member] {
			counted[s.member], spent = true, spent+s.spent
		}
	}
	return 100*g.cost() >= worthAnEdit*spent
}

// paysForHabit sets a group against all the sessions, as a habit has to be kept up in every one. A
// loss of which one session has over two thirds is an accident, and calls for no habit.
func (h *history) paysForHabit(g group) bool {
	losses, worst := map[*member]int64{}, int64(0)
	for _, s := range g {
		losses[s.family()] += s.cost
		worst = max(worst, losses[s.family()])
	}
	return 3*worst <= 2*g.cost() && 100*g.cost() >= worthAHabit*h.spent
}

// suggest makes a suggestion whose evidence is, for each session, its costliest sighting. The one that
// it quotes comes first.
func (h *history) suggest(kind string, g group, title, apply, change string) Suggestion {
	s := Suggestion{Kind: kind, Title: title, Sessions: g.sessions(), Apply: apply, Change: change, cost: g.cost()}
	s.places, s.everywhere = map[place]bool{}, h.spansProjects(g)
	for _, one := range g {
		s.places[place{one.member, one.line}] = true
	}
	s.Minutes = math.Round(timeLost[kind].Minutes()*float64(len(s.places))*10) / 10
	if s.cost > 0 {
		s.USD = new(dollars(s.cost))
	}
	if !s.everywhere {
		s.Project = h.projectOf(g[0].member)
	}
	g = slices.Clone(g)
	slices.SortStableFunc(g, func(a, b sighting) int { return cmp.Compare(b.cost, a.cost) })
	g = g.quotedFirst()
	seen := map[*member]bool{}
	g = slices.DeleteFunc(g, func(one sighting) (again bool) {
		again, seen[one.family()] = seen[one.family()], true
		return again
	})
	slices.SortStableFunc(g, func(a, b sighting) int { return cmp.Compare(b.at, a.at) })
	for _, one := range g.quotedFirst()[:min(len(g), maxEvidence)] {
		s.Evidence = append(s.Evidence, one.evidence())
	}
	return s
}

func (g group) quotedFirst() group {
	return slices.Concat(g.where(func(s sighting) bool { return s.quoted }), g.where(func(s sighting) bool { return !s.quoted }))
}

func dollars(nano int64) float64 { return math.Round(float64(nano)/1e5) / 1e4 }
