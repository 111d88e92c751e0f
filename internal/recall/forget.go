package recall

import (
	"context"
	"database/sql"
	"errors"
	"os"
	"slices"
	"time"

	"sessionhealth/internal/plumbing/textfile"
)

// Sweep erases from the index at path every session that was deleted, overwritten or rewound since
// it was indexed. It reads all their files, so no hook may wait for it.
func Sweep(ctx context.Context, path string) error {
	const wait = 10 * time.Minute
	withIndex := func(work func(*index) error) error {
		return inTurn(ctx, path, wait, func() error {
			if _, err := os.Stat(path); textfile.Missing(err) {
				return nil
			}
			err := using(ctx, path, work)
			if damaged(err) {
				return removeIndex(path)
			}
			return err
		})
	}
	var sessions []*indexedSession
	err := withIndex(func(x *index) (err error) {
		sessions, err = x.sessions(ctx, "")
		return err
	})
	if err != nil {
		return err
	}
	// Searches go on while the files are read.
	stale := slices.DeleteFunc(sessions, func(s *indexedSession) bool { return s.stands(ctx) })
	return withIndex(func(x *index) error { return x.forget(stale) })
}

// forget removes sessions, and erases what is left in the file of all that was ever removed.
func (x *index) forget(sessions []*indexedSession) error {
	return x.write(func(tx *sql.Tx) error {
		for _, s := range sessions {
			// The number is looked up again, as the index may have been built anew since.
			err := tx.QueryRow("DELETE FROM sessions WHERE path = ? RETURNING number", s.Path).Scan(&s.number)
			if err == nil {
				err = clearSession(tx, s.number)
			}
			if err != nil && !errors.Is(err, sql.ErrNoRows) {
				return err
			}
		}
		var due bool
		if err := tx.QueryRow("SELECT EXISTS (SELECT 1 FROM unerased)").Scan(&due); err != nil || !due {
			return err
		}
		// FTS5 only marks a row as deleted. Its words leave the file when the segments are merged.
		_, err := tx.Exec("INSERT INTO words (words) VALUES ('optimize'); DELETE FROM unerased")
		return err
	})
}

// clearSession deletes the passages of a session. Its words stay in the file until forget runs.
func clearSession(tx *sql.Tx, session int64) error {
	for _, table := range []string{"words", "passages"} {
		if _, err := tx.Exec("DELETE FROM "+table+" WHERE rowid BETWEEN ? AND ?", newID(session, 0, 0), newID(session+1, 0, 0)-1); err != nil {
			return err
		}
	}
	_, err := tx.Exec("INSERT INTO unerased VALUES (?)", session)
	return err
}

// deleted returns the sessions whose transcript is gone.
func (x *index) deleted(ctx context.Context) (gone []*indexedSession, err error) {
	rows, err := x.db.QueryContext(ctx, "SELECT path FROM sessions")
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	for rows.Next() {
		var s indexedSession
		if err := rows.Scan(&s.Path); err != nil {
			return nil, errors.Join(errDamaged, err)
		}
		if _, err := os.Stat(s.Path); textfile.Missing(err) {
			gone = append(gone, &s)
		}
	}
	return gone, rows.Err()
}
