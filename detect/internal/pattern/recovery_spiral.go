package pattern

import (
	"fmt"

	"sessionhealth/detect/internal/track"
)

var recoverySpiral = Detector{
	Name:    "recovery-spiral",
	Doc:     "Files that were already read, and have not changed, were read again one after another.",
	Rank:    40,
	Flags:   Loop | Listed | SelfHelp,
	Options: released("recovery_spiral_count"),
	Find:    findRecoverySpiral,
}

func findRecoverySpiral(in *Input) (findings []Finding) {
	rereads := track.Pick(in.sinceCompaction(), func(c *track.Call) bool { return c.Reread })
	for _, group := range chain(rereads, func(before, c *track.Call) bool { return c.Seq == before.Seq+1 }) {
		if len(group) >= in.RecoverySpiralCount {
			f := in.ofCalls(group, true)
			f.Detail = fmt.Sprintf("%d reads in a row returned content that was already read, the last of %s", f.Count, group[len(group)-1].File())
			f.Recipe = "Call reground to get the goal and the decisions back. If that is not enough, the user can /clear and resume from a checkpoint."
			findings = append(findings, f)
		}
	}
	return findings
}
