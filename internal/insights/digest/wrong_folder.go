package digest

import (
	"slices"
	"strings"

	"sessionhealth/internal/event"
	"sessionhealth/internal/plumbing/strs"
	"sessionhealth/internal/shell"
)

// wrongFolder recognises a command that did not find one of its relative paths while the shell was below
// the session's folder. If the path starts with the very folder that the shell is in, that is why.
func wrongFolder(steps []shell.Invocation, output string, below uint64) (Note, shell.Invocation) {
	for line := range strings.Lines(output) {
		if !strs.ContainsAny(strings.ToLower(line), "no such file or directory", "did not match any file") {
			continue
		}
		named := wordsIn(strings.ReplaceAll(line, ":", " "))
		for _, step := range steps {
			args := step.Words[len(launch(step, step.Program)):]
			i := slices.IndexFunc(args, func(arg string) bool {
				return !strs.HasAnyPrefix(arg, "/", "~", "..") && (strings.Contains(arg, "/") || step.Program == "cd") && slices.Contains(named, arg)
			})
			if i < 0 {
				continue
			}
			n := Note{Kind: WrongFolder, Text: head(step)}
			if topFolder(args[i]) == below {
				n.Fix = "cd"
			}
			return n, step
		}
	}
	return Note{}, shell.Invocation{}
}

// topFolder identifies the first name of a relative path.
func topFolder(relative string) uint64 {
	name, _, _ := strings.Cut(strings.TrimPrefix(relative, "./"), "/")
	return event.Hash(name)
}
