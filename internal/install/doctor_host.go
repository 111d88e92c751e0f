package install

import (
	"maps"
	"os"
	"slices"
	"strings"

	"sessionhealth/internal/jsonfile"
	"sessionhealth/transcript"
)

func (d *doctor) checkHostFiles(all []registration) {
	for _, r := range all {
		for _, err := range r.broken {
			d.add(StatusFault, "host files", "mend the file; the host cannot read it either", "%v", err)
		}
		for _, path := range r.originals {
			d.add(StatusFault, "original hooks", "delete the entries that run *-session-health.sh from that file",
				"%s still runs the original bash hooks, which say everything a second time", path)
		}
	}
}

func (d *doctor) checkRegistration() {
	const check = "registration"
	if len(d.registered) == 0 {
		d.add(StatusFault, check, "run `session-health install`, or `session-health install --host codex`", "not registered with Claude Code or Codex for this project")
	}
	var names []string
	for _, r := range d.registered {
		names = append(names, r.String())
		// The scopes of one host add up, and the plugin brings everything.
		anywhere := func(has func(registration) bool) bool {
			return slices.ContainsFunc(d.registered, func(other registration) bool { return other.host == r.host && (other.plugin || has(other)) })
		}
		if !anywhere(func(other registration) bool { return other.server != "" }) {
			d.add(StatusFault, check, "run "+r.reinstall(), "the MCP server is not registered (%s)", &r)
		}
		missing := slices.DeleteFunc([]string{"SessionStart", "UserPromptSubmit", "Stop", "PreCompact"}, func(event string) bool {
			return anywhere(func(other registration) bool { return other.hooks[event] != "" })
		})
		if !anywhere(func(other registration) bool { return other.hooks["PostToolBatch"]+other.hooks["PostToolUse"] != "" }) {
			missing = append(missing, "tool calls")
		}
		if len(missing) > 0 {
			d.add(StatusFault, check, "run "+r.reinstall(), "hooks are not registered for %s (%s)", strings.Join(missing, ", "), &r)
		}
	}
	for _, scope := range []string{ScopeLocal, ScopeProject, ScopeUser} {
		path := d.claudePlaces(scope).settings
		if root, _ := peek(path); root.Get("disableAllHooks").Text() == "true" {
			d.add(StatusFault, check, "remove disableAllHooks from that file", "%s turns all hooks off", path)
		}
	}
	d.otherwise(check, "%s", strings.Join(names, "; "))
}

func (d *doctor) checkBinaries() {
	const check = "binary"
	var found []string
	for _, r := range d.registered {
		for _, program := range append(slices.Sorted(maps.Values(r.hooks)), r.server) {
			path, exists := d.lookPath(os.Expand(program, func(variable string) string {
				if variable == "CLAUDE_PROJECT_DIR" {
					return d.Settings.Dirs.Project
				}
				return d.Getenv(variable)
			}))
			if !exists {
				path, exists = d.lookPath(program)
			}
			if exists && !slices.Contains(found, path) {
				found = append(found, path)
			} else if !exists && program != "" {
				d.add(StatusFault, check, "run "+r.reinstall()+" from the binary's new place", "%s is registered (%s), but it has moved or is not on PATH", program, &r)
			}
		}
	}
	if len(found) > 0 {
		d.otherwise(check, "%s", strings.Join(found, ", "))
	}
}

// checkApproval covers the two things that Claude Code asks the person about.
func (d *doctor) checkApproval() {
	servers := slices.DeleteFunc(slices.Clone(d.registered), func(r registration) bool { return r.host != transcript.HostClaude || r.server == "" })
	if len(servers) == 0 {
		return
	}
	local := d.claudePlaces(ScopeLocal)
	state, _ := peek(local.servers)
	project := state.Get(local.serverKeys[:2]...)
	sources, scopes := []jsonfile.Node{project}, []string{ScopeLocal, ScopeUser}
	if project.Get("hasTrustDialogAccepted").Text() == "true" { // until then the shared file counts for nothing
		scopes = append(scopes, ScopeProject)
	}
	for _, scope := range scopes {
		root, _ := peek(d.claudePlaces(scope).settings)
		sources = append(sources, root)
	}
	says := func(test func(jsonfile.Node) bool) bool { return slices.ContainsFunc(sources, test) }
	mend := "run " + servers[0].reinstall()
	if len(servers) == 1 && servers[0].scope == ScopeProject {
		approved := says(func(n jsonfile.Node) bool {
			return listHas(n.Get("enabledMcpjsonServers"), name) || n.Get("enableAllProjectMcpServers").Text() == "true"
		})
		if !approved || says(func(n jsonfile.Node) bool { return listHas(n.Get("disabledMcpjsonServers"), name) }) {
			d.add(StatusFault, "approval", mend+", or approve it with /mcp", "the server in .mcp.json is not approved, so Claude Code does not start it")
		}
		d.otherwise("approval", "the project's server is approved")
	}
	if !says(func(n jsonfile.Node) bool {
		allow := n.Get("permissions", "allow")
		return listHas(allow, permissionRule) || listHas(allow, permissionRule+"__*")
	}) {
		d.add(StatusFault, "permission", mend, "the permission rule %s is missing, so every tool call asks first", permissionRule)
	}
	d.otherwise("permission", "%s is allowed", permissionRule)
}
