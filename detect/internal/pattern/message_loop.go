package pattern

import (
	"fmt"
	"math"
	"slices"

	"sessionhealth/detect/internal/track"
	"sessionhealth/internal/plumbing/bounded"
)

var messageLoop = Detector{
	Name:       "message-loop",
	Doc:        "The person's last four prompts are nearly the same length, as when one request is reworded.",
	Confidence: 0.7,
	Flags:      Loop | Nudges | AboutPerson,
	Find:       findMessageLoop,
}

func findMessageLoop(in *Input) []Finding {
	const n, shortest, spread, alike = 4, 50, 0.2, 0.35
	group := bounded.Last(in.prompts, n)
	if len(group) < n {
		return nil
	}
	mean, wording := 0.0, 0.0
	for i, p := range group {
		mean += float64(p.Length) / n
		if i > 0 {
			wording += track.Similarity(group[i-1].Words, p.Words) / (n - 1)
		}
	}
	for _, p := range group {
		if mean <= shortest || math.Abs(float64(p.Length)-mean) > spread*mean {
			return nil
		}
	}
	// Rounds of one chore, of pasted output or of a form are alike with nothing wrong.
	routine := slices.ContainsFunc(group, func(p track.Prompt) bool { return p.Head == 0 })
	form := !slices.ContainsFunc(group[1:], func(p track.Prompt) bool { return !p.FillsForm })
	f := in.ofPrompts(group, wording >= alike && !routine && !form)
	f.Detail = fmt.Sprintf("the last %d prompts are alike in length", n)
	if f.Strong() {
		f.Detail += " and wording"
	}
	f.Recipe = "If they ask for the same thing, restate the goal and change approach."
	return []Finding{f}
}
