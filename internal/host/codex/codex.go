// Package codex is the adapter for Codex: its rollouts, tools, error texts, hooks and limits. It
// says what each of them means, and judges nothing.
package codex

import (
	"sessionhealth/internal/host/codex/setup"
	"sessionhealth/internal/host/files"
)

// Name is the host's name in flags and results.
const Name = "codex"

// Host is Codex.
type Host struct{}

// Name implements host.Host.
func (Host) Name() string { return Name }

// Title implements host.Host.
func (Host) Title() string { return "Codex" }

// Setup implements host.Host.
func (Host) Setup() files.Setup { return setup.Setup }
