package host

import (
	"cmp"
	"os"
	"time"

	"sessionhealth/internal/host/files"
)

// StopTimeout returns how long the host lets our Stop hook run, by the few small files that register
// hooks. It reports false if none of them does, as when a plugin brings the hook.
func StopTimeout(h Host, env Env) (time.Duration, bool) {
	executable, _ := os.Executable() // needed only to know a binary that was renamed
	m := (&files.Machine{Dirs: env.Dirs, Getenv: env.Getenv, Executable: executable}).In(cmp.Or(env.Folder, env.Project))
	seconds := m.StopTimeout(h.Setup().HookFiles(m)...)
	return time.Duration(seconds) * time.Second, seconds > 0
}
