package pattern

import (
	"slices"

	"github.com/dustin/go-humanize/english"

	"sessionhealth/detect/internal/track"
)

// chain sorts calls into groups: each joins the latest group whose last call it follows on from.
func chain(calls []*track.Call, follows func(before, c *track.Call) bool) (groups [][]*track.Call) {
next:
	for at, c := range calls {
		for i, group := range slices.Backward(groups) {
			if follows(group[len(group)-1], c) {
				groups[i] = append(group, c)
				continue next
			}
		}
		groups = append(groups, calls[at:at+1:at+1])
	}
	return groups
}

// oncePerReply keeps the last call of each reply: calls made together are one attempt.
func oncePerReply(group []*track.Call) (attempts []*track.Call) {
	if len(group) == 1 {
		return group
	}
	for i, c := range group {
		if i+1 == len(group) || group[i+1].Reply != c.Reply {
			attempts = append(attempts, c)
		}
	}
	return attempts
}

// dense reports whether some n of the calls lie within a span of that many calls.
func dense(group []*track.Call, n, span int) bool {
	for i := n - 1; i < len(group); i++ {
		if group[i].Seq-group[i-n+1].Seq < span {
			return true
		}
	}
	return false
}

func changesFiles(c track.Call) bool { return c.ChangedFiles() }

// count writes a number with its noun.
func count(n int, noun string) string { return english.Plural(n, noun, "") }
