package store

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/gofrs/flock"

	"sessionhealth/config"
	"sessionhealth/internal/event"
	"sessionhealth/internal/plumbing/problem"
	"sessionhealth/internal/plumbing/textfile"
)

// Our files are private to the user.
const (
	dirMode  = 0o700
	fileMode = 0o600
)

// maxFile bounds every file that is read whole.
const maxFile = 64 << 20

// Store is the stored data of one user, as seen from one project. It only says where things are:
// each kind of stored thing has a small type of its own, which a method of the same name returns.
type Store struct {
	Dirs config.Dirs
	// LockWait is how long a writer waits for another.
	LockWait time.Duration
}

// fileName makes an id or a name safe as one element of a path. If that changes it, a
// digest keeps different ids apart.
func fileName(id string) string {
	name := plainName(id)
	if name != id {
		name += fmt.Sprintf("-%08x", uint32(event.Hash(id)))
	}
	return name
}

func plainName(id string) string {
	name := strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' || r == '.' || r == '_' {
			return r
		}
		return '-'
	}, id)
	if name = strings.Trim(name[:min(len(name), 120)], "-."); name == "" {
		return "unknown"
	}
	return name
}

func (s *Store) sessionFile(session, name string) string {
	return filepath.Join(s.Dirs.State, "sessions", fileName(session), name)
}

// lock takes the lock at path. The system releases it if the process dies.
func (s *Store) lock(path string) (unlock func(), err error) {
	if !filepath.IsAbs(s.Dirs.State) {
		return nil, problem.New("there is no home folder to keep state in").WithHint("set HOME, or SESSION_HEALTH_HOME to a full path")
	}
	if err := os.MkdirAll(filepath.Dir(path), dirMode); err != nil {
		return nil, unwritable(err)
	}
	ctx, cancel := context.WithTimeout(context.Background(), s.LockWait)
	defer cancel()
	l := flock.New(path, flock.SetPermissions(fileMode))
	if _, err := l.TryLockContext(ctx, 2*time.Millisecond); errors.Is(err, context.DeadlineExceeded) {
		return nil, problem.New("%s is locked by another process", path).WithHint("try again; if it stays so, end the session-health process that hangs")
	} else if err != nil {
		return nil, unwritable(err)
	}
	return func() { _ = l.Unlock() }, nil
}

func (s *Store) locked(path string, write func() error) error {
	unlock, err := s.lock(path)
	if err != nil {
		return err
	}
	defer unlock()
	return write()
}

func unwritable(err error) error {
	if err == nil {
		return nil
	}
	cause, _, _ := strings.Cut(err.Error(), "\n") // a failed write and a failed close say the same
	return problem.New("%s", cause).WithHint("make that folder writable, or free space on its disk")
}

// openToAppend opens or makes a regular file, and returns its size. It does not wait for a pipe.
func openToAppend(path string) (f *os.File, size int64, err error) {
	f, err = os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_APPEND|syscall.O_NONBLOCK, fileMode)
	if err != nil {
		return nil, 0, unwritable(err)
	}
	info, err := f.Stat()
	if err != nil || !info.Mode().IsRegular() {
		f.Close()
		return nil, 0, problem.New("%s: %w", path, textfile.ErrNotRegular).WithHint("move it out of the way")
	}
	return f, info.Size(), nil
}

// appendLines adds whole lines to a file, or nothing. The caller holds the file's lock.
func appendLines(path string, lines []byte) error {
	f, size, err := openToAppend(path)
	if err != nil {
		return err
	}
	defer f.Close()
	// A writer that was killed may have left half a line, which must not swallow this one.
	end := []byte{'\n'}
	if _, _ = f.ReadAt(end, max(size-1, 0)); end[0] != '\n' {
		lines = append([]byte{'\n'}, lines...)
	}
	if _, err = f.Write(lines); err != nil {
		_ = os.Truncate(path, size)
	}
	return unwritable(err)
}

func replace(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), dirMode); err != nil {
		return unwritable(err)
	}
	return unwritable(textfile.Replace(path, data, fileMode))
}

func readJSON[T any](path string) (value T, found bool) {
	data, _, err := textfile.Read(path, maxFile)
	found = err == nil && json.Unmarshal(data, &value) == nil
	return value, found
}

func writeJSON[T any](path string, value T) error {
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return replace(path, append(data, '\n'))
}

func newerFormat(path string, version int) error {
	return problem.New("%s has format %d, from a newer session-health, and was left as it is", path, version).WithHint("upgrade session-health")
}
