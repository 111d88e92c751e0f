package store

import (
	"os"
	"time"

	"sessionhealth/internal/plumbing/textfile"
)

const laggingFile = "lagging.bin"

// laggingLife is far longer than a host takes to write a line. What is older never will be.
const laggingLife = 2 * time.Second

// Relay holds what one hook of a session leaves for the next.
type Relay struct{ s *Store }

// Relay returns that part of the store.
func (s *Store) Relay() Relay { return Relay{s} }

// Lagging returns what the last hook of a session knew and its transcript did not, if that
// was a moment ago. The caller holds the session's ledger.
func (r Relay) Lagging(session string, now time.Time) []byte {
	path := r.s.sessionFile(session, laggingFile)
	if info, err := os.Stat(path); err != nil || now.Sub(info.ModTime()) > laggingLife {
		return nil
	}
	data, _, _ := textfile.Read(path, maxFile)
	return data
}

// SetLagging leaves calls for the next hook. They are disposable, so a failure is no fault.
func (r Relay) SetLagging(session string, calls []byte) {
	if path := r.s.sessionFile(session, laggingFile); calls == nil {
		_ = os.Remove(path)
	} else {
		_ = os.WriteFile(path, calls, fileMode)
	}
}

const (
	summaryName = "summary.txt"
	// summaryLife is ample for the next hook to start. An older summary is of another compaction.
	summaryLife = time.Minute
)

// LeaveSummary keeps a compaction's summary, which must be masked, for the hook that runs next.
func (r Relay) LeaveSummary(session, summary string) error {
	return r.s.locked(r.s.sessionFile(session, "summary.lock"), func() error {
		return replace(r.s.sessionFile(session, summaryName), []byte(summary))
	})
}

// TakeSummary returns the summary that was just left, if one was, and deletes it.
func (r Relay) TakeSummary(session string, now time.Time) string {
	path := r.s.sessionFile(session, summaryName)
	info, err := os.Stat(path)
	if err != nil {
		return ""
	}
	summary, _, _ := textfile.Read(path, maxFile)
	if os.Remove(path) != nil || now.Sub(info.ModTime()).Abs() > summaryLife {
		return ""
	}
	return string(summary)
}
