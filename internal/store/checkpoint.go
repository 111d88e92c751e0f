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

// Checkpoints holds the saved briefs of a project and its sessions.
type Checkpoints struct{ s *Store }

// Checkpoints returns that part of the store.
func (s *Store) Checkpoints() Checkpoints { return Checkpoints{s} }

// Session holds a session's own checkpoint.
func (p Checkpoints) Session(session string) Slot {
	return Slot(p.s.sessionFile(session, "checkpoint.json"))
}

// Latest holds the project's latest checkpoint.
func (p Checkpoints) Latest() Slot { return Slot(p.s.newestFile(p.s.nearbyFolders, "latest.json")) }

// Thread holds a named checkpoint. Names differ by more than their case.
func (p Checkpoints) Thread(name string) Slot {
	return Slot(p.s.newestFile(p.s.FormerFolders, "threads", fileName(strings.ToLower(name))+".json"))
}

// Threads returns the names of the project's named checkpoints.
func (p Checkpoints) Threads() []string {
	names := []string{}
	listed := map[string]bool{}
	for _, folder := range append([]string{p.s.project()}, p.s.FormerFolders()...) {
		dir := p.s.fileOf(folder, "threads")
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

// Save fills the slot. The caller holds Checkpoints.Lock.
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

// Lock keeps other writers of the project's checkpoints out.
func (p Checkpoints) Lock() (unlock func(), err error) {
	return p.s.lock(p.s.projectFile("checkpoints.lock"))
}

// AppendMemory adds an entry to the day's Markdown file in dir, and returns the file's
// path. The caller holds Checkpoints.Lock.
func (p Checkpoints) AppendMemory(dir string, now time.Time, entry string) (string, error) {
	date := now.Format(time.DateOnly)
	path, err := config.Confine(p.s.Dirs.Project, filepath.Join(dir, date+".md"))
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

// Since returns the checkpoints that the project's hooked sessions have saved since a time.
func (p Checkpoints) Since(since time.Time) (list []*Checkpoint) {
	root := filepath.Join(p.s.Dirs.State, "sessions")
	entries, _ := os.ReadDir(root)
	for _, entry := range entries {
		path := filepath.Join(root, entry.Name(), "checkpoint.json")
		if info, err := os.Stat(path); err != nil || info.ModTime().Before(since) {
			continue
		}
		if l, err := p.s.Ledgers().readIn(entry.Name()); err == nil && p.s.owns(l.Project) {
			// A subagent's checkpoint has its parent's id, and a slot of its own.
			if c, _ := Slot(path).Load(); c != nil && p.Session(c.SessionID) == Slot(path) {
				list = append(list, c)
			}
		}
	}
	return list
}
