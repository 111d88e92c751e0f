package insights

import (
	"cmp"
	"slices"
	"time"

	"sessionhealth/internal/insights/digest"
)

// Troubled is a session in which something went wrong. Its forks count with it.
type Troubled struct {
	SessionID string `json:"session_id"`
	// Project is set if several were looked at.
	Project string    `json:"project,omitempty"`
	Started time.Time `json:"started"`
	// Prompt is the first thing that the person typed in it.
	Prompt string `json:"prompt"`
	Totals
	// Evidence has its first episodes, each with the prompt of its turn.
	Evidence []Episode `json:"evidence"`
}

// Episode is one strong finding.
type Episode struct {
	Pattern string `json:"pattern"`
	Evidence
}

// worstSessions lists those with the most trouble, the latest first among equals.
func (h *history) worstSessions() []Troubled {
	const most = 5
	byFamily := map[*member]group{}
	for _, s := range h.notes[digest.Trouble] {
		byFamily[s.family()] = append(byFamily[s.family()], s)
	}
	var groups []group
	for _, g := range byFamily {
		groups = append(groups, g)
	}
	slices.SortFunc(groups, func(a, b group) int {
		return cmp.Or(len(b)-len(a), cmp.Compare(b[len(b)-1].at, a[len(a)-1].at), cmp.Compare(a[0].ID, b[0].ID))
	})
	worst := []Troubled{}
	for _, g := range groups[:min(len(groups), most)] {
		m := g.latest().member
		family := history{Scope: h.Scope, members: slices.DeleteFunc(slices.Clone(h.members), func(other *member) bool { return other.family() != m.family() })}
		t := Troubled{SessionID: m.ID, Project: h.projectOf(m), Started: time.Unix(m.Turns[0].At, 0).In(h.Until.Location()), Totals: family.totals(h.Since, h.Until)}
		first := slices.IndexFunc(m.Turns, func(turn digest.Turn) bool { return turn.Prompt.Typed })
		t.Prompt = shortened(m.Turns[max(first, 0)].Prompt.Words, longestQuote)
		slices.SortStableFunc(g, func(a, b sighting) int { return cmp.Or(cmp.Compare(a.at, b.at), a.line-b.line) })
		for _, s := range g[:min(len(g), maxEvidence)] {
			t.Evidence = append(t.Evidence, Episode{s.note.Key, s.evidence()})
		}
		worst = append(worst, t)
	}
	return worst
}
