package install

import (
	"cmp"
	"maps"
	"os"
	"slices"
	"strings"

	"sessionhealth/internal/host/files"
)

const encodingFix = "save it as UTF-8 with no byte-order mark"

func (d *doctor) checkHostFiles(all []files.Registration) {
	for _, r := range d.registered {
		for _, cause := range r.Misencoded {
			d.Add(files.StatusFault, "host files", encodingFix, "%s", cause)
		}
	}
	for _, r := range all {
		for _, err := range r.Broken {
			d.Add(files.StatusFault, "host files", "fix the file; the host cannot read it either", "%v", err)
		}
		for _, path := range r.Originals {
			d.Add(files.StatusFault, "original hooks", "delete the entries that run *-session-health.sh from that file",
				"%s still runs the original bash hooks, which say everything a second time", path)
		}
	}
}

func (d *doctor) checkRegistration() {
	const check = files.CheckRegistration
	if len(d.registered) == 0 {
		d.Add(files.StatusFault, check, "run "+eachHost(", or ", func(a files.About) string { return a.Install }),
			"not registered with %s for this project", eachHost(" or ", func(a files.About) string { return a.Title }))
	}
	for _, r := range d.registered {
		hasServer, missing := d.inForce(r.Host)
		switch {
		case r.From != "" && (!hasServer || len(missing) > 0):
			d.Add(files.StatusFault, files.CheckCoverage, r.Extend, "the install in %s (%s) does not reach this folder: a session that starts here %s",
				r.From, &r, lacks(hasServer, len(missing) == 0))
			continue
		case !hasServer:
			d.Add(files.StatusFault, check, "run "+r.Reinstall, "the MCP server is not registered (%s)", &r)
		}
		if len(missing) > 0 {
			d.Add(files.StatusFault, check, "run "+r.Reinstall, "hooks are not registered for %s (%s)", strings.Join(missing, ", "), &r)
		}
	}
	var names []string
	for _, setup := range setups() {
		own := slices.DeleteFunc(slices.Clone(d.registered), func(r files.Registration) bool { return r.Host != setup.About().Name })
		setup.Check(d.machine, own, &d.Report)
		for _, r := range own {
			if names = append(names, r.String()); r.From != "" {
				names[len(names)-1] += ", in " + r.From
			}
		}
	}
	d.Otherwise(check, "%s", strings.Join(names, "; "))
}

// inForce adds up the scopes of one host, and returns the events that have no hook in any.
func (d *doctor) inForce(host string) (hasServer bool, missing []string) {
	hooks := map[string]string{}
	for _, r := range d.registered {
		if r.Host != host {
			continue
		} else if r.Plugin {
			return true, nil
		}
		hasServer = hasServer || r.Server != ""
		maps.Copy(hooks, r.Hooks)
	}
	hooked := func(event string) bool { return hooks[event] != "" }
	missing = slices.DeleteFunc(slices.Clone(about(host).Events), hooked)
	if !slices.ContainsFunc(about(host).ToolEvents, hooked) {
		missing = append(missing, "tool calls")
	}
	return hasServer, missing
}

func lacks(hasServer, hasHooks bool) string {
	switch {
	case hasServer:
		return "has the tools, but runs no hooks"
	case hasHooks:
		return "runs the hooks, but has no tools"
	}
	return "runs no hooks and has no tools"
}

func (d *doctor) checkBinaries() {
	const check = "binary"
	var found []string
	for _, r := range d.registered {
		for _, program := range append(slices.Sorted(maps.Values(r.Hooks)), r.Server) {
			path, exists := d.machine.LookPath(os.Expand(program, func(variable string) string {
				if variable == about(r.Host).ProjectVariable {
					return cmp.Or(r.From, d.machine.Dirs.Project)
				}
				return d.Getenv(variable)
			}))
			if !exists {
				path, exists = d.machine.LookPath(program)
			}
			if exists && !slices.Contains(found, path) {
				if found = append(found, path); d.machine.IsOutdatedCopy(path) {
					d.Add(files.StatusWarn, check, "run "+r.Reinstall, "%s is an older copy than the package that npm now has", path)
				}
			} else if !exists && program != "" {
				d.Add(files.StatusFault, check, "run "+r.Reinstall+" from the binary's new place", "%s is registered (%s), but it has moved or is not on PATH", program, &r)
			}
		}
	}
	if len(found) > 0 {
		d.Otherwise(check, "%s", strings.Join(found, ", "))
	}
}
