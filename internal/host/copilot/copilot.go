// Package copilot is the adapter for GitHub Copilot CLI: its session files, tools, error texts,
// hooks and limits. It says what each of them means, and judges nothing.
//
// It offers no model to ask, although `copilot -p --available-tools=none` runs with no tools. The
// client keeps COPILOT_OFFLINE, a custom provider and every token from its hooks, so a child could
// send a private session to GitHub. A child also runs the person's hooks, and saves a session.
package copilot

import (
	"sessionhealth/internal/host/copilot/setup"
	"sessionhealth/internal/host/files"
)

// Name is the host's name in flags and results.
const Name = "copilot"

// ClientName is what the host calls itself to an MCP server.
const ClientName = "copilot-cli"

// Host is Copilot CLI.
type Host struct{}

// Name implements host.Host.
func (Host) Name() string { return Name }

// Title implements host.Host.
func (Host) Title() string { return "Copilot CLI" }

// Setup implements host.Host.
func (Host) Setup() files.Setup { return setup.Setup }
