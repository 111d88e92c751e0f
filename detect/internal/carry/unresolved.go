package carry

import (
	"slices"
	"strings"

	"sessionhealth/detect/internal/track"
	"sessionhealth/internal/event"
	"sessionhealth/internal/untrusted"
)

const (
	maxFaults = 5
	// checkLife is how many calls a failing check is remembered for with no new run.
	checkLife = 100
)

// fault is a failure that nothing has fixed since.
type fault struct {
	Input, Family uint32
	Seq, Line     int
	Text          string
	Edit, Check   bool
	Traits        event.Trait
	// Named is set if the output named or counted what failed, and Filtered if the run picked tests.
	Named, Filtered bool
	Signature       uint32
	Label           string
}

// fixedBy reports whether a call that succeeded shows that the fault is gone.
func (f *fault) fixedBy(c *track.Call, lastChange int) bool {
	if !f.Check || f.Input == c.Input {
		return f.Family == c.Family && f.Edit == c.Edits()
	}
	if f.Family == c.Family && f.isRunAgainBy(c) {
		return true
	}
	sameKind := f.Traits&c.Traits&event.TraitCheck != 0 && (f.Traits|c.Traits)&event.TraitUmbrella != 0
	built := f.Traits&event.TraitCheck == event.TraitBuild && c.Is(event.TraitTest)
	// A narrower run says nothing of the rest, unless something was changed for it.
	return (f.Family == c.Family || sameKind || built) && (lastChange > f.Seq || f.Traits&event.TraitChange != 0)
}

// isRunAgainBy reports whether a check of the same kind ran all that the failed one did, so that the
// fault lay in how it was run. If something failed by name, the command may only have gained a
// variable, a folder or a flag.
func (f *fault) isRunAgainBy(c *track.Call) bool {
	if c.Check == nil || c.Check.Filtered && !f.Filtered {
		return false
	}
	words := strings.Fields(c.Label)
	lacksWord := slices.ContainsFunc(strings.Fields(f.Label), func(word string) bool { return !slices.Contains(words, word) })
	return !f.Named || !lacksWord && (c.Signature == f.Signature || strings.HasSuffix(c.Label, f.Label))
}

// noteOutcome keeps the list of faults, and reports whether the call fixed a failing check.
func (m *memory) noteOutcome(c *track.Call, tests []string, lastChange int) (fixed bool) {
	m.Faults = slices.DeleteFunc(m.Faults, func(f fault) bool {
		passes := c.Succeeded() && f.fixedBy(c, lastChange)
		fixed = fixed || passes && f.Check
		life := track.EpisodeGap
		if f.Check {
			life = checkLife
		}
		return passes || c.Failed() && f.Family == c.Family || c.Seq-f.Seq > life
	})
	if !c.Failed() || c.Reads() { // a wrong guess at a path leaves nothing broken
		return fixed
	}
	f := fault{Input: c.Input, Family: c.Family, Seq: c.Seq, Line: c.Line, Text: c.Name() + " failed", Edit: c.Edits(), Traits: c.Traits}
	f.Check = c.Is(event.TraitCheck) || c.Failures > 0 && len(tests) > 0
	f.Named, f.Filtered, f.Signature, f.Label = len(tests) > 0 || c.Failures > 0, c.Check != nil && c.Check.Filtered, c.Signature, c.Label
	if f.Edit {
		f.Text = "An edit of " + c.File() + " failed and has not landed"
	} else if len(tests) > 0 {
		f.Text += ": " + untrusted.Line(strings.Join(tests, ", "), 160)
	}
	if len(m.Faults) == maxFaults { // a failing check is the last thing to forget
		oldest := max(slices.IndexFunc(m.Faults, func(f fault) bool { return !f.Check }), 0)
		m.Faults = slices.Delete(m.Faults, oldest, oldest+1)
	}
	m.Faults = append(m.Faults, f)
	return false
}
