package setup

import (
	_ "embed" // for the slash command
	"strings"

	"sessionhealth/internal/host/files"
)

const permissionRule = "mcp__" + name

//go:embed command.md
var commandText string

// commandMark is how a slash command is known to be ours to replace.
const commandMark = "<!-- Written by `session-health install`. -->"

func (host) Install(j *files.Job) {
	p, program := placesOf(j.Machine, j.Scope), j.Program(j.Scope == files.ScopeProject)
	lock(j, p)
	j.Confine(p.inProject(j.Scope)...)
	list := hooks(j, program)
	j.SetHooks(j.Open(p.settings), list)
	if j.Scope == files.ScopeProject && j.Position().AtTop() {
		j.SetHooks(j.Open(p.private), list) // only this file reaches sub-folders and worktrees
	}
	j.Open(p.servers).SetServer(program, p.serverKeys...)
	j.Open(p.private).Include(permissionRule, "permissions", "allow")
	if j.Scope == files.ScopeProject {
		j.Open(p.private).Exclude(name, "disabledMcpjsonServers")
		j.Open(p.private).Include(name, "enabledMcpjsonServers")
	}
	if j.Statusline {
		setStatusLine(j, p, program)
	} else {
		j.RefreshStatusLine(j.Open(p.settings), program)
		j.RefreshStatusLine(j.Open(p.private), program)
	}
	if text, _ := j.Text(p.command); text == "" || strings.Contains(text, commandMark) {
		j.Put(p.command, []byte(strings.ReplaceAll(commandText, "PROGRAM", files.Quote(program))+"\n"+commandMark+"\n"))
	} else {
		j.Note("%s is not ours, and was left as it is.", p.command)
	}
	if j.Scope != files.ScopeUser {
		noteCoverage(j)
	}
	j.Next("Start a new Claude Code session to load it.")
}

func (host) Uninstall(j *files.Job) {
	p := placesOf(j.Machine, j.Scope)
	lock(j, p)
	j.KeepApart(p.inProject(j.Scope), placesOf(j.Machine, files.ScopeUser).all())
	if !j.SharesServer {
		j.Open(p.servers).Remove(p.serverKeys...)
	}
	j.RemoveStatusLine(j.Open(p.settings))
	if j.Scope == files.ScopeProject {
		j.SetHooks(j.Open(p.settings), nil)
		j.Open(p.private).Exclude(name, "enabledMcpjsonServers")
	}
	// The project's two scopes share the private file and the command.
	other, shares := map[string]string{files.ScopeProject: files.ScopeLocal, files.ScopeLocal: files.ScopeProject}[j.Scope]
	if r := readScope(j.Machine, other); shares && r.Server != "" && len(r.Hooks) > 0 {
		leaveHooksFor(j, other, p)
		j.Note("It is still installed in %s scope.", other)
		return
	}
	j.SetHooks(j.Open(p.private), nil)
	j.RemoveStatusLine(j.Open(p.private))
	j.Open(p.private).Exclude(permissionRule, "permissions", "allow")
	if text, _ := j.Text(p.command); strings.Contains(text, commandMark) {
		j.Put(p.command, nil)
	}
}

// leaveHooksFor makes the hooks in the private file those that the remaining scope would write.
func leaveHooksFor(j *files.Job, scope string, p places) {
	if len(readScope(j.Machine, files.ScopeLocal).Hooks) == 0 {
		return
	}
	var list []files.Hook
	if scope == files.ScopeLocal || j.Position().AtTop() {
		_, onPath := j.LookPath(name)
		list = hooks(j, j.Program(onPath && scope == files.ScopeProject))
	}
	j.SetHooks(j.Open(p.private), list)
}
