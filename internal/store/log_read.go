package store

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"sessionhealth/config"
	"sessionhealth/internal/plumbing/problem"
	"sessionhealth/internal/plumbing/textfile"
	"sessionhealth/internal/store/logline"
)

// ReadLog returns the latest records of a session, or of all if session is empty, newest first.
func ReadLog(path, session string, limit int) ([]Detection, error) {
	records, id := []Detection{}, LogID(session)
	field := "] session=" + id + " "
	for _, part := range logParts(path) {
		data, _, err := textfile.Read(part, maxFile)
		if err != nil && !textfile.Missing(err) {
			return nil, problem.New("%w", err).WithHint("move it out of the way, or set another log_path")
		}
		text, _ := plainLines(data)
		for _, line := range slices.Backward(strings.Split(text, "\n")) {
			if session != "" && !strings.Contains(line, field) {
				continue
			}
			if r, ok := logline.Parse(strings.TrimSpace(line)); ok && (session == "" || r.SessionID == id) {
				if records = append(records, r); len(records) == limit {
					return records, nil
				}
			}
		}
	}
	return records, nil
}

// logParts lists a log and its rotated parts, newest first.
func logParts(path string) []string {
	parts := []string{path}
	entries, _ := os.ReadDir(filepath.Dir(path))
	for _, entry := range slices.Backward(entries) {
		stamp := strings.TrimPrefix(stem(entry.Name()), filepath.Base(stem(path))+".")
		if _, err := time.Parse(rotationStamp, stamp); err == nil && entry.Type().IsRegular() {
			parts = append(parts, filepath.Join(filepath.Dir(path), entry.Name()))
		}
	}
	return parts
}

// Read is ReadLog for the project's log together with those that the first release kept
// in its other folders.
func (l Log) Read(path, session string, limit int) ([]Detection, error) {
	records, err := ReadLog(path, session, limit)
	inside, relErr := filepath.Rel(l.s.project(), path)
	if err != nil || relErr != nil {
		return records, err
	}
	own := len(records)
	for _, folder := range l.s.FormerFolders() {
		if former, err := config.Confine(folder, inside); err == nil && former != path {
			more, _ := ReadLog(former, session, limit) // nothing is written there any more, so a fault in it is none of ours
			records = append(records, more...)
		}
	}
	if len(records) > own {
		slices.SortStableFunc(records, func(a, b Detection) int { return cmp.Compare(b.Time, a.Time) })
	}
	return records[:min(len(records), limit)], nil
}
