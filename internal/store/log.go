package store

import (
	"os"
	"path/filepath"
	"strings"
	"time"

	"sessionhealth/internal/plumbing/problem"
	"sessionhealth/internal/plumbing/textfile"
	"sessionhealth/internal/store/logline"
	"sessionhealth/internal/untrusted"
)

const rotationStamp = "20060102T150405.000000000Z"

// Detection is one record of the log.
type Detection = logline.Detection

// Log is the project's log of detections.
type Log struct{ s *Store }

// Log returns that part of the store.
func (s *Store) Log() Log { return Log{s} }

// Append adds records to the log at path. A log that has reached maxBytes is first set
// aside under a dated name, and never deleted.
func (l Log) Append(path string, maxBytes int, now time.Time, records []Detection) error {
	var lines []byte
	for _, r := range records {
		r.SessionID = LogID(r.SessionID)
		lines = logline.Append(lines, r)
	}
	return l.s.locked(l.s.projectFile("log.lock"), func() error {
		if err := CheckLog(path); err != nil {
			return err
		}
		switch info, err := os.Stat(path); {
		case err != nil:
			if err := os.MkdirAll(filepath.Dir(path), dirMode); err != nil {
				return unwritable(err)
			}
			if dir := filepath.Dir(path); dir != l.s.project() {
				hide(dir, LogGlob(path))
			}
		case info.Mode().IsRegular() && info.Size() >= int64(maxBytes):
			if err := os.Rename(path, stem(path)+"."+now.UTC().Format(rotationStamp)+".log"); err != nil {
				return unwritable(err)
			}
		}
		return appendText(path, "", string(lines))
	})
}

// CheckLog refuses a path that holds someone else's file. A project's settings can come with
// a clone, and name any log in the project.
func CheckLog(path string) error {
	file, _, err := textfile.Open(path)
	if err != nil {
		return nil // it is missing, or a write will say what is wrong with it
	}
	defer file.Close()
	head, _ := readHead(file)
	text, _ := plainLines(head)
	if logline.IsLog(text) {
		return nil
	}
	return problem.New("log_path names %s, which is not a session-health log, so nothing is logged", untrusted.Path(path, 300)).
		WithHint("set another log_path, or move that file")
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
