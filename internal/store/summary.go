package store

import (
	"os"
	"time"

	"sessionhealth/internal/plumbing/textfile"
)

const (
	summaryName = "summary.txt"
	// summaryLife is ample for the next hook to start. An older summary is of another compaction.
	summaryLife = time.Minute
)

// LeaveSummary keeps a compaction's summary, which must be masked, for the hook that runs next.
func (s *Store) LeaveSummary(session, summary string) error {
	return s.locked(s.sessionFile(session, "summary.lock"), func() error {
		return replace(s.sessionFile(session, summaryName), []byte(summary))
	})
}

// TakeSummary returns the summary that was just left, if one was, and deletes it.
func (s *Store) TakeSummary(session string, now time.Time) string {
	path := s.sessionFile(session, summaryName)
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
