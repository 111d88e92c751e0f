// Package history keeps one row for each compaction, in the SQLite file that `trend` shows.
package history

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"modernc.org/sqlite"

	"sessionhealth/detect"
	"sessionhealth/internal/plumbing/problem"
	"sessionhealth/internal/plumbing/textfile"
)

// The table is that of context-audit, so that both tools can share a file.
const createCompactions = `CREATE TABLE IF NOT EXISTS compactions (
	id INTEGER PRIMARY KEY AUTOINCREMENT,
	timestamp TEXT NOT NULL,
	session_id TEXT NOT NULL,
	"trigger" TEXT NOT NULL,
	transcript_path TEXT NOT NULL,
	total_estimated_tokens INTEGER NOT NULL,
	thinking_tokens INTEGER NOT NULL,
	text_tokens INTEGER NOT NULL,
	tool_use_tokens INTEGER NOT NULL,
	tool_result_tokens INTEGER NOT NULL,
	attachment_tokens INTEGER NOT NULL,
	top_tools TEXT NOT NULL,
	actual_total_tokens INTEGER
)`

const historyColumns = `timestamp, session_id, "trigger", transcript_path, total_estimated_tokens, thinking_tokens,
	text_tokens, tool_use_tokens, tool_result_tokens, attachment_tokens, top_tools`

// Compaction is one row of the history.
type Compaction struct {
	ID                   int64  `json:"id"`
	Timestamp            string `json:"timestamp"`
	SessionID            string `json:"session_id"`
	Trigger              string `json:"trigger"`
	TranscriptPath       string `json:"transcript_path"`
	TotalEstimatedTokens int    `json:"total_estimated_tokens"`
	ThinkingTokens       int    `json:"thinking_tokens"`
	TextTokens           int    `json:"text_tokens"`
	ToolUseTokens        int    `json:"tool_use_tokens"`
	ToolResultTokens     int    `json:"tool_result_tokens"`
	AttachmentTokens     int    `json:"attachment_tokens"`
	// TopTools is a list of up to three pairs of a tool and its tokens.
	TopTools          json.RawMessage `json:"top_tools"`
	ActualTotalTokens *int            `json:"actual_total_tokens"`
}

// File is the path of a history database.
type File string

// Add records an audit. It makes the database if there is none.
func (h File) Add(ctx context.Context, session, trigger, path string, a *detect.Audit, now time.Time) error {
	top := [][]any{}
	for _, tool := range a.ByTool.Ranked()[:min(len(a.ByTool), 3)] {
		top = append(top, []any{tool, a.ByTool[tool]})
	}
	topTools, err := json.Marshal(top)
	if err != nil {
		return err
	}
	if err := h.create(); err != nil {
		return problem.New("%w", err).WithHint("make that folder writable, or free space on its disk")
	}
	return h.use(ctx, func(db *sql.DB) error {
		for _, statement := range []string{"PRAGMA journal_mode=WAL", createCompactions} {
			if _, err := db.ExecContext(ctx, statement); err != nil {
				return err
			}
		}
		_, err := db.ExecContext(ctx, "ALTER TABLE compactions ADD COLUMN actual_total_tokens INTEGER")
		if err != nil && !strings.Contains(err.Error(), "duplicate column") {
			return err
		}
		b := a.Breakdown
		_, err = db.ExecContext(ctx, "INSERT INTO compactions ("+historyColumns+", actual_total_tokens) VALUES (?,?,?,?,?,?,?,?,?,?,?,?)",
			now.UTC().Format(time.DateTime), session, trigger, path, a.TotalEstimatedTokens,
			b["thinking"], b["text"], b["tool_use_inputs"], b["tool_results"], b["attachments"], string(topTools), a.ActualTotalTokens)
		return err
	})
}

// create makes the file private before SQLite makes it with the default mode. It leaves an
// existing file unopened: closing any descriptor would drop this process's locks on it.
func (h File) create() error {
	if err := os.MkdirAll(filepath.Dir(string(h)), 0o700); err != nil {
		return err
	}
	f, err := os.OpenFile(string(h), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, os.ErrExist) {
		return nil
	} else if err != nil {
		return err
	}
	return f.Close()
}

// Latest returns up to limit rows, newest first. It changes nothing.
func (h File) Latest(ctx context.Context, limit int) (list []Compaction, err error) {
	list = []Compaction{}
	if _, err := os.Stat(string(h)); textfile.Missing(err) {
		return list, nil
	}
	err = h.use(ctx, func(db *sql.DB) error {
		var columns, current int
		err := db.QueryRowContext(ctx, "SELECT count(*), count(nullif(name = 'actual_total_tokens', 0)) FROM pragma_table_info('compactions')").Scan(&columns, &current)
		if err != nil || columns == 0 {
			return err
		}
		actual := "actual_total_tokens"
		if current == 0 {
			actual = "NULL"
		}
		rows, err := db.QueryContext(ctx, "SELECT id, "+historyColumns+", "+actual+" FROM compactions ORDER BY id DESC LIMIT ?", limit)
		if err != nil {
			return err
		}
		defer rows.Close()
		for list = list[:0]; rows.Next(); {
			var c Compaction
			var topTools []byte
			if err := rows.Scan(&c.ID, &c.Timestamp, &c.SessionID, &c.Trigger, &c.TranscriptPath, &c.TotalEstimatedTokens, &c.ThinkingTokens,
				&c.TextTokens, &c.ToolUseTokens, &c.ToolResultTokens, &c.AttachmentTokens, &topTools, &c.ActualTotalTokens); err != nil {
				return err
			}
			if c.TopTools = topTools; !json.Valid(topTools) {
				c.TopTools = json.RawMessage("[]")
			}
			list = append(list, c)
		}
		return rows.Err()
	})
	return list, err
}

// use runs work again while the database is busy. SQLite's own timeout does not cover two
// processes that turn WAL on at the same moment.
func (h File) use(ctx context.Context, work func(*sql.DB) error) error {
	path, err := filepath.Abs(string(h))
	if err != nil {
		return err
	}
	source := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: "_pragma=busy_timeout(500)"}
	db, err := sql.Open("sqlite", source.String())
	if err != nil {
		return err
	}
	defer db.Close()
	const patience, codeMask, busy = 30 * time.Second, 0xff, 5
	for start := time.Now(); ; time.Sleep(10 * time.Millisecond) {
		var failure *sqlite.Error
		if err = work(db); err == nil {
			return nil
		} else if !errors.As(err, &failure) || failure.Code()&codeMask != busy || time.Since(start) > patience || ctx.Err() != nil {
			return problem.New("%s: %w", h, err).WithHint("the file must be an SQLite database that you may write; it was left as it is")
		}
	}
}
