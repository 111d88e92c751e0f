package shell

import (
	"slices"
	"strings"

	"sessionhealth/internal/plumbing/strs"
)

// A BranchChange is a step of a command that makes or removes a branch or a worktree.
type BranchChange struct {
	// Name is the branch, or the worktree's folder. Command is the step's words. Neither is safe to quote.
	Name, Command     string
	Removed, Worktree bool
}

// BranchChanges returns such steps of a command, in order.
func BranchChanges(command string) (changes []BranchChange) {
	// A repository that the command makes for an experiment is not the project's.
	if !strings.Contains(command, "git ") || strs.ContainsAny(command, "git init", "mktemp", "cd /tmp") {
		return nil
	}
	for _, s := range parseSteps(command) {
		if s.program != "git" || len(s.args) < 3 {
			continue
		}
		add := func(name string, removed bool) {
			if !strings.HasPrefix(name, "-") && !strings.Contains(name, "$") {
				changes = append(changes, BranchChange{name, "git " + strings.Join(s.args, " "), removed, s.args[0] == "worktree"})
			}
		}
		switch rest := s.args[2:]; s.args[0] + " " + s.args[1] {
		case "checkout -b", "checkout -B", "switch -c", "switch -C":
			add(rest[0], false)
		case "worktree add":
			if i := slices.Index(rest, "-b"); i >= 0 && len(rest) > 2 {
				rest = slices.Concat(rest[:i], rest[min(i+2, len(rest)):])
			}
			add(rest[0], false)
		case "branch -d", "branch -D", "worktree remove":
			for _, name := range rest {
				add(name, true)
			}
		}
	}
	return changes
}
