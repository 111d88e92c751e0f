// Package copilot is the adapter for GitHub Copilot CLI: its session files, tools, error texts,
// hooks and limits. It says what each of them means, and judges nothing.
//
// It offers no model to ask. The client keeps a custom provider's variables from its hooks, so a
// child would send to another vendor, and no flag stops a child from running hooks or saving a session.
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
