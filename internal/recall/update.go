package recall

import (
	"context"
	"database/sql"
	"errors"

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
	// Passages counts those of the session, and Compacted those before its last compaction.
	Passages, Compacted int
}

// An indexedSession is a transcript with its rows in the index.
type indexedSession struct {
	Transcript
	number int64
	place
}

// update adds what is new in a transcript. If ctx ends first, what was read is kept, and
// the session is returned with ctx's error.
func (x *index) update(ctx context.Context, t Transcript, file *reader.File, progress func(done, total int64)) (*indexedSession, error) {
	s := &indexedSession{Transcript: t}
	var saved []byte
	err := x.db.QueryRow("SELECT number, place FROM sessions WHERE path = ?", t.Path).Scan(&s.number, &saved)
	if err != nil && !errors.Is(err, sql.ErrNoRows) {
		return nil, err
	}
	current := packed.Unmarshal(saved, &s.place) == nil && s.Build == version.String() && s.Fingerprint == file.Fingerprint(s.Cursor.Offset)
	if current && s.Cursor.Offset == file.Size() {
		return s, nil
	}
	var stopped error
	err = x.write(func(tx *sql.Tx) (err error) {
		w := &writer{tx: tx, session: s}
		if !current {
			err = w.restart()
		}
		if err != nil {
			return err
		}
		stopped = w.read(ctx, file, progress)
		if w.err != nil {
			return w.err
		}
		s.Fingerprint = file.Fingerprint(s.Cursor.Offset)
		if saved, err = packed.Marshal(&s.place); err == nil {
			_, err = tx.Exec("UPDATE sessions SET place = ? WHERE number = ?", saved, s.number)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return s, stopped
}

// A writer adds one session's passages, within a transaction.
type writer struct {
	tx                   *sql.Tx
	session              *indexedSession
	addPassage, addWords *sql.Stmt
	// err is the first failure to write, after which nothing more is written.
	err error
}

// restart empties the session, or makes it if it is new.
func (w *writer) restart() error {
	s := w.session
	s.place = place{Build: version.String()}
	if s.number == 0 {
		return w.tx.QueryRow("INSERT INTO sessions (path) VALUES (?) RETURNING number", s.Path).Scan(&s.number)
	}
	return clearSession(w.tx, s.number)
}

// read returns why the transcript was not read to its end, if it was not.
func (w *writer) read(ctx context.Context, file *reader.File, progress func(done, total int64)) error {
	if w.addPassage, w.err = w.tx.Prepare("INSERT INTO passages VALUES (?, ?, ?, ?, ?)"); w.err != nil {
		return nil
	}
	if w.addWords, w.err = w.tx.Prepare("INSERT INTO words (rowid, text) VALUES (?, ?)"); w.err != nil {
		return nil
	}
	cursor := &w.session.Cursor
	reported := cursor.Offset
	return file.Read(ctx, cursor, func(e *event.Event) {
		if progress != nil && cursor.Offset != reported {
			reported = cursor.Offset
			progress(reported, file.Size())
		}
		w.add(e)
	})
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
	for _, said := range s.Open.statements(s.Secrets.Fold(e)) {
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
