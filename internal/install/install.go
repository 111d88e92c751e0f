package install

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"sessionhealth/internal/host/files"
	"sessionhealth/internal/monitor"
	"sessionhealth/internal/plumbing/problem"
)

// Options say where and what to install.
type Options = files.Options

// Installer works on the hosts' files for one project.
type Installer struct {
	*monitor.Monitor
	Getenv func(string) string
	// Executable is the running binary.
	Executable string
	// Folder is where the command was run. The hosts go by that, also where it is a sub-folder or
	// a worktree of the project.
	Folder string
}

// New returns the installer of the running binary, in the working directory.
func New(m *monitor.Monitor, getenv func(string) string) (*Installer, error) {
	folder := "."
	for _, setup := range setups() {
		folder = cmp.Or(getenv(setup.About().ProjectVariable), folder)
	}
	folder, folderErr := filepath.Abs(folder)
	executable, err := os.Executable()
	return &Installer{m, getenv, executable, folder}, errors.Join(err, folderErr)
}

// Install registers the server, the hooks and what goes with them. It is safe to repeat.
func (i *Installer) Install(o Options) (files.Outcome, error) {
	o.Statusline = o.Statusline || o.Beside
	outcome, err := i.run(o, func(setup files.Setup, j *files.Job) {
		setup.Install(j)
		if j.Scope != files.ScopeUser {
			i.ignoreOurFiles(j)
		}
	})
	if err != nil {
		return outcome, err
	}
	for _, cause := range setupOf(o.Host).Registration(i.machine(), outcome.Scope).Misencoded {
		outcome.Notes = append(outcome.Notes, cause+": "+encodingFix+".")
	}
	return outcome, nil
}

// Uninstall removes what Install added. Logs, notes and checkpoints stay.
func (i *Installer) Uninstall(o Options) (files.Outcome, error) {
	outcome, err := i.run(o, func(setup files.Setup, j *files.Job) {
		setup.Uninstall(j)
		if j.Scope != files.ScopeUser {
			i.unignoreOurFiles(j)
		}
	})
	if err != nil || len(outcome.Changes) > 0 {
		return outcome, err
	}
	for _, r := range registrations(i.machine()) {
		if r.From == "" && (r.Server != "" || len(r.Hooks) > 0) {
			outcome.Notes = append(outcome.Notes, fmt.Sprintf("It is still installed in another place. To remove that, run `session-health uninstall --host %s --scope %s`.", r.Host, r.Scope))
		}
	}
	return outcome, nil
}

func (i *Installer) machine() *files.Machine {
	m := files.Machine{Dirs: i.Settings.Dirs, Getenv: i.Getenv, Executable: i.Executable}
	m.Dirs.Project = m.Dirs.Folder // a host reads its files by where a session starts
	return m.In(i.Folder)
}

func (i *Installer) run(o Options, plan func(files.Setup, *files.Job)) (files.Outcome, error) {
	setup := setupOf(o.Host)
	if setup == nil {
		return files.Outcome{}, problem.New("--host is %q", o.Host).WithHint("use %s", strings.Join(HostNames(), " or "))
	}
	about := setup.About()
	if o.Scope == "" {
		o.Scope = about.Scopes[0]
	}
	if !slices.Contains(about.Scopes, o.Scope) {
		return files.Outcome{}, problem.New("--scope is %q", o.Scope).WithHint("for %s, use %s", o.Host, strings.Join(about.Scopes, " or "))
	}
	if i.Settings.Dirs.Home == "" && i.Getenv(about.HomeVariable) == "" {
		return files.Outcome{}, problem.New("there is no home folder").WithHint("set HOME")
	}
	return i.machine().Run(about, o, &i.Store, func(j *files.Job) { plan(setup, j) })
}

// registrations reads every scope of every host.
func registrations(m *files.Machine) (all []files.Registration) {
	for _, setup := range setups() {
		for _, scope := range setup.About().Scopes {
			all = append(all, setup.Registration(m, scope))
		}
	}
	return all
}
