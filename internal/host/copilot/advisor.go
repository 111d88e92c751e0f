package copilot

import (
	"strconv"
	"strings"

	"sessionhealth/internal/event"
	"sessionhealth/internal/host"
)

// InstructionsFile implements host.Advisor.
func (Host) InstructionsFile(everywhere bool) string {
	if everywhere {
		return "~/.copilot/copilot-instructions.md"
	}
	return "AGENTS.md"
}

// LoadedInstructions implements host.Advisor.
func (h Host) LoadedInstructions(everywhere bool) []string {
	if everywhere {
		return []string{h.InstructionsFile(true)}
	}
	return []string{"AGENTS.md", ".github/copilot-instructions.md", "CLAUDE.md", ".github/instructions/*.instructions.md"}
}

// NewCommand implements host.Commander, with a skill.
func (Host) NewCommand(name, request string, _, everywhere bool) (file, content, call string) {
	folder := ".github"
	if everywhere {
		folder = "~/.copilot"
	}
	return folder + "/skills/" + name + "/SKILL.md", host.Skill(name, "/"+name, request), "/" + name
}

// CommandFiles implements host.Advisor. A session's file does not name the command that a prompt came from.
func (Host) CommandFiles(string, bool) []string { return nil }

// CanTurnOff implements host.Advisor.
func (Host) CanTurnOff(string, string) bool { return true }

// TurnOff implements host.Advisor.
func (Host) TurnOff(kind string, names []string, _ bool) (file, settings string) {
	key := "disabledSkills"
	if kind == event.PartServer {
		key = "disabledMcpServers"
	}
	var quoted []string
	for _, name := range names {
		quoted = append(quoted, strconv.Quote(name))
	}
	return "~/.copilot/settings.json", `{"` + key + `": [` + strings.Join(quoted, ", ") + "]}"
}
