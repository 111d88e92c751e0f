package host

import (
	"bytes"
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"sessionhealth/internal/plumbing/textfile"
)

// Extension ends the name of a transcript, and Compressed that of an old one that was packed.
const (
	Extension  = ".jsonl"
	Compressed = Extension + ".zst"
)

// IsTranscript reports whether a file is named like a transcript.
func IsTranscript(path string) bool {
	return strings.HasSuffix(path, Extension) || strings.HasSuffix(path, Compressed)
}

// Stem returns a transcript's file name without its extension.
func Stem(path string) string {
	return strings.TrimSuffix(strings.TrimSuffix(filepath.Base(path), Compressed), Extension)
}

// FindIn returns the transcript in a folder whose name passes a test.
func FindIn(dir string, test func(name string) bool) (path string, found bool) {
	children, _ := os.ReadDir(dir)
	for _, child := range children {
		if IsTranscript(child.Name()) && test(child.Name()) {
			return filepath.Join(dir, child.Name()), true
		}
	}
	return "", false
}

// Entry is a transcript on disk.
type Entry struct {
	ID       string
	Path     string
	Modified time.Time
}

// NewestFirst orders entries.
func NewestFirst(a, b Entry) int { return b.Modified.Compare(a.Modified) }

// Spellings returns a folder's real path, and the path as given if that differs.
func Spellings(dir string) []string {
	if resolved, err := filepath.EvalSymlinks(dir); err == nil && resolved != dir {
		return []string{resolved, dir}
	}
	return []string{dir}
}

// ListTree lists the transcripts in a folder and below it.
func ListTree(root string) (entries []Entry) {
	_ = filepath.WalkDir(root+string(filepath.Separator), func(path string, d fs.DirEntry, _ error) error {
		if e, ok := NewEntry(path, d); ok {
			entries = append(entries, e)
		}
		return nil
	})
	return entries
}

// NewEntry describes a file, if it is named like a transcript. Its ID is the name without the extension.
func NewEntry(path string, d fs.DirEntry) (Entry, bool) {
	if d == nil || !d.Type().IsRegular() || !IsTranscript(path) {
		return Entry{}, false
	}
	info, err := d.Info()
	if err != nil {
		return Entry{}, false
	}
	return Entry{ID: Stem(path), Path: path, Modified: info.ModTime()}, true
}

// Tail returns the latest lines of a transcript.
func Tail(path string) []byte { return TailOf(path, 1<<20) }

// TailOf is Tail for at most limit bytes.
func TailOf(path string, limit int64) []byte {
	f, size, err := textfile.Open(path)
	if err != nil {
		return nil
	}
	defer f.Close()
	tail := make([]byte, min(size, limit))
	n, _ := f.ReadAt(tail, size-int64(len(tail)))
	return tail[:n]
}

// AfterCall returns the end of a transcript from a call's id on, or nil.
func AfterCall(path, id string) []byte {
	tail := Tail(path)
	i := bytes.Index(tail, []byte(`"`+id+`"`))
	if i < 0 {
		return nil
	}
	return tail[i:]
}

// UUIDSize is the length of a session's id.
const UUIDSize = 36

// IsUUID reports whether an id has the form that the hosts give to a session's.
func IsUUID(id string) bool { return len(id) == UUIDSize && strings.Count(id, "-") == 4 }

// Poll calls done until it reports true, the time is up or ctx ends.
func Poll(ctx context.Context, limit time.Duration, done func() bool) {
	const interval = 15 * time.Millisecond
	for deadline := time.Now().Add(limit); !done() && ctx.Err() == nil && time.Now().Before(deadline); {
		time.Sleep(interval)
	}
}
