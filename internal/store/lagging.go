package store

import (
	"os"
	"time"

	"sessionhealth/internal/plumbing/textfile"
)

const laggingFile = "lagging.bin"

// laggingLife is far longer than a host takes to write a line. What is older never will be.
const laggingLife = 2 * time.Second

// Lagging returns what the last hook of a session knew and its transcript did not, if that
// was a moment ago. The caller holds the session's ledger.
func (s *Store) Lagging(session string, now time.Time) []byte {
	path := s.sessionFile(session, laggingFile)
	if info, err := os.Stat(path); err != nil || now.Sub(info.ModTime()) > laggingLife {
		return nil
	}
	data, _, _ := textfile.Read(path, maxFile)
	return data
}

// SetLagging leaves calls for the next hook. They are disposable, so a failure is no fault.
func (s *Store) SetLagging(session string, calls []byte) {
	if path := s.sessionFile(session, laggingFile); calls == nil {
		_ = os.Remove(path)
	} else {
		_ = os.WriteFile(path, calls, fileMode)
	}
}
