package install

import (
	"slices"

	"sessionhealth/internal/host"
	hosts "sessionhealth/internal/host/all"
	"sessionhealth/internal/host/files"
	"sessionhealth/internal/plumbing/problem"
)

// AllHosts is the value of --host that stands for every client on this machine.
const AllHosts = "all"

// A target is one scope of one host.
type target struct {
	files.Setup
	scope string
	// byPlugin is set if our plugin does the work there, so that only the binary needs looking after.
	byPlugin bool
}

// targets returns what the options name, with a note on each host that is passed over.
func (i *Installer) targets(o Options) (list []target, notes []string, err error) {
	if o.Host != AllHosts {
		t, err := namedTarget(o)
		return []target{t}, nil, err
	}
	if scopes := []string{files.ScopeProject, files.ScopeLocal, files.ScopeUser}; o.Scope != "" && !slices.Contains(scopes, o.Scope) {
		return nil, nil, problem.New("--scope is %q", o.Scope).WithHint("use %s", either(scopes))
	}
	for _, h := range hosts.All {
		setup, installed := h.Setup(), i.installedScopes(h.Setup())
		switch {
		case len(installed) == 0 && !i.hasClient(h):
			notes = append(notes, h.Title()+" was not found.")
		case o.Scope == "":
			if !slices.Contains(installed, files.ScopeUser) {
				installed = append(installed, files.ScopeUser)
			}
			for _, scope := range installed {
				r := setup.Registration(i.machine(), scope)
				list = append(list, target{setup, scope, scope == files.ScopeUser && r.Plugin && r.Server == "" && len(r.Hooks) == 0})
			}
		case slices.Contains(setup.About().Scopes, o.Scope):
			list = append(list, target{Setup: setup, scope: o.Scope})
		default:
			notes = append(notes, h.Title()+" has no "+o.Scope+" scope, and was left alone.")
		}
	}
	return list, notes, nil
}

func namedTarget(o Options) (target, error) {
	setup := setupOf(o.Host)
	if setup == nil {
		return target{}, problem.New("--host is %q", o.Host).WithHint("use %s", either(HostNames()))
	}
	scopes := setup.About().Scopes
	if o.Scope == "" {
		o.Scope = scopes[0]
	}
	if !slices.Contains(scopes, o.Scope) {
		return target{}, problem.New("--scope is %q", o.Scope).WithHint("for %s, use %s", o.Host, either(scopes))
	}
	return target{Setup: setup, scope: o.Scope}, nil
}

// installedScopes lists the scopes in which `install` was run, for the user or in this folder.
func (i *Installer) installedScopes(setup files.Setup) []string {
	m := i.machine()
	return slices.DeleteFunc(slices.Clone(setup.About().Scopes), func(scope string) bool {
		r := setup.Registration(m, scope)
		// In the home folder, a project's files are the user's own.
		return r.From != "" || r.Server == "" || len(r.Hooks) == 0 || scope != files.ScopeUser && files.SameFile(m.Dirs.Project, m.Dirs.Home)
	})
}

// hasClient also goes by sessions, since an editor or a desktop app brings a client that is not on
// PATH. A host's folder proves nothing: session-health keeps its own files in one.
func (i *Installer) hasClient(h host.Host) bool {
	_, onPath := i.machine().LookPath(h.Name())
	return onPath || len(h.Sessions(host.Env{Dirs: i.Settings.Dirs, Getenv: i.Getenv}, "")) > 0
}
