package claude

import (
	"strconv"
	"strings"

	"sessionhealth/internal/event"
)

// InstructionsFile implements host.Advisor.
func (Host) InstructionsFile(everywhere bool) string {
	if everywhere {
		return "~/.claude/CLAUDE.md"
	}
	return "CLAUDE.md"
}

// LoadedInstructions implements host.Advisor.
func (h Host) LoadedInstructions(everywhere bool) []string {
	if everywhere {
		return []string{h.InstructionsFile(true), "~/.claude/rules/*.md"}
	}
	return []string{"CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md", ".claude/rules/*.md", ".claude/rules/*/*.md"}
}

// CommandFiles implements host.Advisor. A name with a colon is a plugin's.
func (Host) CommandFiles(name string, everywhere bool) []string {
	if strings.Contains(name, ":") {
		return nil
	}
	folder := ".claude"
	if everywhere {
		folder = "~/.claude"
	}
	return []string{folder + "/commands/" + name + ".md", folder + "/skills/" + name + "/SKILL.md"}
}

// CanTurnOff implements host.Advisor. The client takes no override for a plugin's skill, whose name
// has a colon in it.
func (Host) CanTurnOff(kind, name string) bool {
	return kind == event.PartServer || !strings.Contains(name, ":")
}

// TurnOff implements host.Advisor. A rule that denies a whole server keeps its tools out of the
// request, wherever the server was set up. A skill stays there for the person to call by name.
func (Host) TurnOff(kind string, names []string, everywhere bool) (file, settings string) {
	if file = ".claude/settings.local.json"; everywhere {
		file = "~/.claude/settings.json"
	}
	var entries []string
	for _, name := range names {
		if kind == event.PartServer {
			entries = append(entries, strconv.Quote("mcp__"+name))
		} else {
			entries = append(entries, strconv.Quote(name)+`: "user-invocable-only"`)
		}
	}
	list := "\n  " + strings.Join(entries, ",\n  ") + "\n"
	if kind == event.PartServer {
		return file, `{"permissions": {"deny": [` + list + "]}}"
	}
	return file, `{"skillOverrides": {` + list + "}}"
}

// StillSends implements host.PartSender. A rule that denies a server leaves its instructions in place.
func (Host) StillSends(source string) bool { return source == "mcp_instructions_delta" }

// NewCommand implements host.Commander.
func (h Host) NewCommand(name, request string, arguments, everywhere bool) (file, content, call string) {
	if arguments {
		request += "\n$ARGUMENTS"
	}
	return h.CommandFiles(name, everywhere)[0], request, "/" + name
}
