package insights

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"sessionhealth/internal/event"
	"sessionhealth/internal/host"
	"sessionhealth/internal/insights/digest"
	"sessionhealth/internal/plumbing/strs"
)

const (
	// leastUnused is how many tokens the unused servers, or the skills, must add to each request.
	leastUnused = 500
	// An instructions file is too large from largeFile tokens on, and a good one has about goodFile.
	largeFile, goodFile = 4000, 2000
	// maxNamed keeps a change short enough to read. The largest come first.
	maxNamed = 12
)

// loaded is one thing that a host puts in every request, with the sessions that had it.
type loaded struct {
	name string
	group
}

// loadsOf lists, for each host, the things of a kind that enough sessions loaded and that are
// still being loaded, the largest first.
func (h *history) loadsOf(kind string) (byHost [][]loaded) {
	hosts := map[string]map[string]group{}
	// latest holds when a project last loaded anything of the kind, by host.
	type use struct{ host, project string }
	latest := map[use]*member{}
	for _, m := range h.members {
		if m.isSubagent() || len(m.Loads) == 0 || !h.isActive(m) {
			continue
		}
		client := m.Host.InstructionsFile(true)
		if hosts[client] == nil {
			hosts[client] = map[string]group{}
		}
		from, to := h.rentOf(m)
		for _, l := range m.Loads {
			if l.Kind != kind {
				continue
			}
			latest[use{client, h.projectOf(m)}] = m
			if sender, ok := m.Host.(host.PartSender); ok && sender.StillSends(l.Source) {
				continue
			}
			cost, g := int64(l.Tokens)*max(to-max(from, l.Rent), 0), hosts[client][l.Name]
			if last := len(g) - 1; last >= 0 && g[last].member == m {
				g[last].tokens, g[last].cost = g[last].tokens+l.Tokens, g[last].cost+cost
			} else {
				hosts[client][l.Name] = append(g, sighting{member: m, note: &digest.Note{Quote: l.Name}, line: l.Line, at: lastActive(m.Digest), cost: cost, tokens: l.Tokens})
			}
		}
	}
	for _, client := range slices.Sorted(maps.Keys(hosts)) {
		var list []loaded
		for name, g := range hosts[client] {
			if last := g[len(g)-1].member; g.sessions() >= LeastSessions && latest[use{client, h.projectOf(last)}] == last {
				list = append(list, loaded{name, g})
			}
		}
		slices.SortFunc(list, func(a, b loaded) int { return cmp.Or(b.size()-a.size(), cmp.Compare(a.name, b.name)) })
		byHost = append(byHost, list)
	}
	return byHost
}

// size is how many tokens it took in the latest session.
func (l loaded) size() int { return l.group[len(l.group)-1].tokens }

// rentOf returns the rent at the start of a transcript's first turn that counts, and at its end.
func (h *history) rentOf(m *member) (from, to int64) {
	for i := range m.Turns {
		if h.counts(m, i) && m.Turns[i].Context > 0 {
			return m.Turns[i].Rent, m.Rent
		}
	}
	return m.Rent, m.Rent
}

// usedNames returns what any session or subagent called, in this period or the one before.
func (h *history) usedNames() []string {
	if h.used == nil {
		used := map[string]bool{}
		for _, m := range h.members {
			for _, name := range m.Used {
				used[name] = true
			}
		}
		h.used = slices.AppendSeq([]string{}, maps.Keys(used))
	}
	return h.used
}

func unusedServers(h *history) []Suggestion {
	return h.unused("unused-mcp-server", event.PartServer, "MCP server", func(used, server string) bool {
		return strings.Contains(used, server+"__") || strings.HasSuffix(used, "__"+server)
	})
}

// A skill may be called with or without the name of its plugin.
func unusedSkills(h *history) []Suggestion {
	short := func(name string) string { return name[strings.LastIndexByte(name, ':')+1:] }
	return h.unused("unused-skill", event.PartSkill, "skill", func(used, skill string) bool { return short(used) == short(skill) })
}

func (h *history) unused(kind, part, noun string, uses func(used, name string) bool) (found []Suggestion) {
	for _, list := range h.loadsOf(part) {
		// A file is named only where the switch has to go in a particular one.
		byFile := map[string][]loaded{}
		for _, l := range list {
			// Our own tools are there for when a session goes bad, and earn their place even if none did.
			ours := strings.Contains(strings.ReplaceAll(l.name, "_", "-"), "session-health")
			if ours || !l.group[0].Host.CanTurnOff(part, l.name) || h.isUsed(l, part, uses) {
				continue
			}
			if file, ok := h.locate(part, &l); ok && isPlainName(l.name) && len(byFile[file]) < maxNamed {
				byFile[file] = append(byFile[file], l)
			}
		}
		for _, file := range slices.Sorted(maps.Keys(byFile)) {
			found = append(found, h.suggestTurningOff(kind, part, noun, file, byFile[file])...)
		}
	}
	return found
}

// isUsed asks every project if the switch would be in the person's own settings, and so be for them all.
func (h *history) isUsed(l loaded, part string, uses func(used, name string) bool) bool {
	if file, _ := l.group[0].Host.TurnOff(part, nil, false); strings.HasPrefix(file, "~") && h.whole != nil {
		h = h.whole
	}
	return slices.ContainsFunc(h.usedNames(), func(name string) bool { return uses(name, l.name) })
}

// locate finds the file that sets a server up, if its host needs that, and gives it the name that it has there.
func (h *history) locate(part string, l *loaded) (file string, found bool) {
	last := l.latest()
	locator, needed := last.Host.(host.ServerLocator)
	if !needed || part != event.PartServer {
		return "", true
	}
	file, l.name, found = locator.LocateServer(l.name, func(file string) string { return h.ReadFile(h.projectOf(last.member), file) })
	return file, found && (strings.HasPrefix(file, "~") || !h.spansProjects(l.group))
}

func (h *history) suggestTurningOff(kind, part, noun, file string, list []loaded) []Suggestion {
	var names []string
	var all group
	tokens := 0
	for _, l := range list {
		names, all, tokens = append(names, l.name), append(all, l.group...), tokens+l.size()
	}
	if tokens < leastUnused || !h.paysForEdit(all) {
		return nil
	}
	// A skill waits for its occasion, and a few hours do not show that none will come.
	const day = 24 * 60 * 60
	last := all.latest().at
	if part == event.PartSkill && all.cost() < minuteWorth && !slices.ContainsFunc(all, func(s sighting) bool { return last-s.at >= day }) {
		return nil
	}
	usual, settings := all[0].Host.TurnOff(part, names, h.spansProjects(all))
	apply := "Merge into " + usual
	if file != "" {
		apply = "Merge into " + file + ", in the table that each server has there"
	}
	title := fmt.Sprintf("%s that the agent never used: %s tokens in every request", strs.Count(len(names), noun), strs.Number(tokens))
	return []Suggestion{h.suggest(kind, all, title, apply, settings)}
}

// isPlainName reports whether a name can stand in a settings file as it is.
func isPlainName(name string) bool {
	return name != "" && strings.Trim(strings.ToLower(name), "abcdefghijklmnopqrstuvwxyz0123456789_-:.") == ""
}

func largeInstructions(h *history) (found []Suggestion) {
	for _, list := range h.loadsOf(event.PartInstructions) {
		for _, l := range list {
			g := l.where(func(s sighting) bool { return s.tokens >= largeFile })
			for i := range g {
				g[i].cost = g[i].cost / int64(g[i].tokens) * int64(g[i].tokens-goodFile)
			}
			if l.size() < largeFile || g.sessions() < LeastSessions || !h.paysForEdit(g) {
				continue
			}
			found = append(found, h.suggest("large-instructions", g, fmt.Sprintf("%s puts %s tokens in every request", strs.BaseName(l.name), strs.Number(l.size())), "Ask the agent",
				fmt.Sprintf("Cut %s down to about %s tokens. Keep what every task needs, move the rest to files that it names for reading on demand, and show me the diff.",
					l.name, strs.Number(goodFile))))
		}
	}
	return found
}
