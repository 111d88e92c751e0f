package store

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
)

const rotationStamp = "20060102T150405.000000000Z"

// Detection is one record of the log.
type Detection struct {
	Time      string `json:"time"`
	SessionID string `json:"session_id"`
	Pattern   string `json:"pattern"`
	Detail    string `json:"detail"`
	Recipe    string `json:"recipe"`
}

// AppendLog adds records to the log at path. A log that has reached maxBytes is first set
// aside under a dated name, and never deleted.
func (s *Store) AppendLog(path string, maxBytes int, now time.Time, records []Detection) error {
	var lines []byte
	for _, r := range records {
		lines = fmt.Appendf(lines, "[%s] session=%s pattern=%s detail=%q recipe=%q\n", r.Time, LogID(r.SessionID), r.Pattern, r.Detail, r.Recipe)
	}
	return s.locked(s.projectFile("log.lock"), func() error {
		switch info, err := os.Stat(path); {
		case err != nil:
			if err := os.MkdirAll(filepath.Dir(path), dirMode); err != nil {
				return unwritable(err)
			}
			if dir := filepath.Dir(path); dir != s.project() {
				hide(dir, LogGlob(path))
			}
		case info.Mode().IsRegular() && info.Size() >= int64(maxBytes):
			if err := os.Rename(path, stem(path)+"."+now.UTC().Format(rotationStamp)+".log"); err != nil {
				return unwritable(err)
			}
		}
		return appendLines(path, lines)
	})
}

// LogID returns a session's id as the log spells it.
func LogID(session string) string { return fileName(session) }

// LogGlob matches the names of a log and of its rotated parts.
func LogGlob(path string) string { return filepath.Base(stem(path)) + "*.log" }

func stem(path string) string { return strings.TrimSuffix(path, filepath.Ext(path)) }

// IgnoreHeader starts a .gitignore of our making, which hides itself too.
const IgnoreHeader = "# Written by session-health.\n/.gitignore\n"

// hide keeps files out of `git status`, unless the folder has rules of its own.
func hide(dir, glob string) {
	if f, err := os.OpenFile(filepath.Join(dir, ".gitignore"), os.O_WRONLY|os.O_CREATE|os.O_EXCL, fileMode); err == nil {
		_, _ = f.WriteString(IgnoreHeader + glob + "\n")
		_ = f.Close()
	}
}
