package files

import (
	"errors"
	"io/fs"
	"os"
	"time"

	"sessionhealth/internal/plumbing/problem"
)

// A host that locks a file makes a folder beside it, named like the file with ".lock" added, and
// removes it afterwards. This is the protocol of npm's proper-lockfile: the holder keeps the
// folder's time fresh, and anyone may remove one that has gone stale.
const (
	lockSuffix = ".lock"
	staleAfter = 10 * time.Second
)

// locks holds, for each file that is locked, the function that releases it.
type locks map[string]func()

// take waits for a file's lock, unless it is held already.
func (l locks) take(file string, deadline time.Time) error {
	dir := file + lockSuffix
	for held := range l {
		if SameFile(held+lockSuffix, dir) {
			return nil
		}
	}
	for {
		err := os.Mkdir(dir, 0o700)
		if err == nil {
			l[file] = keepFresh(dir)
			return nil
		} else if !errors.Is(err, fs.ErrExist) {
			return nil // the folder is missing or read-only, so the host cannot hold the lock either
		}
		info, err := os.Lstat(dir)
		if err == nil && !info.IsDir() {
			return nil // it is some other file, and no lock
		}
		if err == nil && time.Since(info.ModTime()) > staleAfter && os.Remove(dir) == nil {
			continue
		}
		if time.Now().After(deadline) {
			return problem.New("%s is locked by another program", file).WithHint("close the host's sessions and run this again; if none is open, remove %s", dir)
		}
		time.Sleep(2 * time.Millisecond)
	}
}

func keepFresh(dir string) (release func()) {
	done := make(chan struct{})
	go func() {
		for {
			select {
			case now := <-time.After(staleAfter / 4):
				_ = os.Chtimes(dir, now, now)
			case <-done:
				return
			}
		}
	}()
	return func() {
		close(done)
		_ = os.Remove(dir)
	}
}

func (l locks) release() {
	for _, release := range l {
		release()
	}
}
