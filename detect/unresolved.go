package detect

import (
	"slices"
	"strings"

	"sessionhealth/internal/untrusted"
	"sessionhealth/transcript"
)

const (
	maxFaults = 5
	// checkLife is how many calls a failing check is remembered for with no new run.
	checkLife = 100
)

// A fault is a failure that nothing has mended since.
type fault struct {
	Input, Family uint32
	Seq, Line     int
	Text          string
	Edit, Check   bool
	Traits        transcript.Trait
}

// mendedBy reports whether a call that succeeded shows that the fault is gone.
func (f *fault) mendedBy(c *call, lastChange int) bool {
	if !f.Check || f.Input == c.Input {
		return f.Family == c.Family && f.Edit == c.edits()
	}
	sameKind := f.Traits&c.Traits&transcript.TraitCheck != 0 && (f.Traits|c.Traits)&transcript.TraitUmbrella != 0
	built := f.Traits&transcript.TraitCheck == transcript.TraitBuild && c.is(transcript.TraitTest)
	// A narrower run says nothing of the rest, unless something was changed for it.
	return (f.Family == c.Family || sameKind || built) && (lastChange > f.Seq || f.Traits&transcript.TraitChange != 0)
}

// noteOutcome keeps the list of faults, and reports whether the call mended a failing check.
func (m *memory) noteOutcome(c *call, tests []string, lastChange int) (mended bool) {
	m.Faults = slices.DeleteFunc(m.Faults, func(f fault) bool {
		passes := c.succeeded() && f.mendedBy(c, lastChange)
		mended = mended || passes && f.Check
		life := episodeGap
		if f.Check {
			life = checkLife
		}
		return passes || c.failed() && f.Family == c.Family || c.Seq-f.Seq > life
	})
	if !c.failed() || c.reads() { // a wrong guess at a path leaves nothing broken
		return mended
	}
	f := fault{Input: c.Input, Family: c.Family, Seq: c.Seq, Line: c.Line, Text: c.name() + " failed", Edit: c.edits(), Traits: c.Traits}
	f.Check = c.is(transcript.TraitCheck) || c.Failures > 0 && len(tests) > 0
	if f.Edit {
		f.Text = "An edit of " + c.file() + " failed and has not landed"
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
