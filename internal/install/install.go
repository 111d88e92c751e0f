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

// Result is what was done in each host and scope, with what holds for them all.
type Result struct {
	Outcomes []files.Outcome
	Notes    []string
}

// Install registers the server, the hooks and what goes with them. It is safe to repeat. A host that
// cannot be set up does not keep the others from it, so there may be a result and an error.
func (i *Installer) Install(o Options) (Result, error) {
	targets, notes, err := i.targets(o)
	if err != nil {
		return Result{}, err
	} else if len(targets) == 0 {
		return Result{}, problem.New("there is nothing to set up: %s", strings.Join(notes, " ")).
			WithHint("put a client on PATH, or name one with --host")
	}
	var setups []files.Setup
	for _, t := range targets {
		setups = append(setups, t.Setup)
	}
	setups = slices.Compact(setups)
	mayBeOffered := o.SecondOpinion == nil
	o = i.settleOpinion(o, setups)
	o.Statusline = o.Statusline || o.Beside
	outcomes, err := i.run(o, targets, i.planInstall)
	if len(outcomes) > 0 {
		notes = append(notes, i.opinionNotes(o, mayBeOffered, setups)...)
	}
	return Result{outcomes, notes}, err
}

func (i *Installer) planInstall(t target, j *files.Job) {
	if j.SecondOpinion != nil {
		i.switchOpinion(j, *j.SecondOpinion)
	}
	if t.byPlugin {
		j.Program(false)
		j.Note("The plugin brings the hooks and the server, so they were not registered a second time.")
		return
	}
	t.Install(j)
	if _, found := j.LookPath(files.Name); !found { // as after `npx` or `go run`; alerts name commands to type
		j.Next("Add " + filepath.Dir(j.Program(false)) + " to your PATH, so that you can type session-health's commands.")
	}
	if j.Scope != files.ScopeUser {
		i.ignoreOurFiles(j)
	}
	for _, cause := range t.Registration(j.Machine, j.Scope).Misencoded {
		j.Note("%s: %s.", cause, encodingFix)
	}
}

// Uninstall removes what Install added. Logs, notes, checkpoints and the person's settings stay.
func (i *Installer) Uninstall(o Options) (r Result, err error) {
	targets, _, err := i.targets(o)
	if err != nil {
		return r, err
	}
	// A project's files may be a whole team's, so they go only if the scope or the host is named.
	found := len(targets)
	targets = slices.DeleteFunc(targets, func(t target) bool { return o.Host == AllHosts && o.Scope == "" && t.scope == files.ScopeProject })
	r.Outcomes, err = i.run(o, targets, func(t target, j *files.Job) {
		t.Uninstall(j)
		if j.Scope != files.ScopeUser {
			i.unignoreOurFiles(j)
		}
	})
	if err != nil || len(targets) == found && slices.ContainsFunc(r.Outcomes, func(o files.Outcome) bool { return len(o.Changes) > 0 }) {
		return r, err
	}
	if len(targets) == 0 {
		r.Notes = append(r.Notes, "Nothing to change.")
	}
	for _, left := range registrations(i.machine()) {
		if left.From == "" && (left.Server != "" || len(left.Hooks) > 0) {
			r.Notes = append(r.Notes, fmt.Sprintf("It is still installed in another place. To remove that, run `session-health uninstall --host %s --scope %s`.", left.Host, left.Scope))
		}
	}
	return r, nil
}

func (i *Installer) machine() *files.Machine {
	m := files.Machine{Dirs: i.Settings.Dirs, Getenv: i.Getenv, Executable: i.Executable}
	m.Dirs.Project = m.Dirs.Folder // a host reads its files by where a session starts
	return m.In(i.Folder)
}

// run makes one job of each target.
func (i *Installer) run(o Options, targets []target, plan func(target, *files.Job)) (outcomes []files.Outcome, err error) {
	for _, t := range targets {
		about := t.About()
		if i.Settings.Dirs.Home == "" && i.Getenv(about.HomeVariable) == "" {
			return outcomes, problem.New("there is no home folder").WithHint("set HOME")
		}
		o.Host, o.Scope = about.Name, t.scope
		o.SharesServer = t.scope == files.ScopeProject && sharesServer(i.machine(), about)
		outcome, failure := i.machine().Run(about, o, i.Store.Receipts(), func(j *files.Job) { plan(t, j) })
		switch {
		case failure == nil:
			outcomes, o.SecondOpinion = append(outcomes, outcome), nil // one job writes the setting
		case len(targets) == 1:
			return nil, failure
		default:
			cause, hint := problem.Split(failure)
			err = errors.Join(err, fmt.Errorf("%s, %s scope: %s; %s", about.Title, t.scope, cause, hint))
		}
	}
	return outcomes, err
}

// registrations reads every scope of every host.
func registrations(m *files.Machine) (all []files.Registration) {
	for _, setup := range setups() {
		for _, scope := range setup.About().Scopes {
			r := setup.Registration(m, scope)
			if scope == files.ScopeProject && len(r.Hooks) == 0 && sharesServer(m, setup.About()) {
				r.Server, r.From = "", "" // it was put there for the other host
			}
			all = append(all, r)
		}
	}
	return all
}

// sharesServer reports whether another host is installed in the project, and reads its servers from the same file.
func sharesServer(m *files.Machine, a files.About) bool {
	return slices.ContainsFunc(setups(), func(s files.Setup) bool {
		other := s.About()
		return other.Name != a.Name && a.ProjectServers != "" && other.ProjectServers == a.ProjectServers &&
			len(s.Registration(m, files.ScopeProject).Hooks) > 0
	})
}
