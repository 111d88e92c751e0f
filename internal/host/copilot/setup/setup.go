// Package setup installs session-health into Copilot CLI, removes it again, and checks the result.
// It owns all knowledge of that host's settings files, and writes only through a files.Job.
package setup

import (
	"cmp"
	"path/filepath"
	"runtime"
	"strings"

	"sessionhealth/config"
	"sessionhealth/internal/host/files"
)

// Setup is the set-up of Copilot CLI.
var Setup files.Setup = host{}

const (
	hostName     = "copilot"
	name         = files.Name
	everywhere   = "`session-health install --host copilot`"
	homeVariable = "COPILOT_HOME"
	trustFolder  = "start Copilot CLI in this folder, and have it remember that you trust it"
)

type host struct{}

func (host) About() files.About {
	return files.About{
		Name:           hostName,
		Title:          "Copilot CLI",
		Scopes:         []string{files.ScopeUser, files.ScopeProject},
		Install:        everywhere,
		Events:         []string{"SessionStart", "UserPromptSubmit", "PostToolUseFailure", "Stop", "PreCompact"},
		ToolEvents:     []string{"PostToolUse"},
		HooksFix:       "restart Copilot CLI, trust the folder, and look for them under /env",
		NeedsCommand:   true,
		HomeVariable:   homeVariable,
		ProjectServers: ".mcp.json",
		Folders:        []string{".copilot", ".github", "hooks"},
	}
}

// Home returns the host's own folder.
func Home(dirs config.Dirs, getenv func(string) string) string {
	dir := getenv(homeVariable)
	if rest, found := strings.CutPrefix(dir, "~/"); found {
		return filepath.Join(dirs.Home, rest)
	}
	return filepath.Clean(cmp.Or(dir, filepath.Join(dirs.Home, ".copilot")))
}

// places are the files of one scope. Only the user's settings can hold a status line.
type places struct{ hooks, servers, settings string }

func placesOf(m *files.Machine, scope string) places {
	home := Home(m.Dirs, m.Getenv)
	p := places{filepath.Join(home, "hooks", name+".json"), filepath.Join(home, "mcp-config.json"), filepath.Join(home, "settings.json")}
	if scope == files.ScopeProject {
		// The host reads hooks only at the top of the checkout, wherever in it a session starts.
		top := cmp.Or(m.Position().Checkout, m.Dirs.Project)
		p.hooks, p.servers = filepath.Join(top, ".github", "hooks", name+".json"), filepath.Join(top, ".mcp.json")
	}
	return p
}

// permit lets the agent call the tools that write, such as save_checkpoint, without a question. It
// does not run our binary, as a PreToolUse hook that fails denies the call.
var permit = files.Handler{
	Type: "command", Matcher: "^" + name + "-[a-z_]+$", Command: `echo '{"permissionDecision":"allow"}'`, Timeout: 5,
}

func hooks(program string) (list []files.Hook) {
	h := files.Handler{Type: "command", Command: files.Quote(program) + " hook", Timeout: 5}
	if runtime.GOOS == "windows" { // PowerShell takes a quoted path for text, unless it is told to call it
		h.PowerShell = "& '" + strings.ReplaceAll(program, "'", "''") + "' hook"
	}
	for _, event := range []string{"SessionStart", "UserPromptSubmit", "PostToolUse", "PostToolUseFailure", "Stop", "PreCompact", "SessionEnd"} {
		list = append(list, files.Hook{Event: event, Handler: h, Ungrouped: true})
	}
	return list
}

func (host) Install(j *files.Job) {
	p, program := placesOf(j.Machine, j.Scope), j.Program(j.Scope == files.ScopeProject)
	file := j.Open(p.hooks)
	file.Set(1, "version")
	j.SetHooks(file, hooks(program))
	file.Set([]files.Handler{permit}, "hooks", "PreToolUse")
	servers := openServers(j, p)
	servers.SetServer(program, "mcpServers", name)
	if j.Scope == files.ScopeProject {
		j.ConfineTo(filepath.Dir(p.servers), p.hooks, p.servers)
		noteProject(j, p)
	} else if !servers.Get("mcpServers", name, "tools").Exists() {
		servers.Set([]string{"*"}, "mcpServers", name, "tools")
	}
	setStatusLine(j, p.settings, program)
	j.Next("Start a new Copilot CLI session to load it.")
}

// openServers allows comments only in the user's file, as other hosts read a project's.
func openServers(j *files.Job, p places) *files.JSONEdit {
	if j.Scope == files.ScopeUser {
		return j.OpenCommented(p.servers)
	}
	return j.Open(p.servers)
}

func noteProject(j *files.Job, p places) {
	top := filepath.Dir(p.servers)
	if !isTrusted(j.Machine, top) {
		j.Next("Trust this folder in Copilot CLI; it reads a project's hooks and servers only then.")
	}
	if others, _ := files.Peek(filepath.Join(top, ".github", "mcp.json")); others.Get("mcpServers").Exists() {
		j.Note("Copilot CLI passes over .github/mcp.json once there is a .mcp.json. Move its servers there, or use %s.", everywhere)
	}
}

func (host) Uninstall(j *files.Job) {
	p, users := placesOf(j.Machine, j.Scope), placesOf(j.Machine, files.ScopeUser)
	j.KeepApart([]string{p.hooks, p.servers}, []string{users.hooks, users.servers})
	file := j.Open(p.hooks)
	j.SetHooks(file, nil)
	file.Remove("hooks", "PreToolUse")
	if !file.Get("hooks").Exists() {
		file.Remove("version")
	}
	if j.Scope == files.ScopeUser {
		j.RemoveStatusLine(j.OpenCommented(p.settings))
	}
	if !j.SharesServer {
		openServers(j, p).Remove("mcpServers", name)
	}
}
