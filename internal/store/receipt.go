package store

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"

	"sessionhealth/internal/plumbing/textfile"
	"sessionhealth/transcript"
)

// A receipt lists the objects and lists of a host's file that were there, but empty, before
// `install` filled them. `uninstall` leaves those, and removes any other that it empties.
type receipt struct {
	Version int      `json:"v"`
	File    string   `json:"file"`
	Empty   []string `json:"empty"`
}

func (s *Store) receiptFile(file string) string {
	return filepath.Join(s.Dirs.State, "receipts", fmt.Sprintf("%016x.json", transcript.Hash(file)))
}

// Receipt returns what was empty in a file before it was installed into.
func (s *Store) Receipt(file string) (empty []string) {
	var r receipt
	data, _, _ := textfile.Read(s.receiptFile(file), maxFile)
	_ = json.Unmarshal(data, &r)
	return r.Empty
}

// SetReceipt replaces a file's receipt.
func (s *Store) SetReceipt(file string, empty []string) error {
	if len(empty) == 0 {
		_ = os.Remove(s.receiptFile(file))
		return nil
	}
	data, err := json.Marshal(receipt{1, file, empty})
	if err != nil {
		return err
	}
	return replace(s.receiptFile(file), append(data, '\n'))
}
