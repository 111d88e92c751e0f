package store

import (
	"encoding/json"
	"path/filepath"
	"time"

	"sessionhealth/internal/plumbing/textfile"
)

const tabVersion = 1

// Tab is what the user's questions to a model have cost, in all projects, and which have failed.
type Tab struct {
	Version int `json:"v"`
	// Day is the local date that Today is of. Started counts its requests as they start.
	Day     string `json:"day"`
	Started int    `json:"started"`
	Today   Spent  `json:"today"`
	Total   Spent  `json:"total"`
	// Pauses holds the ways to a model whose last request failed.
	Pauses map[string]Pause `json:"pauses,omitempty"`
}

// Pause is a run of failures, with the latest.
type Pause struct {
	Failure
	// Via names the host, or is "command".
	Via      string    `json:"via"`
	Failures int       `json:"failures"`
	Time     time.Time `json:"time"`
	Until    time.Time `json:"until"`
}

// TabFile is where the Tab is kept.
type TabFile struct {
	s    *Store
	path string
}

// Tab returns that file.
func (s *Store) Tab() TabFile { return TabFile{s, filepath.Join(s.Dirs.State, "asked.json")} }

// Read returns the tab as it stands on a day. A file that is damaged counts as empty.
func (f TabFile) Read(now time.Time) (tab Tab) {
	data, _, _ := textfile.Read(f.path, maxFile)
	_ = json.Unmarshal(data, &tab)
	if today := now.Format(time.DateOnly); tab.Day != today {
		tab.Day, tab.Started, tab.Today = today, 0, Spent{}
	}
	if tab.Pauses == nil {
		tab.Pauses = map[string]Pause{}
	}
	return tab
}

// Update changes the tab under its lock, unless change fails.
func (f TabFile) Update(now time.Time, change func(*Tab) error) error {
	return f.s.locked(f.path+".lock", func() error {
		tab := f.Read(now)
		if tab.Version > tabVersion {
			return newerFormat(f.path, tab.Version)
		}
		if err := change(&tab); err != nil {
			return err
		}
		tab.Version = tabVersion
		data, err := json.MarshalIndent(tab, "", "  ")
		if err != nil {
			return err
		}
		return replace(f.path, append(data, '\n'))
	})
}
