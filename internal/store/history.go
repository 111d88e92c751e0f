package store

import (
	"path/filepath"

	"sessionhealth/internal/store/history"
)

// History returns the database that PostCompact writes to.
func (s *Store) History() history.File {
	return history.File(filepath.Join(s.Dirs.Claude, "context-audit", "trend.db"))
}
