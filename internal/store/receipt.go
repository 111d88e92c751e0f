package store

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"

	"sessionhealth/internal/event"
	"sessionhealth/internal/plumbing/textfile"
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
	var r receipt
	data, _, _ := textfile.Read(rs.file(file), maxFile)
	_ = json.Unmarshal(data, &r)
	return r.Empty
}

// Save replaces a file's receipt.
func (rs Receipts) Save(file string, empty []string) error {
	if len(empty) == 0 {
		_ = os.Remove(rs.file(file))
		return nil
	}
	data, err := json.Marshal(receipt{1, file, empty})
	if err != nil {
		return err
	}
	return replace(rs.file(file), append(data, '\n'))
}
