package pattern

import (
	"cmp"
	"fmt"
	"slices"

	"sessionhealth/config"
	"sessionhealth/detect/internal/evidence"
	"sessionhealth/detect/internal/ledger"
	"sessionhealth/detect/internal/track"
	"sessionhealth/internal/plumbing/bounded"
)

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

	// Also names the other patterns that the same calls or prompts show.
	Also []string `json:"also,omitempty"`

	// Kind is the kind of trouble that a second opinion names.
	Kind string `json:"kind,omitempty"`

	// Yields is set if a rule states as a fact what this finding only thinks. The rule then goes first.
	Yields bool `json:"-"`
	// PersonKnows is set if the person has just said as much themselves.
	PersonKnows bool `json:"-"`
	// Reported is set if the agent has ended a turn by telling the person of it.
	Reported bool `json:"-"`
	// InMidTurn is set for a slip that the agent may still put right before its turn ends.
	InMidTurn bool `json:"-"`
	// Keys are the ids of its calls or prompts. Findings that share one are one episode.
	Keys []uint32 `json:"-"`
}

// Strong reports whether the evidence is strong.
func (f *Finding) Strong() bool { return f.Evidence == Strong }

// Find returns what holds in the recent calls and prompts: strong before weak, going on before
// ended, and then by rank, the latest first. window is the size of the context window.
func Find(h *track.History, record *evidence.Record, memories Memories, settings *config.Settings, window int) []Finding {
	in := &Input{
		Settings: settings, calls: bounded.Last(h.Calls, settings.PatternWindow), prompts: h.Prompts,
		now: h.Totals.Calls, compactedAt: h.Seen.Since, window: window, totals: h.Totals, evidence: record,
	}
	findings := []Finding{}
	for i, d := range All {
		if _, off := in.Disabled[d.Name]; off {
			continue
		}
		in.memory = memories[i]
		for _, f := range d.Find(in) {
			f.Pattern, f.Confidence = d.Name, d.Confidence
			if findings = append(findings, f); f.Trouble() {
				in.found = append(in.found, trouble{f, d.Is(Loop)})
			}
		}
	}
	slices.SortStableFunc(findings, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(a.Evidence, b.Evidence), falseFirst(a.Ended, b.Ended), ByRank(a, b), b.Line-a.Line)
	})
	return findings
}

// Distinct folds the findings about one loop into the first of them. It takes a list in the order
// of Find. A weak finding gathers calls from all over the window, so it takes in no other.
func Distinct(findings []Finding) []Finding {
	distinct := []Finding{}
	for _, f := range findings {
		i := slices.IndexFunc(distinct, func(first Finding) bool {
			return first.Trouble() && !Named(f.Pattern).Is(Housekeeping) && ledger.Overlap(first.Keys, f.Keys)
		})
		if i < 0 {
			distinct = append(distinct, f)
		} else if first := &distinct[i]; f.Pattern != first.Pattern && !slices.Contains(first.Also, f.Pattern) {
			first.Also = append(first.Also, f.Pattern)
		}
	}
	return distinct
}

// Trouble reports whether the finding is strong, and about the work rather than the context.
func (f *Finding) Trouble() bool { return f.Strong() && !Named(f.Pattern).Is(Housekeeping) }

// ByRank orders findings by the ranks of their detectors, the highest first.
func ByRank(a, b Finding) int {
	return cmp.Or(falseFirst(a.Yields, b.Yields), Named(b.Pattern).Rank-Named(a.Pattern).Rank)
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

// Active names the patterns whose episodes are going on.
func Active(findings []Finding) (strong, weak []string) {
	for _, f := range findings { // the strong come first
		switch {
		case f.Ended || slices.Contains(strong, f.Pattern):
		case f.Strong():
			strong = append(strong, f.Pattern)
		case !slices.Contains(weak, f.Pattern):
			weak = append(weak, f.Pattern)
		}
	}
	return strong, weak
}

// Advise names the next step for a list that Find returned.
func Advise(findings []Finding) string {
	i := slices.IndexFunc(findings, func(f Finding) bool { return !f.Ended })
	switch {
	case len(findings) == 0:
		return "No pattern holds in the recent calls. Keep working."
	case i < 0:
		return "These episodes have ended. Keep working."
	case !findings[i].Strong():
		return fmt.Sprintf("Only weak signs are going on. Keep working. For %s: %s", findings[i].Pattern, findings[i].Recipe)
	}
	return findings[i].Recipe
}
