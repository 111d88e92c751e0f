package store

import (
	"io"
	"os"

	"sessionhealth/detect"
	"sessionhealth/internal/event"
	"sessionhealth/internal/plumbing/textfile"
	"sessionhealth/internal/store/marks"
)

// An excerpt is a cache that stands in for the start of a long ledger.
type excerpt struct {
	// Shape and Calls are those of the state for which the marks were live.
	Shape string
	Calls int
	// Offset is how much of the ledger it stands for, and Fingerprint digests the end of that.
	Offset      int64
	Fingerprint uint64
	About       marks.About
	// Marks are those that were still live, in the ledger's own format.
	Marks []byte
}

func (ls Ledgers) excerptFile(l *Ledger) string { return ls.s.cacheFile("ledger", l.path) }

func fingerprint(ledger io.ReaderAt, offset int64) uint64 {
	end := make([]byte, min(max(offset, 0), 1024))
	_, _ = ledger.ReadAt(end, offset-int64(len(end))) // a short read gives another digest
	return event.Hash(string(end))
}

// skipSpent fills a new ledger from its excerpt, and returns the offset to read on from. That
// is 0 if there is no excerpt of this ledger that serves this state.
func (ls Ledgers) skipSpent(l *Ledger, file *os.File, state *detect.State) int64 {
	var e excerpt
	if state == nil {
		return 0
	}
	_, ok := readCache(ls.excerptFile(l), &e)
	if !ok || e.Shape != state.Shape() || e.Calls > state.CallCount() || e.Fingerprint != fingerprint(file, e.Offset) {
		return 0
	}
	l.About = e.About
	l.Decode(e.Marks)
	return e.Offset
}

// Abridge lets later readers of a locked ledger skip the marks that are spent. The ledger
// itself keeps them all.
func (ls Ledgers) Abridge(l *Ledger, transcriptPath string, session detect.Session) error {
	live, worthwhile := session.LiveMarks()
	if !worthwhile {
		return nil
	}
	file, size, err := textfile.Open(l.path)
	if err != nil {
		return err
	}
	defer file.Close()
	e := excerpt{session.State.Shape(), session.State.CallCount(), size, fingerprint(file, size), l.About, marks.Encode(live)}
	return writeCache(ls.excerptFile(l), transcriptPath, &e)
}
