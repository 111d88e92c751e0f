package setup

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"sessionhealth/internal/host/files"
	"sessionhealth/internal/plumbing/textfile"
)

// Which of a project's files Claude Code reads depends on where a session starts:
//
//   - .claude/settings.json: only that of the start folder.
//   - .claude/settings.local.json: that of the start folder, and that of the repository's main
//     checkout, from any sub-folder or worktree.
//   - .mcp.json: that of the start folder and of each folder above it.
//
// So a project install at the top of a repository puts its hooks in both settings files. The
// client runs a command that is registered twice only once.

const everywhere = "`session-health install --scope user`"

// noteCoverage says which sessions an install in a project does not reach.
func noteCoverage(j *files.Job) {
	var covers string
	switch at := j.Position(); {
	case at.Main == "":
		covers = "sessions that start in this folder. It is not a git repository, so those that start in a sub-folder run no hooks"
	case !at.AtTop():
		covers = "sessions that start in this folder. Those that start in a sub-folder or in another worktree run no hooks: to cover them, install in " + at.Main
	case j.Scope == files.ScopeProject:
		covers = "this repository, with its sub-folders and worktrees. A worktree outside this folder runs the hooks, but has no tools until .mcp.json is committed"
	default:
		covers = "this repository, with its sub-folders and worktrees"
	}
	j.Note("This covers %s. For every folder and project, use %s.", covers, everywhere)
}

// Registration gives what applies to a session that starts in the project's folder.
func (host) Registration(m *files.Machine, scope string) files.Registration {
	if scope == files.ScopeUser {
		return readScope(m, scope)
	}
	at := m.Position()
	project, local := readScope(m, files.ScopeProject), readScope(m, files.ScopeLocal)
	if at.Main != "" && !at.AtTop() {
		main := readScope(m.In(at.Main), files.ScopeLocal)
		maps.Copy(main.Hooks, local.Hooks)
		local.Hooks, local.Plugin = main.Hooks, local.Plugin || main.Plugin
		local.StopSeconds = cmp.Or(local.StopSeconds, main.StopSeconds)
		local.Broken = append(local.Broken, main.Broken...)
		if main.Since.After(local.Since) {
			local.Since = main.Since
		}
	}
	if project.Server == "" {
		findInstallElsewhere(m, at, &project)
	}
	// Hooks in the private file are the project scope's, unless the local scope is installed too.
	if project.Found() && local.Server == "" {
		maps.Copy(local.Hooks, project.Hooks)
		project.Hooks, local.Hooks = local.Hooks, nil
		project.StopSeconds = cmp.Or(min(project.StopSeconds, local.StopSeconds), project.StopSeconds, local.StopSeconds)
		if local.Since.After(project.Since) {
			project.Since = local.Since
		}
	}
	if scope == files.ScopeLocal {
		return local
	}
	return project
}

// readScope reads the files that an install in this folder writes.
func readScope(m *files.Machine, scope string) files.Registration {
	r, p := files.Registration{Host: hostName, Scope: scope, Reinstall: "`session-health install --scope " + scope + "`"}, placesOf(m, scope)
	for _, plugin := range m.ReadHooks(&r, p.settings).Get("enabledPlugins").Members() {
		r.Plugin = r.Plugin || strings.HasPrefix(plugin.Key, name+"@") && plugin.Text() == "true"
	}
	r.Server = r.Load(p.servers).Get(p.serverKeys...).Get("command").Text()
	r.CheckEncoding(p.settings, func(e textfile.Encoding) bool { return !e.Wide() || e.Mark() == "\xff\xfe" })
	r.CheckEncoding(p.servers, func(e textfile.Encoding) bool { return !e.Wide() })
	return r
}

// findInstallElsewhere looks for a project install above the folder, or in the main checkout.
func findInstallElsewhere(m *files.Machine, at files.Position, r *files.Registration) {
	server := func(dir string) string {
		p := placesOf(m.In(dir), files.ScopeProject)
		root, _ := files.Peek(p.servers)
		return root.Get(p.serverKeys...).Get("command").Text()
	}
	for _, dir := range at.Upwards() {
		if r.Server = server(dir); r.Server != "" {
			r.From, r.Reinstall = dir, r.Reinstall+" in "+dir
			r.Extend = "run " + everywhere + ", or `session-health install` in this folder"
			if dir == at.Main {
				r.Extend = "run " + r.Reinstall + " again, or " + everywhere
			}
			return
		}
	}
	if at.Main != "" && server(at.Main) != "" {
		r.From, r.Reinstall = at.Main, r.Reinstall+" in "+at.Main
		r.Extend = "run " + everywhere + ", or commit .mcp.json and .claude/settings.json and bring them into this worktree"
	}
}

// checkCoverage warns at the top of a repository whose hooks are only in the shared file, as after
// a clone or an install by an earlier release.
func checkCoverage(m *files.Machine, registered []files.Registration, report *files.Report) {
	forUser := slices.ContainsFunc(registered, func(r files.Registration) bool {
		return r.Scope == files.ScopeUser && (r.Plugin || len(r.Hooks) > 0)
	})
	if forUser || !m.Position().AtTop() || len(readScope(m, files.ScopeProject).Hooks) == 0 {
		return
	}
	if len(readScope(m, files.ScopeLocal).Hooks) == 0 {
		report.Add(files.StatusWarn, files.CheckCoverage, "run `session-health install` again, or "+everywhere,
			"sessions that start in a sub-folder, or in a worktree where .claude/settings.json is not committed, run no hooks")
	}
}
