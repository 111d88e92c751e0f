package pattern

import (
	"fmt"
	"slices"

	"sessionhealth/detect/internal/track"
)

var unresolvedComplaint = Detector{
	Name:    "unresolved-complaint",
	Doc:     "The person reports that it fails after the agent said it was fixed.",
	Rank:    94,
	Flags:   Loop | Timely | AboutPerson,
	Options: released("unresolved_complaint_count"),
	Find:    findUnresolvedComplaint,
}

// maxApart is how many prompts two reports of one fault may lie apart, as questions come between them.
const maxApart = 3

func findUnresolvedComplaint(in *Input) (findings []Finding) {
	var group []track.Prompt
	latest := 0
	for i, p := range in.prompts {
		if i-latest > maxApart {
			findings, group = append(findings, in.complaint(group)...), nil
		}
		if p.Complaint {
			group, latest = append(group, p), i
		}
	}
	return append(findings, in.complaint(group)...)
}

func (in *Input) complaint(group []track.Prompt) []Finding {
	if len(group) < in.ComplaintCount {
		return nil
	}
	f := in.ofPrompts(group, true)
	f.Detail = fmt.Sprintf("the user reported %s that it fails after it was said to be fixed", count(f.Count, "time"))
	f.Recipe = reproduce(group)
	return []Finding{f}
}

// reproduce is the recipe for a fault that the person reports. It names their own command if they
// have shown one, but does not have the agent run one that changes or publishes something.
func reproduce(reports []track.Prompt) string {
	for _, p := range slices.Backward(reports) {
		switch {
		case p.Paste.Command == "":
		case p.Paste.Risky:
			return fmt.Sprintf("The user runs `%s`. Reproduce the fault in a safe copy before the next edit, and show it gone before calling it fixed.", p.Paste.Command)
		default:
			return fmt.Sprintf("Run the user's own command, `%s`, and reproduce the fault before the next edit. Show it gone before calling it fixed.", p.Paste.Command)
		}
	}
	return "Reproduce the fault yourself, the way the user sees it, before the next edit. Show it gone before calling it fixed."
}
