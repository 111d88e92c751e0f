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

	"sessionhealth/internal/plumbing/textfile"
)

// format changes whenever the tables do. An index of another format is built again.
const format = 1

// The passages and their words share an id: see passageID.
const schema = `
CREATE TABLE sessions (number INTEGER PRIMARY KEY AUTOINCREMENT, path TEXT NOT NULL UNIQUE, place BLOB);
CREATE TABLE passages (id INTEGER PRIMARY KEY, line INTEGER NOT NULL, time INTEGER NOT NULL, call TEXT NOT NULL, text TEXT NOT NULL);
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

// openIndex opens the index in a folder that exists, and makes it if there is none.
func openIndex(ctx context.Context, path string) (*index, error) {
	// SQLite would make the file readable by everyone. Its journal takes the mode of this file.
	f, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return nil, err
	}
	if err := f.Close(); err != nil {
		return nil, err
	}
	source := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: pragmas}
	db, err := sql.Open("sqlite", source.String())
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(1)
	var found int
	err = db.QueryRowContext(ctx, "PRAGMA user_version").Scan(&found)
	if err == nil && found == 0 {
		_, err = db.ExecContext(ctx, fmt.Sprintf("BEGIN; %s PRAGMA user_version = %d; COMMIT", schema, format))
	} else if err == nil && found != format {
		err = errDamaged
	}
	if err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return &index{db}, nil
}

// damaged reports whether building the index again would cure an error. A plain SQL error counts,
// since our statements are fixed and fail only on tables that are not ours.
func damaged(err error) bool {
	const primaryCode = 0xff
	if failure, found := errors.AsType[*sqlite.Error](err); found {
		code := failure.Code() & primaryCode
		return code == sqlite3.SQLITE_CORRUPT || code == sqlite3.SQLITE_NOTADB || code == sqlite3.SQLITE_ERROR || code == sqlite3.SQLITE_CONSTRAINT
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

// clearSession deletes the passages of a session.
func clearSession(tx *sql.Tx, session int64) error {
	first, last := newID(session, 0, 0), newID(session+1, 0, 0)-1
	if _, err := tx.Exec("DELETE FROM words WHERE rowid BETWEEN ? AND ?", first, last); err != nil {
		return err
	}
	_, err := tx.Exec("DELETE FROM passages WHERE id BETWEEN ? AND ?", first, last)
	return err
}

// forgetDeleted removes every session whose transcript is gone.
func (x *index) forgetDeleted(ctx context.Context) error {
	gone, err := x.deleted(ctx)
	if len(gone) == 0 || err != nil {
		return err
	}
	return x.write(func(tx *sql.Tx) error {
		for _, session := range gone {
			if err := clearSession(tx, session); err != nil {
				return err
			}
			if _, err := tx.Exec("DELETE FROM sessions WHERE number = ?", session); err != nil {
				return err
			}
		}
		// FTS5 only marks a row as deleted. Its words leave the file when the segments are merged.
		_, err := tx.Exec("INSERT INTO words (words) VALUES ('optimize')")
		return err
	})
}

func (x *index) deleted(ctx context.Context) (gone []int64, err error) {
	rows, err := x.db.QueryContext(ctx, "SELECT number, path FROM sessions")
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	for rows.Next() {
		var session int64
		var path string
		if err := rows.Scan(&session, &path); err != nil {
			return nil, errors.Join(errDamaged, err)
		}
		if _, err := os.Stat(path); textfile.Missing(err) {
			gone = append(gone, session)
		}
	}
	return gone, rows.Err()
}
