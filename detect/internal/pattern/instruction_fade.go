package pattern

import (
	"fmt"
	"slices"

	"sessionhealth/detect/internal/track"
)

var instructionFade = Detector{
	Name:    "instruction-fade",
	Doc:     "The person had to give the same instruction again.",
	Rank:    30,
	Flags:   Listed | AboutPerson,
	Options: released("instruction_fade_count"),
	Find:    findInstructionFade,
}

func findInstructionFade(in *Input) (findings []Finding) {
	for i := range in.prompts {
		p := &in.prompts[i]
		if p.Head == 0 || countHead(in.prompts[:i], p.Head) > 0 || countHead(in.prompts, p.Head) < in.InstructionFadeCount {
			continue
		}
		group := slices.DeleteFunc(slices.Clone(in.prompts), func(other track.Prompt) bool { return other.Head != p.Head })
		// Prompts that only open alike may share a header, and ask for different things.
		latest := group[len(group)-1].Wording
		same := slices.DeleteFunc(slices.Clone(group), func(other track.Prompt) bool { return other.Wording != latest })
		f := in.ofPrompts(group, len(same) >= 3)
		f.Detail = fmt.Sprintf(`%d of the last %d prompts start with "%s"`, f.Count, len(in.prompts), p.Label)
		f.Recipe = "Save it as a fact with save_checkpoint. If it still fades, restate it in a fresh session."
		findings = append(findings, f)
	}
	return findings
}

func countHead(prompts []track.Prompt, head uint32) (n int) {
	for i := range prompts {
		if prompts[i].Head == head {
			n++
		}
	}
	return n
}
