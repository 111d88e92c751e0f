package alert

import (
	"slices"

	"sessionhealth/detect/internal/ledger"
	"sessionhealth/detect/internal/pattern"
	"sessionhealth/detect/internal/pressure"
)

// Names lists every name under which an alert can be raised.
func Names() (names []string) {
	for _, d := range pattern.All {
		names = append(names, d.Name)
	}
	for _, s := range Switches {
		names = append(names, s.Name)
	}
	return append(append(names, pressure.StageNames()...), contextResume)
}

// dropMuted takes the findings of muted patterns out of the decision, and those that would tell of
// the same loop under another name. They leave no mark, so one that still holds is told if the
// person lifts the mute.
func (d *decider) dropMuted() {
	var loops []uint32
	d.findings = slices.DeleteFunc(slices.Clone(d.findings), func(f pattern.Finding) bool {
		muted := d.Ledger.Muted(f.Pattern)
		if muted && f.Trouble() {
			loops = append(loops, f.Keys...)
		}
		muted = muted || ledger.Overlap(loops, f.Keys) && !pattern.Named(f.Pattern).Is(pattern.Timely)
		if muted && d.run.Explain {
			d.Reasons = append(d.Reasons, Reason{f.Pattern, f.Evidence, f.Line, f.Count, whySilenced, whySilenced})
		}
		return muted
	})
}
