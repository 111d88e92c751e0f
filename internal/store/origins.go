package store

import (
	"encoding/json"

	"sessionhealth/internal/brief/checkpoint"
	"sessionhealth/internal/plumbing/textfile"
)

const (
	originsVersion = 1
	originsName    = "origins.json"
)

type savedOrigins struct {
	Version int                `json:"v"`
	Entries checkpoint.Origins `json:"entries"`
}

// Origins returns where a session's saved entries came from. Without that file every entry is
// taken to stand, so one that is missing or damaged is no error.
func (p Checkpoints) Origins(session string) (checkpoint.Origins, error) {
	path := p.s.sessionFile(session, originsName)
	data, _, _ := textfile.Read(path, maxFile)
	var saved savedOrigins
	if err := json.Unmarshal(data, &saved); saved.Version > originsVersion {
		return checkpoint.Origins{}, newerFormat(path, saved.Version)
	} else if err != nil || saved.Entries == nil {
		return checkpoint.Origins{}, nil
	}
	return saved.Entries, nil
}

// SaveOrigins replaces a session's origins. The caller holds Checkpoints.Lock.
func (p Checkpoints) SaveOrigins(session string, origins checkpoint.Origins) error {
	return writeJSON(p.s.sessionFile(session, originsName), savedOrigins{originsVersion, origins})
}
