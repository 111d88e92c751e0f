package store

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"

	"sessionhealth/detect"
	"sessionhealth/internal/event"
	"sessionhealth/internal/plumbing/packed"
	"sessionhealth/internal/plumbing/textfile"
	"sessionhealth/internal/plumbing/version"
	"sessionhealth/internal/reader"
)

const (
	cacheSuffix  = ".bin"
	cacheLife    = 30 * 24 * time.Hour
	checksumSize = 16
	// anyBuild stands for the build in a cache that outlasts an upgrade.
	anyBuild = "any"
)

// A savedFold is a state, with which part of its transcript it is the fold of.
type savedFold struct {
	Fingerprint uint64
	Cursor      reader.Cursor
	State       []byte
}

func (s *Store) cacheDir() string { return filepath.Join(s.Dirs.State, "cache") }

func (s *Store) cacheFile(key ...string) string {
	return filepath.Join(s.cacheDir(), fmt.Sprintf("%016x", event.Hash(key...))+cacheSuffix)
}

func checksum(data []byte) []byte { return fmt.Appendf(nil, "%016x", xxhash.Sum64(data)) }

// readCache decodes a cache file, unless it is missing, damaged or another build's, and returns its transcript.
func readCache[T any](path string, value *T) (transcriptPath string, ok bool) {
	data, _, err := textfile.Read(path, maxFile)
	if err != nil || len(data) < checksumSize || !bytes.Equal(data[:checksumSize], checksum(data[checksumSize:])) {
		return "", false
	}
	build, transcriptPath, body := cutCache(data)
	return transcriptPath, build == ownerOf(value) && packed.Unmarshal(body, value) == nil
}

func cutCache(data []byte) (build, transcriptPath string, body []byte) {
	head, body, _ := bytes.Cut(data[min(len(data), checksumSize):], []byte{0})
	build, transcriptPath, _ = strings.Cut(string(head), "\n")
	return build, transcriptPath, body
}

// ownerOf returns the build that a cache belongs to. Any other reads afresh and sweeps it away, as
// that one may see or mask more. What was paid for, or no transcript gives again, is kept for all.
func ownerOf(value any) string {
	switch value.(type) {
	case *savedHabits, *savedFigures, *[]detect.Precedent:
		return anyBuild
	}
	return version.Build()
}

// writeCache writes a line with a checksum and the build, the path of the transcript that the
// cache serves, a zero byte, and the value. With no home folder, nothing is cached.
func writeCache[T any](path, transcriptPath string, value *T) error {
	if !filepath.IsAbs(path) {
		return nil
	}
	body, err := packed.Marshal(value)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), dirMode); err != nil {
		return unwritable(err)
	}
	data := slices.Concat(make([]byte, checksumSize), []byte(ownerOf(value)+"\n"+transcriptPath+"\x00"), body)
	copy(data, checksum(data[checksumSize:]))
	return unwritable(textfile.ReplaceDisposable(path, data))
}

// Folds caches how far each transcript has been folded, and to what state.
type Folds struct{ s *Store }

// Folds returns that part of the store.
func (s *Store) Folds() Folds { return Folds{s} }

// Resume fills a new state from the cache, and returns how far it had read. If the cache is
// missing, damaged or of another file or build, it leaves the state and returns the start.
func (f Folds) Resume(path string, file *reader.File, state *detect.State) reader.Cursor {
	var saved savedFold
	of, ok := readCache(f.s.cacheFile(path+file.Agent(), state.Shape()), &saved)
	if !ok || of != path || saved.Fingerprint != file.Fingerprint(saved.Cursor.Offset) || state.Decode(saved.State) != nil {
		return reader.Cursor{}
	}
	return saved.Cursor
}

// Suspend saves a state for Resume. It takes no lock: any writer's state is a right one.
func (f Folds) Suspend(path string, file *reader.File, cursor *reader.Cursor, state *detect.State) error {
	encoded, err := state.Encode()
	if err != nil {
		return err
	}
	return writeCache(f.s.cacheFile(path+file.Agent(), state.Shape()), path, &savedFold{file.Fingerprint(cursor.Offset), *cursor, encoded})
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
