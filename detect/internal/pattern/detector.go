package pattern

import (
	"slices"

	"sessionhealth/config"
)

// Detector is one pattern. The listing, the settings, the counts and the alert policy all follow
// from this value.
type Detector struct {
	Name string
	Doc  string
	// Rank orders alerts: the higher goes first.
	Rank int
	// Confidence is set for a heuristic, whose alerts are capped.
	Confidence float64
	Flags      Flags
	// Options are the numbers that a person can set under "thresholds".
	Options []config.Option
	// Memory makes the detector's own saved state, if the history is not enough for it.
	Memory func() Memory
	Find   func(*Input) []Finding
}

// Flags say how the rest of the program treats a pattern.
type Flags uint16

// The flags.
const (
	// Loop is a pattern in which the work goes round in circles. `stats` counts its episodes.
	Loop Flags = 1 << iota
	// Listed is one that the setting enabled_patterns turns off by leaving it out.
	Listed
	// Nudges is one whose weak findings are told to the agent too.
	Nudges
	// Housekeeping is one about the use of the context, not about trouble. The person is not told.
	Housekeeping
	// Insistent is one that the agent hears again at each prompt that raises its count, not only when it doubles.
	Insistent
	// Timely is one that answers what has just been said, so it goes before even a context level.
	Timely
	// AboutPerson is one that tells of what the person said or did, which is no news to them.
	AboutPerson
	// SelfHelp is one that the agent can get out of, so the person hears only if it is told and goes on.
	SelfHelp
)

// All lists the detectors. The Listed ones come first, as config.Load expects of its argument.
var All = []*Detector{
	&repeatedToolCall,
	&editMismatch,
	&staleRead,
	&recoverySpiral,
	&instructionFade,
	&contextDrowning,
	&retryChurn,
	&messageLoop,
	&sameError,
	&unresolvedComplaint,
	&unbackedClaim,
	&repeatedCorrection,
	&callCycle,
	&editChurn,
	&repeatedReply,
	&replyChant,
	&repeatedDenial,
	&compactionThrash,
	&pollStorm,
	&weakenedCheck,
	&secondOpinion, // last, as it looks at what the others have found
}

// Named returns the detector of that name, or one with nothing set.
func Named(name string) *Detector {
	if i := slices.IndexFunc(All, func(d *Detector) bool { return d.Name == name }); i >= 0 {
		return All[i]
	}
	return &Detector{}
}

// Is reports whether the detector has a flag.
func (d *Detector) Is(flag Flags) bool { return d.Flags&flag != 0 }

// released names options that are fields of config.Thresholds, where their defaults and bounds
// must stay for the programs that use that package alone.
func released(keys ...string) (options []config.Option) {
	for _, key := range keys {
		options = append(options, config.Option{Key: key})
	}
	return options
}
