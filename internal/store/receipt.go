package store

import (
	"fmt"
	"os"
	"path/filepath"

	"sessionhealth/internal/event"
)

// A receipt lists the objects and lists of a host's file that were there, but empty, before
// `install` filled them. `uninstall` leaves those, and removes any other that it empties.
type receipt struct {
	Version int      `json:"v"`
	File    string   `json:"file"`
	Empty   []string `json:"empty"`
}

// Receipts holds a receipt for each file that `install` has changed.
type Receipts struct{ s *Store }

// Receipts returns that part of the store.
func (s *Store) Receipts() Receipts { return Receipts{s} }

func (rs Receipts) file(file string) string {
	return filepath.Join(rs.s.Dirs.State, "receipts", fmt.Sprintf("%016x.json", event.Hash(file)))
}

// Load returns what was empty in a file before it was installed into.
func (rs Receipts) Load(file string) (empty []string) {
	r, _ := readJSON[receipt](rs.file(file))
	return r.Empty
}

// Save replaces a file's receipt.
func (rs Receipts) Save(file string, empty []string) error {
	if len(empty) == 0 {
		_ = os.Remove(rs.file(file))
		return nil
	}
	return writeJSON(rs.file(file), receipt{1, file, empty})
}
