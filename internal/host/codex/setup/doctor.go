package setup

import (
	"cmp"
	"path/filepath"

	"github.com/pelletier/go-toml/v2"

	"sessionhealth/internal/host/files"
	"sessionhealth/internal/plumbing/textfile"
)

// Registration gives what applies to a session that starts in the project's folder. Codex reads
// the .codex of that folder and, in a repository, of each one above it up to the checkout's top.
func (host) Registration(m *files.Machine, scope string) files.Registration {
	r := readScope(m, scope)
	if scope == files.ScopeUser || r.Found() {
		return r
	}
	at := m.Position()
	reaches := at.Checkout != ""
	for _, dir := range append(at.Upwards(), at.Main) {
		// The user's own .codex is above most projects, and is no project's.
		isUsers := files.SameFile(filepath.Join(dir, ".codex"), m.Dirs.Codex) || files.SameFile(dir, m.Dirs.Home)
		if there := readScope(m.In(dir), scope); dir != "" && !isUsers && there.Found() {
			if reaches {
				r = there
			}
			r.From, r.Reinstall = dir, r.Reinstall+" in "+dir
			r.Extend = "run " + everywhere + ", which covers every folder"
			break
		}
		reaches = reaches && dir != at.Checkout
	}
	return r
}

// HookFiles implements files.Setup.
func (host) HookFiles(m *files.Machine) []string {
	users, _ := filesOf(m, files.ScopeUser)
	paths, at := []string{users}, m.Position()
	for _, dir := range at.Upwards() {
		projects, _ := filesOf(m.In(dir), files.ScopeProject)
		if paths = append(paths, projects); at.Checkout == "" || dir == at.Checkout {
			break
		}
	}
	return paths
}

func readScope(m *files.Machine, scope string) files.Registration {
	r := files.Registration{Host: hostName, Scope: scope, Reinstall: "`session-health install --host codex --scope " + scope + "`"}
	hooksFile, configFile := filesOf(m, scope)
	m.ReadHooks(&r, hooksFile)
	r.CheckEncoding(hooksFile, func(e textfile.Encoding) bool { return !e.Wide() && e.Mark() == "" })
	r.CheckEncoding(configFile, func(e textfile.Encoding) bool { return !e.Wide() })
	text, _, _ := textfile.Read(configFile, files.MaxFile)
	var err error
	if r.Server, err = serverProgram(configFile, string(text)); err != nil {
		r.Broken = append(r.Broken, err)
	}
	return r
}

// Check finds settings that turn session-health off, and hooks that an earlier release registered
// with no room for a long brief.
func (host) Check(m *files.Machine, registered []files.Registration, report *files.Report) {
	for _, r := range registered {
		hooksFile, configFile := filesOf(m.In(cmp.Or(r.From, m.Dirs.Project)), r.Scope)
		checkSwitches(configFile, report)
		root, _ := files.Peek(hooksFile)
		for _, h := range m.OurHandlers(root, "SessionStart") {
			if !h.Get("additionalContextLimit").Exists() {
				report.Add(files.StatusWarn, "brief", "run "+r.Reinstall+", and trust the changed hooks with /hooks",
					"the SessionStart hook in %s has no additionalContextLimit, so Codex may cut a long brief", hooksFile)
			}
		}
	}
}

func checkSwitches(configFile string, report *files.Report) {
	var config struct {
		Features struct{ Hooks *bool }
		Servers  map[string]struct{ Enabled *bool } `toml:"mcp_servers"`
	}
	text, _, _ := textfile.Read(configFile, files.MaxFile)
	_ = toml.Unmarshal(text, &config) // readScope reports a file that does not parse
	if on := config.Features.Hooks; on != nil && !*on {
		report.Add(files.StatusFault, files.CheckRegistration, "remove `hooks = false` from [features] in that file", "%s turns all hooks off", configFile)
	}
	if on := config.Servers[name].Enabled; on != nil && !*on {
		report.Add(files.StatusFault, files.CheckRegistration, "remove `enabled = false` from [mcp_servers."+name+"] in that file", "%s turns the MCP server off", configFile)
	}
}
