package detect

import (
	"fmt"
	"slices"
)

var instructionFade = detector{
	name: "instruction-fade",
	doc:  "The person had to give the same instruction again.",
	rank: 3,
	find: findInstructionFade,
}

func findInstructionFade(sc *scene) (findings []Finding) {
	for i, p := range sc.prompts {
		same := func(other prompt) bool { return other.Head == p.Head }
		if p.Head == 0 || slices.IndexFunc(sc.prompts, same) < i {
			continue
		}
		group := slices.DeleteFunc(slices.Clone(sc.prompts), func(other prompt) bool { return !same(other) })
		if len(group) >= sc.InstructionFadeCount {
			f := sc.ofPrompts(group, len(group) >= 3)
			f.Detail = fmt.Sprintf(`%d of the last %d prompts start with "%s"`, f.Count, len(sc.prompts), p.Label)
			f.Recipe = "Save it as a fact with save_checkpoint. If it still fades, restate it in a fresh session."
			findings = append(findings, f)
		}
	}
	return findings
}
