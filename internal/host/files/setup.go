package files

import "sessionhealth/config"

// Name is what the binary and the server are called in a host's files.
const Name = "session-health"

// A scope says whom an install is for.
const (
	// ScopeProject is for everyone who works on one project, in files that can be committed.
	ScopeProject = "project"
	// ScopeLocal is for one person in one project.
	ScopeLocal = "local"
	// ScopeUser is for one person in every project.
	ScopeUser = "user"
)

// Setup is how one host is installed into and checked.
type Setup interface {
	About() About
	// Install and Uninstall gather their edits in the job. They write nothing themselves.
	Install(*Job)
	Uninstall(*Job)
	// Registration reads what one scope holds of ours.
	Registration(m *Machine, scope string) Registration
	// HookFiles lists the files whose hooks run in a session that starts in the project's folder.
	HookFiles(m *Machine) []string
	// Check adds the checks of `doctor` that are particular to the host. It is given the host's
	// scopes that hold something of ours.
	Check(m *Machine, registered []Registration, report *Report)
}

// About holds the plain facts of a host's set-up.
type About struct {
	// Name is the value of --host, and Title is what people call the host.
	Name, Title string
	// Scopes lists the scopes that the host has, the default first.
	Scopes []string
	// Install is the command to suggest to someone who has not installed yet.
	Install string
	// Each of Events must have a hook, and so must one of ToolEvents.
	Events, ToolEvents []string
	// HooksFix says what to do about hooks that are registered but do not run.
	HooksFix string
	// Trust, if set, says what the person must do before the host runs a new or changed hook.
	Trust string
	// OpinionCaveat says what a person should know before they turn the second opinion on.
	OpinionCaveat string
	// NeedsCommand is set if the host's client cannot be asked for a second opinion.
	NeedsCommand bool
	// ProjectServers is the file that holds a project's servers, if other hosts may read it too.
	ProjectServers string
	// HomeVariable moves the host's own folder. ProjectVariable, if the host has one, stands
	// for the project's folder in a command.
	HomeVariable, ProjectVariable string
	// Folders names the folders that an install may make. Each is removed with its last file.
	Folders []string
	// Private lists the files, relative to the project, that git must ignore.
	Private []string
}

// Machine is the computer and the project that are being set up.
type Machine struct {
	Dirs   config.Dirs
	Getenv func(string) string
	// Executable is the running binary.
	Executable string
}
