package install

import (
	_ "embed" // for the slash command
	"path/filepath"
	"runtime"
	"strings"

	"sessionhealth/internal/jsonfile"
	"sessionhealth/internal/textfile"
)

const permissionRule = "mcp__" + name

// claudeEvents gives the first client that has each event. An event that a client does not
// know stops it at a warning on every start.
var claudeEvents = []struct {
	name  string
	since clientVersion
	// instead is the event to use on an older client.
	instead string
}{
	{name: "SessionStart", since: clientVersion{1, 0, 62}},
	{name: "UserPromptSubmit", since: clientVersion{1, 0, 54}},
	{name: "PostToolBatch", since: clientVersion{2, 1, 118}, instead: "PostToolUse"},
	{name: "Stop", since: clientVersion{1, 0, 38}},
	{name: "PreCompact", since: clientVersion{1, 0, 48}},
	{name: "PostCompact", since: clientVersion{2, 1, 76}},
	{name: "SessionEnd", since: clientVersion{1, 0, 85}},
}

// execFormSince is the first client that runs a hook with no shell.
var execFormSince = clientVersion{2, 1, 139}

// claudePlaces are the files of one scope.
type claudePlaces struct {
	// settings takes the hooks, and private what the host ignores in an untrusted project's shared file.
	settings, private string
	servers           string
	serverKeys        []string
	command           string
}

func (i *Installer) claudePlaces(scope string) claudePlaces {
	dirs := i.Settings.Dirs
	dir := filepath.Join(dirs.Project, ".claude")
	p := claudePlaces{
		settings: filepath.Join(dir, "settings.json"), private: filepath.Join(dir, "settings.local.json"),
		servers: filepath.Join(dirs.Home, ".claude.json"), serverKeys: []string{"mcpServers", name},
	}
	if i.Getenv("CLAUDE_CONFIG_DIR") != "" {
		p.servers = filepath.Join(dirs.Claude, ".claude.json")
	}
	switch scope {
	case ScopeProject:
		p.servers = filepath.Join(dirs.Project, ".mcp.json")
	case ScopeLocal:
		p.settings, p.serverKeys = p.private, []string{"projects", projectKey(dirs.Project), "mcpServers", name}
	case ScopeUser:
		dir = dirs.Claude
		p.settings = filepath.Join(dir, "settings.json")
		p.private = p.settings
	}
	p.command = filepath.Join(dir, "commands", name+".md")
	return p
}

// projectKey is how .claude.json names a project: by the root of its repository if it has
// one, and for a linked worktree by that of the main one.
func projectKey(project string) string {
	if resolved, err := filepath.EvalSymlinks(project); err == nil {
		project = resolved
	}
	for dir := project; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		link, _, err := textfile.Read(filepath.Join(dir, ".git"), maxHostFile)
		if main, _, linked := strings.Cut(strings.TrimPrefix(string(link), "gitdir: "), "/.git/worktrees/"); linked && filepath.IsAbs(main) {
			return main
		} else if !textfile.Missing(err) {
			return filepath.ToSlash(dir)
		}
	}
	return filepath.ToSlash(project)
}

type statusLine struct {
	Type    string `json:"type"`
	Command string `json:"command"`
}

//go:embed command.md
var commandText string

// commandMark is how a slash command is known to be ours to replace.
const commandMark = "<!-- Written by `session-health install`. -->"

func (j *job) installClaude() {
	p, program := j.claudePlaces(j.Scope), j.program(j.Scope == ScopeProject)
	j.setHooks(j.open(p.settings), j.claudeHooks(program))
	j.setServer(j.open(p.servers), p.serverKeys, program)
	j.open(p.private).include(permissionRule, "permissions", "allow")
	if j.Scope == ScopeProject {
		j.open(p.private).exclude(name, "disabledMcpjsonServers")
		j.open(p.private).include(name, "enabledMcpjsonServers")
	}
	if j.Statusline {
		j.setStatusLine(p, program)
	}
	if text, _ := j.text(p.command); text == "" || strings.Contains(text, commandMark) {
		j.put(p.command, []byte(strings.ReplaceAll(commandText, "PROGRAM", quote(program))+"\n"+commandMark+"\n"))
	} else {
		j.note("%s is not ours, and was left as it is.", p.command)
	}
	if j.Scope != ScopeUser {
		j.ignoreOurFiles()
	}
	j.note("Start a new Claude Code session to load it. `session-health doctor` checks the result.")
}

// setServer keeps what the person added to the entry, such as `env` or `--allow`.
func (j *job) setServer(e *jsonEdit, keys []string, program string) {
	e.set("stdio", append(keys, "type")...)
	e.set(program, append(keys, "command")...)
	if !listHas(e.doc.Root().Get(keys...).Get("args"), "serve") {
		e.set([]string{"serve"}, append(keys, "args")...)
	}
}

func (j *job) claudeHooks(program string) (events []hookEvent) {
	client := j.clientVersion()
	handler := hookHandler{Type: "command", Command: quote(program) + " hook", Timeout: 5}
	if runtime.GOOS == "windows" && client.has(execFormSince) { // the shell may be Git Bash or PowerShell, which quote differently
		handler.Command, handler.Args = program, []string{"hook"}
	}
	for _, e := range claudeEvents {
		event := hookEvent{e.name, handler}
		if e.name == "PostCompact" {
			event.handler.Async, event.handler.Timeout = true, 15
		}
		if !client.has(e.since) {
			j.note("Your Claude Code is too old for %s. Install again after you update it.", e.name)
			event.name = e.instead
		}
		if event.name != "" {
			events = append(events, event)
		}
	}
	return events
}

// setStatusLine looks in every scope, since a status line in one hides that of a wider one.
func (j *job) setStatusLine(p claudePlaces, program string) {
	for _, scope := range []string{ScopeLocal, ScopeProject, ScopeUser} {
		path := j.claudePlaces(scope).settings
		if line := j.open(path).doc.Root().Get("statusLine"); line.Exists() && !j.isOurStatusLine(line) {
			j.note("You already have a status line in %s, and it was kept. To add ours to it, pipe its input to `%s statusline`.", path, quote(program))
			return
		}
	}
	j.open(p.settings).set(statusLine{"command", quote(program) + " statusline"}, "statusLine")
}

func (i *Installer) isOurStatusLine(line jsonfile.Node) bool {
	program, ours := i.ourProgram(line.Get("command").Text(), "statusline")
	return ours && !strings.ContainsAny(program, "|;&")
}

func (j *job) uninstallClaude() {
	p := j.claudePlaces(j.Scope)
	settings := j.open(p.settings)
	j.setHooks(settings, nil)
	if j.isOurStatusLine(settings.doc.Root().Get("statusLine")) {
		settings.remove("statusLine")
	}
	j.open(p.servers).remove(p.serverKeys...)
	if j.Scope == ScopeProject {
		j.open(p.private).exclude(name, "enabledMcpjsonServers")
	}
	// The project's two scopes share the rule, the command and the ignore file.
	if other, shares := map[string]string{ScopeProject: ScopeLocal, ScopeLocal: ScopeProject}[j.Scope]; shares && j.claudeRegistration(other).server != "" {
		j.note("It is still installed in %s scope.", other)
		return
	}
	j.open(p.private).exclude(permissionRule, "permissions", "allow")
	if text, _ := j.text(p.command); strings.Contains(text, commandMark) {
		j.put(p.command, nil)
	}
	if j.Scope != ScopeUser {
		j.unignoreOurFiles()
	}
}
