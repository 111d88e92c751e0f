package textfile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// TempSuffix ends the name of a file that is still being written.
const TempSuffix = ".session-health-tmp"

// Replace writes a file so that a reader, a kill or a power cut finds the old content or
// the new, never a part. An existing file keeps its owner and mode, and a link stays a link.
func Replace(path string, data []byte, mode fs.FileMode) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	info, statErr := os.Stat(path)
	if statErr == nil {
		mode = info.Mode().Perm()
	}
	return swap(path, func(f *os.File) error {
		if statErr == nil {
			_ = copyOwner(f, info) // only root may give a file away, and the content matters more
		}
		_, err := f.Write(data)
		return errors.Join(err, f.Chmod(mode), f.Sync())
	})
}

// ReplaceDisposable is Replace for a private file that can be made again. It does not
// wait for the disk.
func ReplaceDisposable(path string, data []byte) error {
	return swap(path, func(f *os.File) error {
		_, err := f.Write(data)
		return err
	})
}

func swap(path string, fill func(*os.File) error) error {
	f, err := os.CreateTemp(filepath.Dir(path), ".*"+TempSuffix)
	if err != nil {
		return err
	}
	if err = errors.Join(fill(f), f.Close()); err == nil {
		err = rename(f.Name(), path)
	}
	if err != nil {
		_ = os.Remove(f.Name())
	}
	return err
}

// rename retries briefly: Windows refuses while another process has the target open.
func rename(from, to string) error {
	err := os.Rename(from, to)
	for try := 0; try < 5 && errors.Is(err, fs.ErrPermission); try++ {
		time.Sleep(10 * time.Millisecond)
		err = os.Rename(from, to)
	}
	if errors.Is(err, fs.ErrPermission) && filepath.Ext(to) == ".exe" {
		return replaceRunning(from, to)
	}
	return err
}

// replaceRunning moves a program aside first. While it runs, Windows lets it be renamed, but
// neither replaced nor removed, so it stays as a temporary file.
func replaceRunning(from, to string) error {
	aside := strings.TrimSuffix(from, TempSuffix) + ".old" + TempSuffix
	if err := os.Rename(to, aside); err != nil {
		return err
	}
	if err := os.Rename(from, to); err != nil {
		return errors.Join(err, os.Rename(aside, to))
	}
	return nil
}
