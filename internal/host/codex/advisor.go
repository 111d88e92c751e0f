package codex

import (
	"fmt"
	"strings"

	"sessionhealth/internal/event"
)

// InstructionsFile implements host.Advisor.
func (Host) InstructionsFile(everywhere bool) string {
	if everywhere {
		return "~/.codex/AGENTS.md"
	}
	return "AGENTS.md"
}

// CommandFiles implements host.Advisor. A rollout does not name the command that a prompt came from.
func (Host) CommandFiles(string, bool) []string { return nil }

// CanTurnOff implements host.Advisor. The server of the client's own apps is not in its settings.
func (Host) CanTurnOff(kind, name string) bool {
	return kind != event.PartServer || !strings.HasPrefix(name, "codex_apps")
}

// TurnOff implements host.Advisor. The client takes the switches of skills only from the person's own
// settings, and a server's belongs in the table that sets the server up.
func (Host) TurnOff(kind string, names []string, _ bool) (file, settings string) {
	table := "[[skills.config]]\nname = %q\nenabled = false"
	if kind == event.PartServer {
		table = "[mcp_servers.%q]\nenabled = false"
	}
	var tables []string
	for _, name := range names {
		tables = append(tables, fmt.Sprintf(table, name))
	}
	return "~/.codex/config.toml", strings.Join(tables, "\n")
}
