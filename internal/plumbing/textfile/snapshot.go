package textfile

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// ErrChanged is the cause when another program saved a file after its Snapshot was taken.
var ErrChanged = errors.New("another program changed it meanwhile")

// A Snapshot is someone else's file as it was read. An edit that is written through it undoes no
// later save, and keeps the file's links, owner and mode.
type Snapshot struct {
	// Target is the file itself, with every link followed.
	Target string
	// Data is what the file held, undecoded. It is nil if the file was missing.
	Data []byte
}

// Take reads a file of at most limit bytes, which may be missing.
func Take(path string, limit int64) (Snapshot, error) {
	target, err := Target(path)
	if err != nil {
		return Snapshot{}, &fs.PathError{Op: "open", Path: path, Err: errors.New("leads through a loop of links or a closed folder")}
	}
	data, err := readBytes(path, limit)
	if Missing(err) {
		err = nil
	}
	return Snapshot{target, data}, err
}

// Check returns ErrChanged unless the file still holds what it held.
func (s Snapshot) Check() error {
	before, err := os.Stat(s.Target)
	if s.Data == nil && Missing(err) {
		return nil
	}
	data, readErr := readBytes(s.Target, int64(len(s.Data)))
	if err != nil || readErr != nil || s.Data == nil || !bytes.Equal(data, s.Data) {
		return ErrChanged
	}
	// Reading a large file takes long enough for a save to land meanwhile.
	after, err := os.Stat(s.Target)
	if err != nil || !os.SameFile(before, after) || !before.ModTime().Equal(after.ModTime()) {
		return ErrChanged
	}
	return nil
}

// errOwner says that a new file cannot be given the owner of the old one.
var errOwner = errors.New("cannot keep the owner")

// Replace writes the file, or returns ErrChanged. The mode is for a file that was missing.
func (s Snapshot) Replace(data []byte, mode fs.FileMode) error {
	if err := os.MkdirAll(filepath.Dir(s.Target), 0o700); err != nil {
		return err
	}
	info, err := os.Stat(s.Target)
	exists := err == nil
	if exists && hasOtherNames(info) {
		return s.overwrite(data)
	} else if exists {
		mode = info.Mode().Perm()
	}
	err = swap(s.Target, func(f *os.File) error {
		if exists && copyOwner(f, info) != nil {
			return errOwner
		}
		_, err := f.Write(data)
		if err = errors.Join(err, f.Chmod(mode), f.Sync()); err != nil {
			return err
		}
		return s.Check()
	})
	if errors.Is(err, errOwner) {
		return s.overwrite(data)
	}
	return err
}

// overwrite writes into the file itself, for when a new file in its place would have another
// owner or be cut off from its hard links. If the disk is full, it puts the old content back.
func (s Snapshot) overwrite(data []byte) error {
	f, err := os.OpenFile(s.Target, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	defer f.Close()
	if err := s.Check(); err != nil {
		return err
	}
	if _, err = f.WriteAt(data, 0); err != nil {
		data = s.Data
		_, _ = f.WriteAt(data, 0)
	}
	return errors.Join(err, f.Truncate(int64(len(data))), f.Sync())
}

// Remove deletes the file, or returns ErrChanged.
func (s Snapshot) Remove() error {
	if err := s.Check(); err != nil {
		return err
	}
	return os.Remove(s.Target)
}
