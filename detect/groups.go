package detect

import "slices"

// pick returns the calls for which keep is true.
func pick(calls []call, keep func(*call) bool) (picked []*call) {
	for i := range calls {
		if keep(&calls[i]) {
			picked = append(picked, &calls[i])
		}
	}
	return picked
}

// chain sorts calls into groups: each joins the latest group whose last call it follows on from.
func chain(calls []*call, follows func(before, c *call) bool) (groups [][]*call) {
next:
	for _, c := range calls {
		for i, group := range slices.Backward(groups) {
			if follows(group[len(group)-1], c) {
				groups[i] = append(group, c)
				continue next
			}
		}
		groups = append(groups, []*call{c})
	}
	return groups
}

// oncePerReply keeps the last call of each reply: calls made together are one attempt.
func oncePerReply(group []*call) (attempts []*call) {
	for i, c := range group {
		if i+1 == len(group) || group[i+1].Reply != c.Reply {
			attempts = append(attempts, c)
		}
	}
	return attempts
}

// dense reports whether some n of the calls lie within a span of that many calls.
func dense(group []*call, n, span int) bool {
	for i := n - 1; i < len(group); i++ {
		if group[i].Seq-group[i-n+1].Seq < span {
			return true
		}
	}
	return false
}

func changesFiles(c call) bool { return c.changedFiles() }
