package recall

import (
	"bytes"
	"context"
	"database/sql"
	"errors"
	"time"

	"sessionhealth/internal/event"
	"sessionhealth/internal/plumbing/packed"
	"sessionhealth/internal/plumbing/version"
	"sessionhealth/internal/reader"
)

// A place says how much of a transcript the index holds.
type place struct {
	// Build makes every release read afresh, as its readers may see more and mask more.
	Build       string
	Fingerprint uint64
	Cursor      reader.Cursor
	Open        openCalls
	Secrets     event.Secrets
	// Files are the transcript and those that it continues, and Outputs what the host saved apart.
	Files, Outputs []source
	// Passages counts those of the session, and Compacted those before its last compaction.
	Passages, Compacted int
}

// An indexedSession is a transcript with its rows in the index.
type indexedSession struct {
	Transcript
	number int64
	place
	// saved is the place as the index has it.
	saved []byte
}

// A writer adds one session's passages.
type writer struct {
	session *indexedSession
	file    *reader.File
	// turnEnds is when to stop, at the next place from which the read can go on.
	turnEnds time.Time
	progress func(done, total int64)

	tx                   *sql.Tx
	addPassage, addWords *sql.Stmt
	// err is the first failure to write, after which nothing more is written.
	err error
}

// update adds what is new in the transcript. stopped says why it was not read to its end, if it was
// not; what was read is then kept. trusting is as for a source's refresh.
func (w *writer) update(ctx context.Context, x *index, trusting bool) (stopped, err error) {
	s := w.session
	intact := s.intact(w.file, trusting)
	if intact && s.Cursor.Offset == w.file.Size() {
		return nil, x.write(s.save)
	} else if ctx.Err() != nil {
		return ctx.Err(), nil
	}
	err = x.write(func(tx *sql.Tx) error {
		if w.tx = tx; !intact {
			s.Files = sourcesOf(w.file.Paths()...)
			w.err = w.restart()
		}
		if w.err == nil {
			stopped = w.read(ctx)
		}
		if w.err != nil {
			return w.err
		}
		s.Fingerprint = w.file.Fingerprint(s.Cursor.Offset)
		return s.save(tx)
	})
	return stopped, err
}

func (s *indexedSession) save(tx *sql.Tx) error {
	saved, err := packed.Marshal(&s.place)
	if err == nil && !bytes.Equal(saved, s.saved) {
		_, err = tx.Exec("UPDATE sessions SET place = ? WHERE number = ?", saved, s.number)
	}
	return err
}

// restart empties the session, or makes it if it is new.
func (w *writer) restart() error {
	s := w.session
	s.place = place{Build: version.String(), Files: s.Files}
	if s.number == 0 {
		return w.tx.QueryRow("INSERT INTO sessions (path) VALUES (?) RETURNING number", s.Path).Scan(&s.number)
	}
	return clearSession(w.tx, s.number)
}

// read returns why the transcript was not read to its end, if it was not.
func (w *writer) read(ctx context.Context) error {
	if w.addPassage, w.err = w.tx.Prepare("INSERT INTO passages VALUES (?, ?, ?, ?, ?)"); w.err != nil {
		return nil
	}
	if w.addWords, w.err = w.tx.Prepare("INSERT INTO words (rowid, text) VALUES (?, ?)"); w.err != nil {
		return nil
	}
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	cursor := &w.session.Cursor
	err := w.file.Read(ctx, cursor, reader.Reporting(cursor, func(offset int64) {
		if w.progress != nil {
			w.progress(offset, w.file.Size())
		}
		if time.Now().After(w.turnEnds) {
			stop(errTurnOver)
		}
	}, w.add))
	if err != nil && errors.Is(context.Cause(ctx), errTurnOver) {
		return errTurnOver
	}
	return err
}

func (w *writer) add(e *event.Event) {
	s := w.session
	if e.Kind == event.KindRestart && w.err == nil {
		w.err = w.restart()
	}
	if e.Kind == event.KindCompaction {
		s.Compacted = s.Passages
	}
	var seconds int64
	if !e.Time.IsZero() {
		seconds = e.Time.Unix()
	}
	for _, said := range s.Open.statements(s.Secrets.Fold(s.withSavedOutput(e))) {
		// The start of a command's output is also found by the command, which often says what it is.
		title := ""
		if said.author == byTool || said.author == byFailure {
			title = " " + said.call
		}
		for passage := range passages(said.text) {
			if w.err != nil {
				return
			}
			id := int64(newID(s.number, s.Passages, said.author))
			s.Passages++
			if _, w.err = w.addPassage.Exec(id, e.Line, seconds, said.call, passage); w.err == nil {
				_, w.err = w.addWords.Exec(id, indexed(passage+title))
			}
			title = ""
		}
	}
}
