// Package setup installs session-health into Claude Code, removes it again, and checks the
// result. It owns all knowledge of Claude Code's settings files, and writes only through a
// files.Job.
package setup

import "sessionhealth/internal/host/files"

// Setup is the set-up of Claude Code.
var Setup files.Setup = host{}

const (
	hostName = "claude"
	name     = files.Name
)

type host struct{}

func (host) About() files.About {
	return files.About{
		Name:            hostName,
		Title:           "Claude Code",
		Scopes:          []string{files.ScopeProject, files.ScopeLocal, files.ScopeUser},
		Install:         everywhere,
		Events:          []string{"SessionStart", "UserPromptSubmit", "Stop", "PreCompact"},
		ToolEvents:      []string{"PostToolBatch", "PostToolUse"},
		HooksFix:        "restart Claude Code, trust the project, and look for them under /hooks",
		HomeVariable:    "CLAUDE_CONFIG_DIR",
		ProjectVariable: "CLAUDE_PROJECT_DIR",
		ProjectServers:  ".mcp.json",
		Folders:         []string{".claude", "commands"},
		Private:         []string{".claude/settings.local.json"},
	}
}
