package store

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"sessionhealth/config"
	"sessionhealth/detect"
	"sessionhealth/internal/plumbing/problem"
	"sessionhealth/internal/plumbing/textfile"
)

const checkpointVersion = 1

// Checkpoint is a saved brief. It is kept in our own store, since a file in the project
// could have come with a clone.
type Checkpoint struct {
	Version   int       `json:"v"`
	Time      time.Time `json:"time"`
	SessionID string    `json:"session_id"`
	// Name is set for a thread.
	Name string `json:"name,omitempty"`
	// Given is all that the agent has supplied in the session. Brief is that, merged with what was derived.
	Given detect.Brief `json:"given"`
	Brief detect.Brief `json:"brief"`
}

// Slot is a place that holds one checkpoint: the last that was put there.
type Slot string

// SessionSlot holds a session's own checkpoint.
func (s *Store) SessionSlot(session string) Slot {
	return Slot(s.sessionFile(session, "checkpoint.json"))
}

// LatestSlot holds the project's latest checkpoint.
func (s *Store) LatestSlot() Slot { return Slot(s.newestFile(s.nearbyFolders, "latest.json")) }

// ThreadSlot holds a named checkpoint. Names differ by more than their case.
func (s *Store) ThreadSlot(name string) Slot {
	return Slot(s.newestFile(s.FormerFolders, "threads", fileName(strings.ToLower(name))+".json"))
}

// Threads returns the names of the project's named checkpoints.
func (s *Store) Threads() []string {
	names := []string{}
	listed := map[string]bool{}
	for _, folder := range append([]string{s.project()}, s.FormerFolders()...) {
		dir := s.fileOf(folder, "threads")
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			if c, _ := Slot(filepath.Join(dir, entry.Name())).Load(); c != nil && filepath.Ext(entry.Name()) == ".json" && !listed[entry.Name()] {
				names, listed[entry.Name()] = append(names, c.Name), true
			}
		}
	}
	return names
}

var errDamaged = problem.New("is damaged").WithHint("save a new checkpoint; the memory file in the project still has the old one's text")

// Load returns nil if the slot is empty.
func (slot Slot) Load() (*Checkpoint, error) {
	data, _, err := textfile.Read(string(slot), maxFile)
	if textfile.Missing(err) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	var c Checkpoint
	if err = json.Unmarshal(data, &c); c.Version > checkpointVersion {
		return nil, newerFormat(string(slot), c.Version)
	} else if err != nil {
		return nil, fmt.Errorf("%s %w", slot, errDamaged)
	}
	return &c, nil
}

// Save fills the slot. The caller holds LockCheckpoints.
func (slot Slot) Save(c Checkpoint) error {
	if _, err := slot.Load(); err != nil && !errors.Is(err, errDamaged) {
		return err
	}
	c.Version = checkpointVersion
	data, err := json.MarshalIndent(c, "", " ")
	if err != nil {
		return err
	}
	return replace(string(slot), append(data, '\n'))
}

// LockCheckpoints keeps other writers of the project's checkpoints out.
func (s *Store) LockCheckpoints() (unlock func(), err error) {
	return s.lock(s.projectFile("checkpoints.lock"))
}

// AppendMemory adds an entry to the day's Markdown file in dir, and returns the file's
// path. The caller holds LockCheckpoints.
func (s *Store) AppendMemory(dir string, now time.Time, entry string) (string, error) {
	date := now.Format(time.DateOnly)
	path, err := config.Confine(s.Dirs.Project, filepath.Join(dir, date+".md"))
	if err == nil && filepath.Dir(path) != dir {
		err = errors.New("which is a link to another folder")
	}
	if err != nil {
		return "", problem.New("will not write %s, %w", filepath.Join(dir, date+".md"), err).WithHint("delete the link")
	}
	if _, err := os.Stat(dir); textfile.Missing(err) {
		if err := os.MkdirAll(dir, dirMode); err != nil {
			return "", unwritable(err)
		}
		hide(dir, "*")
	}
	// The first release replaced this file at each save, and a kill could leave the copy.
	clearTemporary(dir, time.Now())
	return path, appendText(path, "# "+date+"\n", "\n"+entry)
}
