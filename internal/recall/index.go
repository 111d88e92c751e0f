package recall

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"sessionhealth/internal/plumbing/packed"
	"sessionhealth/internal/plumbing/textfile"
)

// format changes whenever the tables do. An index of another format is built again.
const format = 2

// The passages and their words share an id: see passageID. A row of unerased says that words were
// deleted and are still in the file.
const schema = `
CREATE TABLE sessions (number INTEGER PRIMARY KEY AUTOINCREMENT, path TEXT NOT NULL UNIQUE, place BLOB);
CREATE TABLE passages (id INTEGER PRIMARY KEY, line INTEGER NOT NULL, time INTEGER NOT NULL, call TEXT NOT NULL, text TEXT NOT NULL);
CREATE TABLE unerased (session INTEGER);
CREATE VIRTUAL TABLE words USING fts5(text, content='', contentless_delete=1, tokenize='porter unicode61 remove_diacritics 2');`

// The index is disposable, so a write need not wait for the disk. Deleted text is overwritten.
const pragmas = "_pragma=synchronous(off)&_pragma=secure_delete(on)&_pragma=busy_timeout(2000)"

// A passageID holds a session's number, the passage's place in the session, and its author. So a
// session is a range of ids, and a first ranking needs nothing but the ids that match.
type passageID int64

const (
	authorBits  = 4
	sessionBits = 36
)

func newID(session int64, place int, by author) passageID {
	return passageID(session<<sessionBits | int64(place)<<authorBits | int64(by))
}

func (id passageID) session() int64 { return int64(id >> sessionBits) }
func (id passageID) place() int     { return int(id & (1<<sessionBits - 1) >> authorBits) }
func (id passageID) author() author { return author(id & (1<<authorBits - 1)) }

// errDamaged is what SQLite cannot see for itself: a sound database that is not our index.
var errDamaged = errors.New("the index is damaged or of another format")

type index struct{ db *sql.DB }

// using runs work on the index in a folder that exists, and makes the index if there is none. It
// must be the caller's turn.
func using(ctx context.Context, path string, work func(*index) error) error {
	// SQLite would make the file readable by everyone. Its journal takes the mode of this file.
	f, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	if err := f.Close(); err != nil {
		return err
	}
	return open(ctx, path, "rw", work)
}

// open runs work on the index, in SQLite's mode "rw" or "ro".
func open(ctx context.Context, path, mode string, work func(*index) error) error {
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: pragmas + "&mode=" + mode}
	db, err := sql.Open("sqlite", address.String())
	if err != nil {
		return err
	}
	defer db.Close()
	db.SetMaxOpenConns(1)
	var found int
	err = db.QueryRowContext(ctx, "PRAGMA user_version").Scan(&found)
	if err == nil && found == 0 {
		_, err = db.ExecContext(ctx, fmt.Sprintf("BEGIN; %s PRAGMA user_version = %d; COMMIT", schema, format))
	} else if err == nil && found != format {
		err = errDamaged
	}
	if err != nil {
		return err
	}
	return work(&index{db})
}

// damaged reports whether building the index again would cure an error. A plain SQL error counts,
// since our statements are fixed and fail only on tables that are not ours. So does "readonly", since
// the file was opened for writing first, and then only a spoiled header can make it so.
func damaged(err error) bool {
	const primaryCode = 0xff
	if failure, found := errors.AsType[*sqlite.Error](err); found {
		switch failure.Code() & primaryCode {
		case sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR, sqlite3.SQLITE_CONSTRAINT, sqlite3.SQLITE_READONLY:
			return true
		}
	}
	return errors.Is(err, errDamaged)
}

func removeIndex(path string) error {
	for _, file := range []string{path + "-journal", path} {
		if err := os.Remove(file); err != nil && !textfile.Missing(err) {
			return err
		}
	}
	return nil
}

// write runs work in a transaction. A cancelled ctx does not undo it, so that progress is kept.
func (x *index) write(work func(*sql.Tx) error) error {
	tx, err := x.db.Begin()
	if err != nil {
		return err
	}
	if err := work(tx); err != nil {
		_ = tx.Rollback() // SQLite has often done so already
		return err
	}
	return tx.Commit()
}

// sessions returns the indexed sessions that meet a condition. One whose place cannot be read has
// an empty one, which is never intact.
func (x *index) sessions(ctx context.Context, condition string, args ...any) (sessions []*indexedSession, err error) {
	rows, err := x.db.QueryContext(ctx, "SELECT number, path, place FROM sessions "+condition, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	for rows.Next() {
		s := &indexedSession{}
		if err := rows.Scan(&s.number, &s.Path, &s.saved); err != nil {
			return nil, errors.Join(errDamaged, err)
		}
		if packed.Unmarshal(s.saved, &s.place) != nil {
			s.place = place{}
		}
		sessions = append(sessions, s)
	}
	return sessions, rows.Err()
}

// session returns what the index holds of a transcript. Its number is 0 if that is nothing.
func (x *index) session(ctx context.Context, t Transcript) (*indexedSession, error) {
	found, err := x.sessions(ctx, "WHERE path = ?", t.Path)
	if len(found) == 0 {
		return &indexedSession{Transcript: t}, err
	}
	found[0].ID = t.ID
	return found[0], err
}
