package store

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/tidwall/gjson"

	"sessionhealth/detect"
	"sessionhealth/internal/textfile"
	"sessionhealth/internal/version"
	"sessionhealth/transcript"
)

const (
	cacheVersion = 1
	cacheLife    = 30 * 24 * time.Hour
	checksumSize = 16 + len("\n")
)

// cacheHeader says which part of which transcript a saved state is the fold of.
type cacheHeader struct {
	Transcript string
	Version    int
	// Build makes every release read afresh, as its readers may see more.
	Build       string
	Fingerprint uint64
	Cursor      transcript.Cursor
}

func (s *Store) cacheDir() string { return filepath.Join(s.Dirs.State, "cache") }

func (s *Store) cacheFile(path string, state *detect.State) string {
	return filepath.Join(s.cacheDir(), fmt.Sprintf("%016x.json", transcript.Hash(path, state.Shape())))
}

func checksum(data []byte) []byte { return fmt.Appendf(nil, "%016x\n", transcript.Hash(string(data))) }

// readCache decodes the header of a cache file and returns its body, unless it is missing or damaged.
func readCache(path string, header any) (body []byte, ok bool) {
	data, _, err := textfile.Read(path, maxFile)
	if err != nil || len(data) < checksumSize || !bytes.Equal(data[:checksumSize], checksum(data[checksumSize:])) {
		return nil, false
	}
	line, body, _ := bytes.Cut(data[checksumSize:], []byte("\n"))
	return body, json.Unmarshal(line, header) == nil
}

// writeCache writes a checksum, a header on one line, and a body. For Sweep, every header
// names its Transcript.
func writeCache(path string, header any, body []byte) error {
	line, err := json.Marshal(header)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), dirMode); err != nil {
		return unwritable(err)
	}
	content := append(append(line, '\n'), body...)
	return unwritable(textfile.ReplaceDisposable(path, append(checksum(content), content...)))
}

// Resume fills a new state from the cache, and returns how far it had read. If the cache is
// missing, damaged or of another file or version, it leaves the state and returns the start.
func (s *Store) Resume(path string, file *transcript.File, state *detect.State) transcript.Cursor {
	var h cacheHeader
	encoded, ok := readCache(s.cacheFile(path, state), &h)
	if !ok || h.Version != cacheVersion || h.Build != version.String() || h.Transcript != path ||
		h.Fingerprint != file.Fingerprint(h.Cursor.Offset) || state.Decode(encoded) != nil {
		return transcript.Cursor{}
	}
	return h.Cursor
}

// Suspend saves a state for Resume. It takes no lock: any writer's state is a right one.
func (s *Store) Suspend(path string, file *transcript.File, cursor *transcript.Cursor, state *detect.State) error {
	if !filepath.IsAbs(s.Dirs.State) {
		return nil
	}
	encoded, err := state.Encode()
	if err != nil {
		return err
	}
	return writeCache(s.cacheFile(path, state), cacheHeader{path, cacheVersion, version.String(), file.Fingerprint(cursor.Offset), *cursor}, encoded)
}

// Sweep deletes the caches of transcripts that are gone or long unused. It works once a day.
func (s *Store) Sweep(now time.Time) {
	const day = 24 * time.Hour
	stamp := filepath.Join(s.Dirs.State, "swept")
	if info, err := os.Stat(stamp); err == nil && now.Sub(info.ModTime()).Abs() < day {
		return
	}
	entries, _ := os.ReadDir(s.cacheDir())
	if len(entries) == 0 || touch(stamp, now) != nil {
		return
	}
	for _, entry := range entries {
		path := filepath.Join(s.cacheDir(), entry.Name())
		if info, err := entry.Info(); err == nil {
			if age := now.Sub(info.ModTime()); age > cacheLife || age > day && orphaned(path) {
				_ = os.Remove(path)
			}
		}
	}
}

// orphaned is also true of what a killed writer left behind.
func orphaned(cache string) bool {
	data, _, _ := textfile.Read(cache, maxFile)
	_, err := os.Stat(gjson.GetBytes(data[min(len(data), checksumSize):], "Transcript").Str)
	return textfile.Missing(err) || filepath.Ext(cache) != ".json"
}

func touch(path string, now time.Time) error {
	if os.Chtimes(path, now, now) == nil {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(path), dirMode); err != nil {
		return err
	}
	return os.WriteFile(path, nil, fileMode)
}
