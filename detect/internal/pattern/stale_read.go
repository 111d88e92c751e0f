package pattern

import (
	"fmt"
	"slices"

	"sessionhealth/detect/internal/track"
	"sessionhealth/internal/event"
)

var staleRead = Detector{
	Name:    "stale-read",
	Doc:     "A file was edited from an old view of it.",
	Rank:    90,
	Flags:   Listed | Nudges | SelfHelp,
	Options: released("stale_read_max_turns"),
	Find:    findStaleRead,
}

func findStaleRead(in *Input) (findings []Finding) {
	stale := track.Pick(in.sinceCompaction(), func(c *track.Call) bool {
		return (c.Succeeded() || c.Failed()) && (c.Unseen > in.StaleReadCalls || c.Changed != 0)
	})
	for _, group := range chain(stale, func(before, c *track.Call) bool { return before.Family == c.Family && !before.Failed() && !c.Failed() }) {
		c := group[len(group)-1]
		// The host's own error puts one miss right, unless the agent tries again without looking.
		missed := c.Outcome == event.OutcomeMismatch
		f := in.ofCalls(group, missed && (c.Changed != 0 || in.missesAgain(c)))
		f.Ended = f.Ended || slices.ContainsFunc(in.after(c.Seq), func(later track.Call) bool {
			return later.Action == event.ActionRead && later.Family == c.Family && later.Succeeded()
		})
		switch c.Changed {
		case track.Overwritten:
			f.Detail = c.File() + " was edited after it was overwritten, with no read between"
		case track.ChangedElsewhere:
			f.Detail = c.File() + " was edited after something else changed it"
		default:
			f.Detail = fmt.Sprintf("%s was edited %d calls after it was last seen", c.File(), c.Unseen)
		}
		if missed {
			f.Detail += ", and the edit missed its text"
		}
		f.Recipe = fmt.Sprintf("Re-read %s before editing it again.", c.File())
		findings = append(findings, f)
	}
	return findings
}

// missesAgain reports whether the agent's next call was another edit of that file which missed.
func (in *Input) missesAgain(c *track.Call) bool {
	later := in.after(c.Seq)
	return len(later) > 0 && later[0].Family == c.Family && later[0].Reply != c.Reply && later[0].Outcome == event.OutcomeMismatch
}
