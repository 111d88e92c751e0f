package store

import (
	"errors"
	"io"
	"os"
	"path/filepath"

	"sessionhealth/detect"
	"sessionhealth/internal/plumbing/problem"
	"sessionhealth/internal/plumbing/textfile"
	"sessionhealth/internal/store/marks"
)

const ledgerFile = "ledger.jsonl"

// Ledger is the durable record of what was done about one session.
type Ledger struct {
	Session string
	marks.Content

	path   string
	unlock func()
}

// Ledgers holds the ledger of each session.
type Ledgers struct{ s *Store }

// Ledgers returns that part of the store.
func (s *Store) Ledgers() Ledgers { return Ledgers{s} }

// Read reads a session's ledger with no lock, for those who will not write. Given the
// session's state, it may leave out marks that are spent. With nil it returns them all.
func (ls Ledgers) Read(session string, state *detect.State) (*Ledger, error) {
	return ls.read(&Ledger{Session: session, path: ls.s.sessionFile(session, ledgerFile)}, state)
}

// fileIn takes the name of a session's folder, which for an unusual id is not the id.
func (ls Ledgers) fileIn(folder string) string {
	return filepath.Join(ls.s.Dirs.State, "sessions", folder, ledgerFile)
}

func (ls Ledgers) readIn(folder string) (*Ledger, error) {
	return ls.read(&Ledger{Session: folder, path: ls.fileIn(folder)}, nil)
}

func (ls Ledgers) read(l *Ledger, state *detect.State) (*Ledger, error) {
	file, size, err := textfile.Open(l.path)
	if textfile.Missing(err) {
		return l, nil
	} else if err != nil {
		return l, err
	}
	defer file.Close()
	offset := ls.skipSpent(l, file, state)
	if size-offset > maxFile {
		return l, problem.New("%s is larger than %d MiB", l.path, maxFile>>20).WithHint("move it out of the way")
	}
	data := make([]byte, max(size-offset, 0))
	n, err := file.ReadAt(data, offset)
	if err != nil && !errors.Is(err, io.EOF) {
		return l, err
	}
	if v := l.Decode(data[:n]); v > marks.Version {
		return l, newerFormat(l.path, v)
	}
	return l, nil
}

// Lock is Read that keeps other writers out until Close.
func (ls Ledgers) Lock(session string, state *detect.State) (*Ledger, error) {
	unlock, err := ls.s.lock(ls.s.sessionFile(session, "ledger.lock"))
	if err != nil {
		return nil, err
	}
	l, err := ls.Read(session, state)
	if err != nil {
		unlock()
		return nil, err
	}
	l.unlock = unlock
	return l, nil
}

// Close lets other writers in.
func (l *Ledger) Close() { l.unlock() }

// All reads the ledger of every session, or of this project's only.
func (ls Ledgers) All(everyProject bool) (ledgers []*Ledger) {
	owned := map[string]bool{}
	owns := func(name string) bool {
		if _, known := owned[name]; !known {
			owned[name] = ls.s.owns(name)
		}
		return owned[name]
	}
	entries, _ := os.ReadDir(filepath.Join(ls.s.Dirs.State, "sessions"))
	for _, entry := range entries {
		if l, err := ls.readIn(entry.Name()); err == nil && l.Project != "" && (everyProject || owns(l.Project)) {
			ledgers = append(ledgers, l)
		}
	}
	return ledgers
}

// Describe records which project and conversation a locked ledger belongs to, if that is news.
func (ls Ledgers) Describe(l *Ledger, origin uint64, forked bool) error {
	if l.Project != "" && (l.Origin == origin || origin == 0) && l.Forked == forked {
		return nil
	}
	if origin != 0 && origin != l.Origin {
		if err := ls.addToConversation(origin, l.Session); err != nil {
			return err
		}
	}
	l.About = marks.About{Project: ls.s.project(), Origin: origin, Forked: forked}
	return appendLines(l.path, marks.EncodeAbout(l.About))
}

// Append adds marks to a locked ledger.
func (l *Ledger) Append(more ...detect.Mark) error {
	if len(more) == 0 {
		return nil
	}
	if err := appendLines(l.path, marks.Encode(more)); err != nil {
		return err
	}
	l.Marks = append(l.Marks, more...)
	return nil
}
