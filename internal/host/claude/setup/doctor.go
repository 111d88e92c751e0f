package setup

import (
	"slices"

	"sessionhealth/internal/host/files"
	"sessionhealth/internal/plumbing/jsonfile"
)

// HookFiles lists the settings files that apply here, and the project's shared one last.
func (host) HookFiles(m *files.Machine) []string {
	paths := []string{placesOf(m, files.ScopeUser).settings, placesOf(m, files.ScopeLocal).settings}
	if at := m.Position(); at.Main != "" && !at.AtTop() {
		paths = append(paths, placesOf(m.In(at.Main), files.ScopeLocal).settings)
	}
	return append(paths, placesOf(m, files.ScopeProject).settings)
}

func (h host) Check(m *files.Machine, registered []files.Registration, report *files.Report) {
	for _, path := range h.HookFiles(m) {
		if root, _ := files.Peek(path); root.Get("disableAllHooks").Text() == "true" {
			report.Add(files.StatusFault, files.CheckRegistration, "remove disableAllHooks from that file", "%s turns all hooks off", path)
		}
	}
	checkCoverage(m, registered, report)
	checkSummaryHook(registered, report)
	checkApproval(m, registered, report)
}

// checkSummaryHook finds hooks that an earlier release registered, which never see the summary.
func checkSummaryHook(registered []files.Registration, report *files.Report) {
	hooked := slices.IndexFunc(registered, func(r files.Registration) bool { return len(r.Hooks) > 0 })
	if hooked < 0 || slices.ContainsFunc(registered, func(r files.Registration) bool { return r.Hooks["SubagentStop"] != "" }) {
		return
	}
	report.Add(files.StatusWarn, "brief", "run "+registered[hooked].Reinstall,
		"there is no SubagentStop hook, so the brief after a compaction cannot see what the host's summary already says")
}

// checkApproval covers the two things that Claude Code asks the person about.
func checkApproval(m *files.Machine, registered []files.Registration, report *files.Report) {
	servers := slices.DeleteFunc(slices.Clone(registered), func(r files.Registration) bool { return r.Server == "" })
	if len(servers) == 0 {
		return
	}
	local := placesOf(m, files.ScopeLocal)
	state, _ := files.Peek(local.servers)
	project := state.Get(local.serverKeys[:2]...)
	sources, paths := []jsonfile.Node{project}, host{}.HookFiles(m)
	if project.Get("hasTrustDialogAccepted").Text() != "true" { // until then the shared file counts for nothing
		paths = paths[:len(paths)-1]
	}
	for _, path := range paths {
		root, _ := files.Peek(path)
		sources = append(sources, root)
	}
	says := func(test func(jsonfile.Node) bool) bool { return slices.ContainsFunc(sources, test) }
	fix := "run " + servers[0].Reinstall
	if servers[0].From != "" {
		fix = servers[0].Extend
	}
	if len(servers) == 1 && servers[0].Scope == files.ScopeProject {
		approved := says(func(n jsonfile.Node) bool {
			return files.ListHas(n.Get("enabledMcpjsonServers"), name) || n.Get("enableAllProjectMcpServers").Text() == "true"
		})
		if !approved || says(func(n jsonfile.Node) bool { return files.ListHas(n.Get("disabledMcpjsonServers"), name) }) {
			report.Add(files.StatusFault, "approval", fix+", or approve it with /mcp", "the server in .mcp.json is not approved, so Claude Code does not start it")
		}
		report.Otherwise("approval", "the project's server is approved")
	}
	if !says(func(n jsonfile.Node) bool {
		allow := n.Get("permissions", "allow")
		return files.ListHas(allow, permissionRule) || files.ListHas(allow, permissionRule+"__*")
	}) {
		report.Add(files.StatusFault, "permission", fix, "the permission rule %s is missing, so every tool call asks first", permissionRule)
	}
	report.Otherwise("permission", "%s is allowed", permissionRule)
}
