package detect

import (
	"fmt"
	"slices"
	"strings"
)

var unresolvedComplaint = detector{
	name: "unresolved-complaint",
	doc:  "The person keeps reporting that it still fails after the agent said it was fixed.",
	rank: 5,
	find: findUnresolvedComplaint,
}

func findUnresolvedComplaint(sc *scene) (findings []Finding) {
	// maxApart lets a question or a request for a login code lie between two reports.
	const maxApart = 3
	var group []prompt
	report := func() {
		if len(group) >= sc.ComplaintCount {
			f := sc.ofPrompts(group, true)
			f.Detail = fmt.Sprintf("the user reported %d times that it fails after it was said to be fixed", f.Count)
			f.Recipe = "Reproduce the fault yourself before the next fix, and show it gone before calling it fixed."
			findings = append(findings, f)
		}
		group = nil
	}
	latest := 0
	for i, p := range sc.prompts {
		if i-latest > maxApart {
			report()
		}
		if p.Complaint {
			group, latest = append(group, p), i
		}
	}
	report()
	return findings
}

// complains reports whether the opening of a prompt says that something does not work.
func complains(typed []string, text string) bool {
	if len(typed) == 0 {
		typed = strings.SplitN(text, "\n", 2)[:1]
	}
	opening := sentences(typed[0][:min(len(typed[0]), 300)])
	return slices.ContainsFunc(opening[:min(len(opening), 2)], func(sentence string) bool {
		words := wordsOf(unquoted(sentence))
		if words.without(fillers...).starts("if", "when", "unless", "make sure", "check", "add", "does", "do", "is", "are", "what", "can", "should") {
			return false
		}
		if rest, still := words.after("still"); still {
			return rest.has("not", "no", "doesn't", "doesnt", "don't", "isn't", "can't", "won't", "nothing", "fail", "fails", "failing", "failed", "broken",
				"error", "errors", "wrong", "same", "seeing", "see", "getting", "get", "happens", "happening", "crashes", "crashing", "hangs", "there", "shows", "showing", "red")
		}
		return words.has("doesn't work", "doesnt work", "does not work", "didn't work", "did not work", "not working", "isn't working",
			"same error", "same problem", "same issue", "same result", "same thing", "didn't fix", "did not fix", "not fixed", "didn't help",
			"no change", "nothing changed", "no luck", "fails again", "failed again", "happened again", "broken again", "something wrong")
	})
}
