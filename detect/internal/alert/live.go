package alert

import (
	"slices"

	"sessionhealth/detect/internal/ledger"
	"sessionhealth/detect/internal/pattern"
	"sessionhealth/detect/internal/pressure"
)

const (
	// freshMarks is how many of the latest marks are always live. They may be about calls that
	// only a hook has seen so far.
	freshMarks = 64
	// spareMarks is how many marks may gather before it is worth dropping the spent ones.
	spareMarks = 128
)

// role is what a rule can tell of a mark whose calls and prompts have left the window.
type role struct {
	kind, name            string
	strong, agent, person bool
	window                int
	digest                uint32
}

// LiveMarks returns the marks that can still change a decision, so that a long session costs
// no more than a short one. It reports whether that leaves out enough to be worth keeping.
// A rule that looks further back in the ledger must be provided for here.
func (s Session) LiveMarks(findings func() []pattern.Finding) (live ledger.Ledger, worthwhile bool) {
	if len(s.Ledger) < freshMarks+spareMarks {
		return s.Ledger, false
	}
	inWindow := map[uint32]bool{}
	for i := range s.History.Calls {
		inWindow[s.History.Calls[i].ID] = true
	}
	for i := range s.History.Prompts {
		inWindow[s.History.Prompts[i].ID] = true
	}
	// A detector with a memory of its own can still report what has left the window.
	for _, f := range findings() {
		for _, key := range f.Keys {
			inWindow[key] = true
		}
	}
	seen := map[role]int{}
	for i, m := range slices.Backward(s.Ledger) {
		r, needed := s.roleOf(&m)
		seen[r]++
		if len(s.Ledger)-i <= freshMarks || seen[r] <= needed || slices.ContainsFunc(m.Keys, func(key uint32) bool { return inWindow[key] }) {
			live = append(live, m)
		}
	}
	slices.Reverse(live)
	return live, len(s.Ledger)-len(live) >= spareMarks
}

// roleOf also returns how many of the latest marks in that role the rules need.
func (s Session) roleOf(m *ledger.Mark) (r role, needed int) {
	r = role{kind: m.Kind}
	current := m.Epoch == s.Context.Epoch
	switch {
	case m.Kind == ledger.Logged:
		return r, 0
	case m.Kind == ledger.Notice:
		r.digest = m.Digest
	case m.Kind == ledger.Mute:
		r.name = m.Name
	case m.Kind == ledger.Gate || pressure.RankNamed(m.Name) > 0:
		if current { // these start afresh with each epoch
			r.name, r.window = m.Name, m.Window
		}
	case m.Kind == ledger.Alert:
		r.name, r.strong, r.agent, r.person, r.window = m.Name, m.Strong, m.Agent, m.Person, m.Window
		if m.Name == UsageLimit || m.Name == Budget {
			r.digest = m.Digest
		}
		if m.Name == QualityDrop || isHeuristic(m.Name) {
			return r, max(dropCap, heuristicCap)
		}
	}
	return r, 1
}
