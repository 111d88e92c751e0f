package detect

import (
	"cmp"
	"slices"

	"sessionhealth/config"
	"sessionhealth/transcript"
)

// episodeGap is how many calls with no recurrence end an episode.
const episodeGap = 10

// The two grades of evidence.
const (
	Strong = "strong"
	Weak   = "weak"
)

// Finding is what a detector saw.
type Finding struct {
	Pattern  string `json:"pattern"`
	Evidence string `json:"evidence"`
	Detail   string `json:"detail"`
	Recipe   string `json:"recipe"`
	Count    int    `json:"count"`
	// Line is the transcript line at which the rule was last met.
	Line       int     `json:"line"`
	Confidence float64 `json:"confidence,omitempty"`
	// Ended is set once the failing call has succeeded, or the pattern has stopped recurring.
	Ended bool `json:"ended"`

	// keys are the ids of its calls or prompts. Findings that share one are one episode.
	keys []uint32
	rank int
}

func (f *Finding) strong() bool { return f.Evidence == Strong }

// A detector is one pattern. To add one, write its file and list it in detectors.
type detector struct {
	name string
	doc  string
	// rank orders alerts: the higher goes first.
	rank int
	// confidence is set for a heuristic, whose alerts are capped.
	confidence float64
	find       func(*scene) []Finding
}

// The first six are those that enabled_patterns governs.
var detectors = []*detector{
	&repeatedToolCall, &editMismatch, &staleRead, &recoverySpiral, &instructionFade, &contextDrowning,
	&retryChurn, &messageLoop, &sameError, &unresolvedComplaint,
}

// Pattern describes something that can be turned off.
type Pattern struct {
	Name string `json:"name"`
	Doc  string `json:"description"`
}

// Patterns lists every pattern, and quality-drop, in the order that config.Load expects.
func Patterns() (list []Pattern) {
	for _, d := range detectors {
		list = append(list, Pattern{d.name, d.doc})
	}
	return append(list, Pattern{qualityDrop, "The quality score fell sharply, or below 60, between two prompts."})
}

// Findings returns what holds in the recent calls and prompts: strong before weak, going
// on before ended, and then the latest first.
func (s Session) Findings() []Finding {
	sc := &scene{
		Thresholds: &s.Settings.Thresholds, calls: last(s.State.Calls, s.Settings.PatternWindow), prompts: s.State.Prompts,
		now: s.State.Totals.Calls, epochStart: s.State.Seen.Since, window: s.window().tokens,
	}
	findings := []Finding{}
	for _, d := range detectors {
		if !s.enabled(d.name) {
			continue
		}
		for _, f := range d.find(sc) {
			f.Pattern, f.Confidence, f.rank = d.name, d.confidence, d.rank
			findings = append(findings, f)
		}
	}
	slices.SortStableFunc(findings, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(a.Evidence, b.Evidence), falseFirst(a.Ended, b.Ended), b.rank-a.rank, b.Line-a.Line)
	})
	return findings
}

func (s Session) enabled(pattern string) bool {
	_, off := s.Settings.Disabled[pattern]
	return !off
}

func falseFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case b:
		return -1
	}
	return 1
}

// A scene is what a detector looks at.
type scene struct {
	*config.Thresholds
	calls   []call
	prompts []prompt
	// now is the Seq of the latest call, and epochStart that of the last one before the epoch.
	now, epochStart int
	window          int
}

// epoch returns the calls whose results the agent can still see.
func (sc *scene) epoch() []call { return sc.after(sc.epochStart) }

func (sc *scene) after(seq int) []call { return last(sc.calls, max(sc.now-seq, 0)) }

// between returns the calls after a and before b.
func (sc *scene) between(a, b *call) []call { return sc.after(a.Seq)[:b.Seq-a.Seq-1] }

// ofCalls starts a finding about a group of calls, given in order.
func (sc *scene) ofCalls(group []*call, strong bool) Finding {
	latest := group[len(group)-1]
	f := Finding{Evidence: grade(strong), Count: len(group), Line: latest.Line}
	for _, c := range group {
		f.keys = append(f.keys, c.ID)
	}
	f.Ended = sc.now-latest.Seq >= episodeGap || latest.failed() && slices.ContainsFunc(sc.after(latest.Seq), latest.mendedBy)
	return f
}

// mendedBy reports whether a later call did what this one failed to do.
func (c *call) mendedBy(later call) bool {
	return later.succeeded() && later.Reply != c.Reply && later.Family == c.Family && later.edits() == c.edits() &&
		later.is(transcript.TraitPoll) == c.is(transcript.TraitPoll)
}

// ofPrompts starts a finding about a group of prompts. It ends when the person moves on.
func (sc *scene) ofPrompts(group []prompt, strong bool) Finding {
	latest := group[len(group)-1]
	f := Finding{Evidence: grade(strong), Count: len(group), Line: latest.Line}
	for _, p := range group {
		f.keys = append(f.keys, p.ID)
	}
	f.Ended = latest.ID != sc.prompts[len(sc.prompts)-1].ID || sc.now-latest.Calls >= episodeGap
	return f
}

func grade(strong bool) string {
	if strong {
		return Strong
	}
	return Weak
}
