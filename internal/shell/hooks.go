package shell

import (
	"path"
	"slices"
	"strings"

	"sessionhealth/internal/plumbing/strs"
)

// turnsHooksOff reports whether an assignment has a manager of git's hooks leave some out.
func turnsHooksOff(assignment string) bool {
	name, value, _ := strings.Cut(assignment, "=")
	switch name {
	case "HUSKY", "LEFTHOOK":
		return value == "0" || value == "false"
	case "HUSKY_SKIP_HOOKS", "SKIP", "LEFTHOOK_EXCLUDE":
		return value != ""
	}
	return false
}

// HookIsOff reports whether CommitHook or PushHook is surely out of action after a command. off
// says whether it was before.
func HookIsOff(command, hook string, off bool) bool { return hookIsOff(parseSteps(command), hook, off) }

func hookIsOff(steps []step, hook string, off bool) bool {
	for _, s := range steps {
		// Any step that does more than look around or hand the work in may have put the hook back.
		harmless := neutralPrograms.has(s.program) || s.searches() || s.program == "git" && wordSet(" add commit push ").has(s.verb)
		off = s.removesHook(hook) || off && harmless && s.target == ""
	}
	return off
}

func (s step) removesHook(hook string) bool {
	names := wordSet(" pre-commit commit-msg ")
	if hook == PushHook {
		names = " pre-push "
	}
	isHook := func(file string) bool {
		if file = path.Clean(file); names.has(path.Base(file)) {
			file = path.Dir(file)
		}
		return wordSet(" .husky .githooks ").has(path.Base(file)) || strings.HasSuffix(file, ".git/hooks")
	}
	switch {
	case s.program == "rm", s.program == "git" && s.verb == "rm" && !slices.Contains(s.args, "--cached"),
		s.program == "chmod" && slices.ContainsFunc(s.args, wordSet(" -x a-x u-x 644 ").has):
		return slices.ContainsFunc(s.operands, isHook)
	case s.program == "mv":
		return len(s.operands) == 2 && isHook(s.operands[0]) && !isHook(s.operands[1])
	case s.program == "git": // any other folder may hold hooks of its own
		return len(s.operands) == 3 && s.verb == "config" && strings.EqualFold(s.operands[1], "core.hooksPath") && strs.HasAnyPrefix(s.operands[2], "/dev/null", "NUL")
	}
	return s.verb == "uninstall" && wordSet(" pre-commit lefthook husky ").has(s.program)
}
