// Package claude is the adapter for Claude Code: its transcripts, tools, error texts, hooks and
// limits. It says what each of them means, and judges nothing.
package claude

import (
	"time"

	"sessionhealth/internal/host/claude/setup"
	"sessionhealth/internal/host/files"
)

// Name is the host's name in flags and results.
const Name = "claude"

// Host is Claude Code.
type Host struct{}

// Name implements host.Host.
func (Host) Name() string { return Name }

// Title implements host.Host.
func (Host) Title() string { return "Claude Code" }

// FlushTime implements host.Gater.
func (Host) FlushTime() time.Duration { return 200 * time.Millisecond }

// Setup implements host.Host.
func (Host) Setup() files.Setup { return setup.Setup }
