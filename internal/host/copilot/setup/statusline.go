package setup

import (
	"runtime"

	"sessionhealth/internal/host/files"
)

// setStatusLine sets ours if it was asked for, and otherwise keeps one that is there up to date.
func setStatusLine(j *files.Job, path, program string) {
	if j.Scope != files.ScopeUser {
		if j.Statusline {
			j.Note("The status line is set for all projects at once: add --statusline to %s.", everywhere)
		}
		return
	}
	obstacle := ""
	if runtime.GOOS == "windows" {
		obstacle = "Copilot CLI runs it with cmd, where ours cannot run beside it."
	}
	switch settings := j.OpenCommented(path); {
	case !j.Statusline:
		j.RefreshStatusLine(settings, program)
	case j.HasOtherStatusLine(settings):
		j.PairStatusLine(settings, settings, program, obstacle, false)
	default:
		settings.SetStatusLine(program)
	}
}
