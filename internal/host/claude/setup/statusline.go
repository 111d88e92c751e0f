package setup

import (
	"runtime"

	"sessionhealth/internal/host/files"
)

// theirStatusLine returns the file with the person's status line, or "". One in a narrower scope
// hides that of a wider one.
func theirStatusLine(j *files.Job, scopes ...string) (path string) {
	for _, scope := range scopes {
		path := placesOf(j.Machine, scope).settings
		if j.HasOtherStatusLine(j.Open(path)) {
			return path
		}
	}
	return ""
}

func setStatusLine(j *files.Job, p places, program string) {
	path := theirStatusLine(j, files.ScopeLocal, files.ScopeProject, files.ScopeUser)
	if j.Scope == files.ScopeUser && path != "" && path != p.settings {
		own := theirStatusLine(j, files.ScopeUser)
		if own == "" && !j.Beside {
			j.Note("You already have a status line in %s, and it was kept. To set ours for your other projects, add --beside.", path)
			return
		}
		j.Note("In this project the status line in %s hides the one for all projects. To show ours here too, run `session-health install --scope local --beside`.", path)
		path = own
	}
	// A copy is made afresh, since the original may have changed or gone.
	private := j.Open(p.private)
	hadCopy := files.HasCopiedStatusLine(private)
	dropCopy := func() {
		if hadCopy {
			private.Remove("statusLine")
		}
	}
	switch path {
	case "":
		dropCopy()
		j.Open(p.settings).SetStatusLine(program)
	case p.settings, p.private:
		if j.PairStatusLine(j.Open(path), j.Open(path), program, pairObstacle(j.Machine), hadCopy) {
			dropCopy()
		}
	default: // the copy goes in the private file, as the person's command is not for the project's other people
		j.PairStatusLine(j.Open(path), private, program, pairObstacle(j.Machine), hadCopy)
	}
}

// pairObstacle is empty if the client runs a status line with sh. On Windows it needs Git Bash.
func pairObstacle(m *files.Machine) string {
	if _, hasGit := m.LookPath("git"); runtime.GOOS != "windows" || hasGit || m.Getenv("CLAUDE_CODE_GIT_BASH_PATH") != "" {
		return ""
	}
	return "Ours can run beside it only where Git Bash is installed."
}
