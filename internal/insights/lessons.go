package insights

import (
	"fmt"
	"slices"
	"strings"

	"sessionhealth/internal/insights/digest"
	"sessionhealth/internal/plumbing/strs"
)

const kindLesson = "lesson"

// suggestLesson is suggestRule, except that a slip which comes with one of the person's slash commands
// is best put right in that command, whose steps may be its cause.
func (h *history) suggestLesson(g group, title, rule string, covers func(line string) bool) []Suggestion {
	if h.hasStopped(g) {
		return nil
	}
	found := h.suggestRule(kindLesson, g, title, rule, covers)
	name, sessions := g.commonest(commandOf)
	if len(found) == 0 || sessions < LeastSessions || 3*sessions < 2*g.sessions() || !isPlainName(name) {
		return found
	}
	s := g[slices.IndexFunc(g, func(s sighting) bool { return commandOf(s) == name })]
	files := slices.Concat(s.Host.CommandFiles(name, false), s.Host.CommandFiles(name, true))
	if h.isWritten(h.projectOf(s.member), files, rule, covers) {
		return nil
	}
	if found[0].Title += ","; sessions < g.sessions() {
		found[0].Title += " mostly"
	}
	found[0].Title += " during /" + name
	if len(files) > 0 {
		found[0].Apply = fmt.Sprintf("Add to the file of your /%s command, or else %s", name, strings.TrimPrefix(found[0].Apply, "Add "))
	}
	return found
}

func commandOf(s sighting) string { return s.note.During }

func fixOf(s sighting) string { return s.note.Fix }

// withoutNumbers is fixOf for commands that differ only in an id, such as a pull request's.
func withoutNumbers(s sighting) string {
	words := strings.Fields(s.note.Fix)
	for i, word := range words {
		if strs.IsNumber(word) {
			words[i] = "<number>"
		}
	}
	return strings.Join(words, " ")
}

func textOf(s sighting) string { return s.note.Text }

func missingPrograms(h *history) (found []Suggestion) {
	for _, g := range recurring(h.notes[digest.Missing], textOf) {
		command := g[0].note.Text
		// To say that a program is not installed is wrong if it has worked at all, as it may from another folder.
		fix, _ := g.commonest(fixOf)
		if h.works(command, g, fix == "") || h.isStale(fix, g) || fix == "" && strings.Contains(command, "/") {
			continue
		}
		if fix != "" {
			found = append(found, h.suggestLesson(g, fmt.Sprintf("`%s` is not found, and `%s` works", command, fix),
				fmt.Sprintf("`%s` is not found here. Use `%s` instead.", command, fix), mentions(fix))...)
		} else {
			found = append(found, h.suggestLesson(g, fmt.Sprintf("The agent keeps trying `%s`, which is not found", command),
				fmt.Sprintf("`%s` is not installed here. Do not try to run it.", command), mentions(command, "not"))...)
		}
	}
	return found
}

func misusedPrograms(h *history) (found []Suggestion) {
	for _, g := range recurring(h.notes[digest.Misused], func(s sighting) string { return s.note.Key + "\x00" + s.note.Text }) {
		command, word := g[0].note.Key, g[0].note.Text
		rule := fmt.Sprintf("`%s` does not take `%s` here.", command, word)
		// One session's command may be about that session's own files.
		fix, sessions := g.commonest(withoutNumbers)
		if sessions > 1 {
			rule += fmt.Sprintf(" This works: `%s`.", fix)
		}
		exists, _ := h.hasScript(h.projectOf(g.latest().member), command+" "+word)
		if command != "" && !exists && !h.works(command+" "+word, g, false) && !h.isStale(fix, g) {
			found = append(found, h.suggestLesson(g, fmt.Sprintf("The agent keeps giving `%s` to `%s`, which refuses it", word, command), rule, mentions(command, word, "not"))...)
		}
	}
	return found
}

func unquotedGlobs(h *history) (found []Suggestion) {
	for _, g := range recurring(h.notes[digest.Glob], byKey) {
		if !h.isCommon(g) {
			continue
		}
		found = append(found, h.suggestLesson(g, `Commands keep failing with zsh's "no matches found"`,
			"The shell is zsh. Quote any argument with `*`, `?` or `[` that is meant for the program, such as a URL or `--include=*.go`.", mentions("zsh", "quote"))...)
	}
	return found
}

// strayShells finds the commands that fail because an earlier one left the shell in a subfolder.
func strayShells(h *history) (found []Suggestion) {
	sure := group(h.notes[digest.WrongFolder]).where(func(s sighting) bool { return s.note.Fix != "" })
	for _, g := range recurring(sure, byKey) {
		if !h.isCommon(g) {
			continue
		}
		command, _ := g.commonest(textOf)
		found = append(found, h.suggestLesson(g, fmt.Sprintf("Commands such as `%s` fail because the shell was left in a subfolder", command),
			"Run each step that needs a `cd` to a subfolder in a subshell, as in `(cd DIR && COMMAND)`. Otherwise the shell stays there, and later paths are not found.",
			mentions("cd", "subshell"))...)
	}
	return found
}

// failedCommands cannot know why a command failed, so it asks that every session found the same way out.
func failedCommands(h *history) (found []Suggestion) {
	for _, g := range recurring(h.notes[digest.Failed], byKey) {
		command := g[0].note.Text
		if fix, sessions := g.commonest(fixOf); sessions >= LeastSessions-1 && fix != command && !h.isStale(fix, g) {
			found = append(found, h.suggestLesson(g, fmt.Sprintf("`%s` keeps failing in the same way, and `%s` works", command, fix),
				fmt.Sprintf("`%s` fails here. Use `%s` instead.", command, fix), mentions(fix))...)
		}
	}
	return found
}
