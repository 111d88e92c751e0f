package insights

import (
	"slices"
	"strings"

	"sessionhealth/internal/host"
	"sessionhealth/internal/wording"
)

// suggestRule makes a suggestion whose change is a line for the instructions of each host that needs
// it. It makes none if they all have the line already, or one that covers says does the same.
func (h *history) suggestRule(kind string, g group, title, rule string, covers func(line string) bool) []Suggestion {
	type hostIn struct {
		project string
		host    host.Advisor
	}
	var files []string
	everywhere, seen := h.spansProjects(g), map[hostIn]bool{}
	for _, s := range g {
		own := hostIn{h.projectOf(s.member), s.Host}
		if seen[own] {
			continue
		}
		seen[own] = true
		loaded := h.Instructions(own.project, slices.Concat(s.Host.LoadedInstructions(false), s.Host.LoadedInstructions(true)))
		if !h.isWritten(own.project, loaded, rule, covers) {
			files = append(files, s.Host.InstructionsFile(everywhere))
		}
	}
	if len(files) == 0 {
		return nil
	}
	slices.Sort(files)
	return []Suggestion{h.suggest(kind, g, title, "Add to "+strings.Join(slices.Compact(files), " and "), "- "+rule)}
}

// isWritten reports whether one of some files has a rule, or a line that covers says does the same.
func (h *history) isWritten(project string, files []string, rule string, covers func(line string) bool) bool {
	return slices.ContainsFunc(files, func(file string) bool {
		lines := strings.Split(h.ReadFile(project, file), "\n")
		return slices.ContainsFunc(lines, func(line string) bool { return strings.Contains(line, rule) || covers(line) })
	})
}

// mentions returns a test for a line that has all of some texts, as whole words.
func mentions(texts ...string) func(line string) bool {
	return func(line string) bool {
		words := wording.WordsOf(line)
		return !slices.ContainsFunc(texts, func(text string) bool { return !words.Has(strings.TrimSpace(string(wording.WordsOf(text)))) })
	}
}

// restates returns a test for a line that gives a direction in other words.
func restates(direction wording.Direction) func(line string) bool {
	return func(line string) bool {
		return slices.ContainsFunc(wording.Sentences(wording.Plain(line)), func(sentence string) bool {
			written := wording.ReadDirection(sentence)
			return direction.Repeats(written) || slices.ContainsFunc(direction.Methods, func(method string) bool { return slices.Contains(written.Methods, method) })
		})
	}
}
