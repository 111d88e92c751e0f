package store

import (
	"os"
	"path/filepath"
	"time"
)

// handoverTime bounds the gap between the end of a session that was cleared and the start of the next.
// In a terminal that has a name it is namedHandoverTime, as a host may start the next only at its first prompt.
const (
	handoverTime      = 30 * time.Second
	namedHandoverTime = 2 * time.Hour
)

// Cleared names a session that the person cleared. The zero value stands for one that is not known.
type Cleared struct {
	SessionID      string `json:"session_id"`
	TranscriptPath string `json:"transcript_path"`
}

// A handover passes a cleared session on to the next one in its terminal.
type handover struct {
	Cleared
	Terminal string `json:"terminal"`
}

// Clears ties a session that the person cleared to the one that follows it.
type Clears struct{ s *Store }

// Clears returns that part of the store.
func (s *Store) Clears() Clears { return Clears{s} }

// HandOver leaves word of a cleared session for the next one in a terminal, whose name may be empty.
func (k Clears) HandOver(terminal string, c Cleared) error {
	return writeJSON(k.s.projectFile("cleared", fileName(c.SessionID)+".json"), handover{c, terminal})
}

// TakeOver returns the session that was just cleared in a terminal, unless there is doubt of which that was.
func (k Clears) TakeOver(terminal string, now time.Time) Cleared {
	var found []Cleared
	dir := k.s.projectFile("cleared")
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		h, _ := readJSON[handover](path)
		info, err := entry.Info()
		life := handoverTime
		if h.Terminal != "" {
			life = namedHandoverTime
		}
		stale := err != nil || now.Sub(info.ModTime()) > life
		ours := h.SessionID != "" && h.Terminal == terminal
		if ours && !stale {
			found = append(found, h.Cleared)
		}
		if ours || stale {
			_ = os.Remove(path) // one that stays goes stale
		}
	}
	if len(found) != 1 {
		return Cleared{}
	}
	return found[0]
}

// SetPredecessor records that a session started when another was cleared.
func (k Clears) SetPredecessor(session string, c Cleared) error {
	return writeJSON(k.s.sessionFile(session, "predecessor.json"), struct {
		Version int `json:"v"`
		Cleared
	}{1, c})
}

// Predecessor returns what SetPredecessor recorded, and whether it did.
func (k Clears) Predecessor(session string) (Cleared, bool) {
	return readJSON[Cleared](k.s.sessionFile(session, "predecessor.json"))
}
