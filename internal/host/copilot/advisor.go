package copilot

import (
	"strconv"
	"strings"

	"sessionhealth/internal/event"
)

// InstructionsFile implements host.Advisor.
func (Host) InstructionsFile(everywhere bool) string {
	if everywhere {
		return "~/.copilot/copilot-instructions.md"
	}
	return "AGENTS.md"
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
