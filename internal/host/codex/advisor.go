package codex

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"sessionhealth/internal/event"
	"sessionhealth/internal/host"
)

// InstructionsFile implements host.Advisor.
func (Host) InstructionsFile(everywhere bool) string {
	if everywhere {
		return "~/.codex/AGENTS.md"
	}
	return "AGENTS.md"
}

// LoadedInstructions implements host.Advisor.
func (h Host) LoadedInstructions(everywhere bool) []string {
	file := h.InstructionsFile(everywhere)
	return []string{file, strings.TrimSuffix(file, ".md") + ".override.md"}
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

// LocateServer implements host.ServerLocator. The client does not start if a file has a table for a
// server that is not set up, and a plugin's server is set up in neither file.
func (Host) LocateServer(name string, read func(file string) string) (file, ownName string, found bool) {
	for _, file := range []string{".codex/config.toml", "~/.codex/config.toml"} {
		var settings struct {
			Servers map[string]struct {
				Command, URL string
				Enabled      *bool
			} `toml:"mcp_servers"`
		}
		if toml.Unmarshal([]byte(read(file)), &settings) != nil {
			continue
		}
		for _, own := range slices.Sorted(maps.Keys(settings.Servers)) {
			server := settings.Servers[own]
			if own != name && strings.NewReplacer("-", "_", ".", "_").Replace(own) != name {
				continue
			}
			if server.Enabled != nil && !*server.Enabled {
				return "", "", false
			}
			if server.Command+server.URL != "" {
				return file, own, true
			}
		}
	}
	return "", "", false
}

// NewCommand implements host.Commander, with a skill.
func (Host) NewCommand(name, request string, _, everywhere bool) (file, content, call string) {
	if file = ".agents/skills/" + name + "/SKILL.md"; everywhere {
		file = "~/.codex/skills/" + name + "/SKILL.md"
	}
	return file, host.Skill(name, "$"+name, request), "$" + name
}
