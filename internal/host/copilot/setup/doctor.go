package setup

import (
	"bytes"
	"path/filepath"
	"slices"

	"sessionhealth/config"
	"sessionhealth/internal/host/files"
	"sessionhealth/internal/plumbing/jsonfile"
	"sessionhealth/internal/plumbing/repo"
	"sessionhealth/internal/plumbing/textfile"
)

func (host) Registration(m *files.Machine, scope string) files.Registration {
	r := files.Registration{Host: hostName, Scope: scope, Reinstall: "`session-health install --host copilot --scope " + scope + "`"}
	p := placesOf(m, scope)
	m.ReadHooks(&r, p.hooks)
	var servers jsonfile.Node
	if scope == files.ScopeUser {
		servers = peekCommented(p.servers)
	}
	// A project's .mcp.json serves other hosts too, so only the hooks show an install for this one.
	if !servers.Exists() && (scope == files.ScopeUser || len(r.Hooks) > 0) {
		servers = r.Load(p.servers)
	}
	r.Server = servers.Get("mcpServers", name, "command").Text()
	for _, path := range []string{p.hooks, p.servers} {
		r.CheckEncoding(path, func(e textfile.Encoding) bool { return !e.Wide() })
	}
	return r
}

func (host) HookFiles(m *files.Machine) []string {
	return []string{placesOf(m, files.ScopeUser).hooks, placesOf(m, files.ScopeProject).hooks}
}

func (host) Check(m *files.Machine, registered []files.Registration, report *files.Report) {
	if len(registered) == 0 {
		return
	}
	p := placesOf(m, registered[0].Scope)
	if peekCommented(p.settings).Get("disableAllHooks").Text() == "true" {
		report.Add(files.StatusFault, files.CheckRegistration, "remove disableAllHooks from that file", "%s turns all hooks off", p.settings)
	}
	if registered[0].Scope == files.ScopeProject && !isTrusted(m, filepath.Dir(p.servers)) {
		report.Add(files.StatusWarn, "trust", trustFolder, "Copilot CLI reads a project's hooks and servers only in a folder that you trust")
	}
}

// peekCommented reads one of the files in which the host allows comments.
func peekCommented(path string) jsonfile.Node {
	doc, err := jsonfile.Load(path, files.MaxFile, jsonfile.Lenient)
	if err != nil {
		return jsonfile.Node{}
	}
	return doc.Root()
}

func isTrusted(m *files.Machine, folder string) bool {
	trusted := peekCommented(filepath.Join(Home(m.Dirs, m.Getenv), "config.json")).Get("trustedFolders").Elements()
	return slices.ContainsFunc(trusted, func(n jsonfile.Node) bool { return repo.Within(n.Text(), folder) || files.SameFile(n.Text(), folder) })
}

// Serves reports whether the hook that is running is the one to do the work. The host runs every copy
// that it finds, those of a Claude Code install and of the plugin too. Such a copy serves only where
// there is no install for this host.
func Serves(dirs config.Dirs, getenv func(string) string) bool {
	project := getenv("COPILOT_PROJECT_DIR")
	if project == "" { // the host did not start this run
		return true
	}
	for _, folder := range []string{filepath.Join(Home(dirs, getenv), "hooks"), filepath.Join(project, ".github", "hooks")} {
		if text, _, _ := textfile.Read(filepath.Join(folder, name+".json"), 1<<20); bytes.Contains(text, []byte(` hook"`)) {
			return files.SameFile(folder, getenv("COPILOT_HOOK_DIR"))
		}
	}
	return true
}
