package store

import (
	"sessionhealth/internal/cost"
)

// Tally is a cache of what a session's subagents have used, so that only a log that has changed
// is opened.
type Tally struct {
	// At is when the logs were last looked at, in Unix milliseconds.
	At        int64
	Subagents []TallyRow
}

// TallyRow is one subagent.
type TallyRow struct {
	// Log digests the path of its transcript, and Stamp that file's time and size.
	Log, Stamp uint64
	// Original is set once the log is known to repeat none of the session's requests.
	Original bool
	Charges  []cost.Charge
}

// Charges returns what all the subagents used.
func (t *Tally) Charges() (charges []cost.Charge) {
	for i := range t.Subagents {
		charges = append(charges, t.Subagents[i].Charges...)
	}
	return charges
}

// TallyFile is the place of one session's tally.
type TallyFile string

// TallyFile returns where a session's tally is kept.
func (s *Store) TallyFile(session string) TallyFile {
	return TallyFile(s.cacheFile("tally", session))
}

// Load returns an empty tally if there is none of this build.
func (f TallyFile) Load() (t Tally) {
	if _, found := readCache(string(f), &t); !found {
		return Tally{}
	}
	return t
}

// Save keeps a tally for as long as the session's transcript is there.
func (f TallyFile) Save(transcriptPath string, t Tally) error {
	return writeCache(string(f), transcriptPath, &t)
}
