package pattern

import (
	"fmt"
	"slices"

	"sessionhealth/config"
	"sessionhealth/detect/internal/track"
)

var editChurn = Detector{
	Name:    "edit-churn",
	Doc:     "One edit was made and undone, or applied again and again.",
	Rank:    87,
	Flags:   Loop | SelfHelp,
	Options: []config.Option{editRepeats},
	Find:    findEditChurn,
}

var editRepeats = config.Option{Key: "edit_churn_count", Default: 3, Low: 2, High: 20, Unit: "edits"}

func findEditChurn(in *Input) (findings []Finding) {
	edits := track.Pick(in.calls, func(c *track.Call) bool { return c.Edit != 0 && c.Succeeded() && !c.PlanFile })
	for _, group := range chain(edits, func(before, c *track.Call) bool {
		// An edit that is undone after a prompt was most likely asked to be.
		undone := before.Undo == c.Edit && before.Turn == c.Turn
		again := before.Edit == c.Edit || before.Removed == c.Removed && c.Removed != 0
		// The agent knows why it must make again what it has itself removed.
		return before.Family == c.Family && (undone || again && !slices.ContainsFunc(in.between(before, c), func(c track.Call) bool { return c.Discards }))
	}) {
		if group = oncePerReply(group); len(group) < 2 {
			continue
		}
		undone := len(slices.DeleteFunc(slices.Clone(group), func(c *track.Call) bool { return c.Edit != group[0].Undo }))
		// Taking a fix out and putting it back is how a test is shown to catch the fault.
		f, c := in.ofCalls(group, len(group)-min(undone, 1) >= in.Option(editRepeats)), group[0]
		f.Detail = fmt.Sprintf("the same place in %s was edited %d times, and each time its old text was back", c.File(), f.Count)
		f.Recipe = "Something takes it out again. Find out what, such as a formatter, a hook or another session, before you apply it once more."
		if undone > 0 {
			f.Detail = fmt.Sprintf("an edit of %s was made and undone, %s in all", c.File(), count(f.Count, "change"))
			f.Recipe = "Neither version settles it. Say what each one breaks, and look for a third before the next edit."
		}
		findings = append(findings, f)
	}
	return findings
}
