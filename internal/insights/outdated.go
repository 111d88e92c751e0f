package insights

import (
	"encoding/json"
	"path"
	"slices"
	"sort"
	"strings"

	"sessionhealth/internal/insights/digest"
	"sessionhealth/internal/plumbing/strs"
)

// This file tells what no longer holds from what still does.

// hasStopped reports whether a thing is over: since it was last seen there have been so many
// sessions that, at its earlier rate, it would have been seen in several more, or a month of them.
func (h *history) hasStopped(g group) bool {
	const leastQuiet, month = 10, 30 * 24 * 60 * 60
	last, projects := g.latest().at, map[string]bool{}
	for _, s := range g {
		projects[h.projectOf(s.member)] = true
	}
	var before, since int
	var quiet int64
	for project := range projects {
		starts := h.starts[project]
		n := startedBy(starts, last)
		if before, since = before+n, since+len(starts)-n; n < len(starts) {
			quiet = max(quiet, starts[len(starts)-1]-last)
		}
	}
	return since >= leastQuiet && (since*g.sessions() >= LeastSessions*before || quiet > month)
}

// startedBy counts the sessions that had started by a time. starts is sorted.
func startedBy(starts []int64, at int64) int {
	return sort.Search(len(starts), func(i int) bool { return starts[i] > at })
}

// runByAnother comes before a program's name to ask lastRun about package managers that ran it.
const runByAnother = "… "

func lastWord(words string) string { return words[strings.LastIndexByte(words, ' ')+1:] }

// lastRun returns when the latest session of a project in which a command worked was last active, or 0.
func (h *history) lastRun(project, command string) int64 {
	if h.ran == nil {
		h.ran = map[[2]string]int64{}
		for _, m := range h.members {
			for _, words := range m.Ran {
				for end := len(words); end > 0; end = strings.LastIndexByte(words[:end], ' ') {
					h.ran[[2]string{h.projectOf(m), words[:end]}] = lastActive(m.Digest) // the members are in that order
				}
				// A program that a package manager has run is installed, if not on the PATH.
				if runner, _, _ := strings.Cut(words, " "); slices.Contains([]string{"npx", "bunx", "uvx"}, runner) || strs.ContainsAny(words, " exec ", " run ") {
					h.ran[[2]string{h.projectOf(m), runByAnother + lastWord(words)}] = lastActive(m.Digest)
				}
			}
		}
	}
	return h.ran[[2]string{project, command}]
}

// works reports whether a command that kept failing has worked, in any folder, since it was last seen
// to fail. With anyTime it is enough that it worked since it first failed.
func (h *history) works(command string, g group, anyTime bool) bool {
	if anyTime {
		return slices.ContainsFunc(g, func(s sighting) bool {
			return max(h.lastRun(h.projectOf(s.member), command), h.lastRun(h.projectOf(s.member), runByAnother+lastWord(command))) >= s.at
		})
	}
	last := g.latest()
	return h.lastRun(h.projectOf(last.member), command) >= last.at
}

// isStale reports whether the way out that a lesson would teach has itself been renamed or removed.
func (h *history) isStale(fix string, g group) bool {
	if fix == "" {
		return false
	}
	last := g.latest()
	project := h.projectOf(last.member)
	if has, known := h.hasScript(project, fix); known && !has {
		return true
	}
	if slices.ContainsFunc(strings.Fields(fix), func(word string) bool {
		return strings.Contains(word, "/") && path.Ext(word) != "" && !strings.ContainsAny(word, "*=@") && !strings.HasPrefix(fix, "cd ") &&
			!strings.HasSuffix(word, ".") && h.IsGone(last.Home, word)
	}) {
		return true
	}
	refusedLater := func(s sighting) bool {
		command := s.note.Text
		if s.note.Kind == digest.Misused {
			command = s.note.Key + " " + command
		}
		return s.at > last.at && h.projectOf(s.member) == project && strings.HasPrefix(fix+" ", command+" ") && h.lastRun(project, command) < s.at
	}
	return slices.ContainsFunc(h.notes[digest.Missing], refusedLater) || slices.ContainsFunc(h.notes[digest.Misused], refusedLater)
}

// hasScript looks up the script of a command such as `npm run lint` in the project's package.json,
// or that of `make lint` in its Makefile.
func (h *history) hasScript(project, command string) (has, known bool) {
	words := strings.Fields(command)
	if len(words) == 2 && words[0] == "make" && isPlainName(words[1]) {
		return hasTarget(h.ReadFile(project, "Makefile"), words[1])
	}
	if len(words) < 3 || words[1] != "run" || !slices.Contains([]string{"npm", "pnpm", "yarn", "bun"}, words[0]) || strings.ContainsAny(words[2][:1], "-.") {
		return false, false
	}
	var manifest struct{ Scripts map[string]string }
	if json.Unmarshal([]byte(h.ReadFile(project, "package.json")), &manifest) != nil {
		return false, false
	}
	_, has = manifest.Scripts[words[2]]
	return has, true
}

// hasTarget cannot know of one that another file, a pattern or a variable may give.
func hasTarget(makefile, name string) (has, known bool) {
	known = makefile != ""
	for line := range strings.Lines(makefile) {
		targets, _, isRule := strings.Cut(line, ":")
		isRule = isRule && line[0] != '\t' && line[0] != '#'
		if isRule && slices.Contains(strings.Fields(targets), name) {
			return true, true
		}
		known = known && !strs.HasAnyPrefix(line, "include ", "-include ") && (!isRule || !strings.ContainsAny(targets, "%$"))
	}
	return false, known
}

// isOneTasks reports whether a file that was read in several sessions was only one task's: it is gone,
// or they were the sessions that worked on it and the later ones have had no need of it.
func (h *history) isOneTasks(g group) bool {
	last := g.latest()
	if h.IsGone(last.Home, last.note.Key) || h.hasStopped(g) {
		return true
	}
	editing := g.where(func(s sighting) bool {
		return slices.ContainsFunc(s.Turns, func(t digest.Turn) bool { return slices.Contains(t.Edited, s.note.File) })
	})
	named := g.where(func(s sighting) bool { return strings.Contains(wordsOf(s), path.Base(s.note.Key)) })
	starts := h.starts[h.projectOf(last.member)]
	later := len(starts) - startedBy(starts, last.at)
	return 2*named.sessions() > g.sessions() || 2*editing.sessions() > g.sessions() && later >= LeastSessions
}
