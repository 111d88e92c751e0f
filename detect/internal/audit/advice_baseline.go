package audit

import (
	"fmt"
	"strings"

	"sessionhealth/internal/event"
	"sessionhealth/internal/plumbing/strs"
)

const (
	// heavySource is the size in tokens from which a source is worth the person's time: 10 KB.
	heavySource = 2500
	// heavyUnrecorded is about twice what a host needs for its own system prompt and tools.
	heavyUnrecorded = 40_000
)

// baselineAdvice names the heaviest sources of the baseline that the person can change.
func (c *culprits) baselineAdvice(a *Audit) (advice []string, named map[origin]bool) {
	const most = 3
	named = map[origin]bool{}
	for _, s := range a.Live.Grouped() {
		remedy := remedyForSource(s.Kind)
		if s.Kind == event.PartServer && !usesServer(a.ByToolCalls, s.Name) {
			remedy = "This session has called none of its tools: turn it off for this project."
		}
		switch {
		case len(advice) == most:
		case s.Kind == sourceUnrecorded && s.Tokens >= heavyUnrecorded && 4*s.Tokens >= *a.Live.Tokens:
			advice = append(advice, fmt.Sprintf("%s tokens of the baseline are not recorded in this transcript. "+
				"Look for a large instructions file, and for MCP servers that this project does not need.", strs.Number(s.Tokens)))
		case s.Tokens >= heavySource && remedy != "":
			named[origin{s.Kind, s.Name}] = true
			advice = append(advice, fmt.Sprintf("Every request sends about %s tokens of %s, which is %d%% of the baseline. %s",
				strs.Number(s.Tokens), s.Title(), 100*s.Tokens/a.Live.Baseline, remedy))
		}
	}
	return advice, named
}

func usesServer(calls Tally, server string) bool {
	for tool := range calls {
		if strings.Contains(tool, server+"__") {
			return true
		}
	}
	return false
}

// remedyForSource returns nothing for what the person cannot change.
func remedyForSource(kind string) string {
	switch kind {
	case event.PartInstructions:
		return "Keep what every task needs, and move the rest to skills or to files that are read on demand."
	case event.PartServer:
		return "Turn off the tools that this project does not use, or have them loaded on demand."
	case sourceSkills:
		return "Remove the skills and plugins that this project does not use, or shorten their descriptions."
	case event.PartSkillText:
		return "Keep its steps short, and move its reference material to files that it reads when needed."
	case event.PartFile:
		return "Name the lines that matter instead of attaching the file, and keep generated files out of the agent's reads."
	case sourceHook:
		return "Make it print less, or only when it has news."
	}
	return ""
}

// sourceSkills is the whole list of skills. Its name says how many there are, and names the largest.
const sourceSkills = "skills"

// Grouped returns the baseline's sources with the skills' descriptions as one, because each is small and
// there may be a hundred.
func (l *Live) Grouped() (grouped []Source) {
	const shown = 3
	skills := Source{Kind: sourceSkills}
	var names []string
	for _, s := range l.BaselineSources {
		if s.Kind != event.PartSkill {
			grouped = append(grouped, s)
			continue
		}
		skills.Tokens, names = skills.Tokens+s.Tokens, append(names, s.Name)
	}
	if len(names) == 0 {
		return grouped
	}
	list := strings.Join(names[:min(len(names), shown)], ", ")
	if len(names) > shown {
		list = "largest: " + list
	}
	skills.Name = fmt.Sprintf("the descriptions of %s (%s)", strs.Count(len(names), "skill"), list)
	return sortSources(append(grouped, skills))
}
