package store

import (
	"os"
	"path/filepath"

	"sessionhealth/config"
	"sessionhealth/internal/plumbing/problem"
)

const indexName = "recall.db"

// SweepIndex starts a process that erases what was removed from the search index. Only this
// project's own program can be started for that, so its main sets this.
var SweepIndex func()

// IndexPath returns the path of the search index, and makes its folder.
func IndexPath(dirs config.Dirs) (string, error) {
	if !filepath.IsAbs(dirs.State) {
		return "", problem.New("there is no home folder to keep the search index in").WithHint("set HOME, or SESSION_HEALTH_HOME to a full path")
	}
	return filepath.Join(dirs.State, indexName), unwritable(os.MkdirAll(dirs.State, dirMode))
}
