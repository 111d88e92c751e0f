// Package setup installs session-health into Codex, removes it again, and checks the result.
// It owns all knowledge of Codex's config.toml and hooks.json, and writes only through a
// files.Job.
package setup

import (
	"path/filepath"

	"sessionhealth/internal/host/files"
)

// Setup is the set-up of Codex.
var Setup files.Setup = host{}

const (
	hostName   = "codex"
	name       = files.Name
	everywhere = "`session-health install --host codex`"
)

// Codex has no PostToolBatch.
var events = []string{"SessionStart", "UserPromptSubmit", "PostToolUse", "Stop", "PreCompact", "PostCompact", "SessionEnd"}

// contextLimit lets the brief after a compaction reach the model whole. Codex counts four bytes as a
// token and by default cuts a hook's output at 2,500, and the brief's 8,000 characters may take up
// to four bytes each.
const contextLimit = 10_000

func handler(event, program string) files.Handler {
	h := files.Handler{Type: "command", Command: files.Quote(program) + " hook", Timeout: 3}
	switch event {
	case "SessionStart":
		h.ContextLimit = contextLimit
	case "PostCompact":
		// It reads the whole transcript. It is not async, as Codex kills such a hook when it exits.
		h.Timeout = 15
	}
	return h
}

type host struct{}

func (host) About() files.About {
	return files.About{
		Name:  hostName,
		Title: "Codex",
		// The user's scope comes first, as Codex passes over a project's files until it is trusted.
		Scopes:        []string{files.ScopeUser, files.ScopeProject},
		Install:       everywhere,
		Events:        []string{"SessionStart", "UserPromptSubmit", "Stop", "PreCompact"},
		ToolEvents:    []string{"PostToolUse"},
		HooksFix:      "trust them in Codex with /hooks",
		Trust:         "trust the changed hooks in Codex with /hooks",
		OpinionCaveat: "Codex also sends your global AGENTS.md with each request.",
		HomeVariable:  "CODEX_HOME",
		Folders:       []string{".codex"},
	}
}

// filesOf returns the two files of a scope.
func filesOf(m *files.Machine, scope string) (hooks, config string) {
	dir := m.Dirs.Codex
	if scope == files.ScopeProject {
		dir = filepath.Join(m.Dirs.Project, ".codex")
	}
	return filepath.Join(dir, "hooks.json"), filepath.Join(dir, "config.toml")
}

func (host) Install(j *files.Job) {
	hooksFile, configFile := filesOf(j.Machine, j.Scope)
	program := j.Program(j.Scope == files.ScopeProject)
	var hooks []files.Hook
	for _, event := range events {
		hooks = append(hooks, files.Hook{Event: event, Handler: handler(event, program)})
	}
	if j.SetHooks(j.Open(hooksFile), hooks) {
		j.Next("Start Codex and trust the new or changed hooks with /hooks; it does not run them before that.")
	}
	setServer(j, configFile, program)
	if j.Scope == files.ScopeProject {
		j.Confine(hooksFile, configFile)
		j.Note("Codex reads a project's .codex folder only once you have trusted the project.")
		covers := "this folder and its sub-folders. A worktree has neither hooks nor tools until .codex is committed"
		if j.Position().Main == "" {
			covers = "sessions that start in this folder. It is not a git repository, so those that start in a sub-folder have neither hooks nor tools"
		}
		j.Note("This covers %s. For every folder and project, use %s.", covers, everywhere)
	}
	if j.Statusline {
		j.Note("Codex cannot run a command for its status line, so --statusline did nothing.")
	}
}

func (host) Uninstall(j *files.Job) {
	hooksFile, configFile := filesOf(j.Machine, j.Scope)
	userHooks, userConfig := filesOf(j.Machine, files.ScopeUser)
	j.KeepApart([]string{hooksFile, configFile}, []string{userHooks, userConfig})
	j.SetHooks(j.Open(hooksFile), nil)
	setServer(j, configFile, "")
}
