package detect

import "fmt"

var recoverySpiral = detector{
	name: "recovery-spiral",
	doc:  "Files that were already read, and have not changed, were read again one after another.",
	rank: 4,
	find: findRecoverySpiral,
}

func findRecoverySpiral(sc *scene) (findings []Finding) {
	rereads := pick(sc.epoch(), func(c *call) bool { return c.Reread })
	for _, group := range chain(rereads, func(before, c *call) bool { return c.Seq == before.Seq+1 }) {
		if len(group) >= sc.RecoverySpiralCount {
			f := sc.ofCalls(group, true)
			f.Detail = fmt.Sprintf("%d reads in a row returned content that was already read, the last of %s", f.Count, group[len(group)-1].file())
			f.Recipe = "Call reground to get the goal and the decisions back. If that is not enough, the user can /clear and resume from a checkpoint."
			findings = append(findings, f)
		}
	}
	return findings
}
