package history

import (
	"database/sql"
	"fmt"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"sessionhealth/detect"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func want[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func addRow(t *testing.T, h File, session string) {
	a := detect.Audit{TotalEstimatedTokens: 60, ActualTotalTokens: new(99), ByTool: detect.Tally{"Read": 30, "Bash": 20, "Edit": 6, "Write": 4}}
	if err := h.Add(t.Context(), session, "auto", "/t.jsonl", &a, time.Date(2026, 3, 2, 12, 0, 0, 0, time.UTC)); err != nil {
		t.Error(err)
	}
}

func TestHistoryOfTheOriginalToolKeepsItsRows(t *testing.T) {
	for _, lastColumn := range []string{"", ", actual_total_tokens INTEGER"} {
		h := File(filepath.Join(t.TempDir(), "a #1 100%.db"))
		db, err := sql.Open("sqlite", string(h))
		must(t, err)
		defer db.Close()
		_, err = db.Exec(`CREATE TABLE compactions (id INTEGER PRIMARY KEY AUTOINCREMENT, timestamp TEXT NOT NULL, session_id TEXT NOT NULL, trigger TEXT NOT NULL,
			transcript_path TEXT NOT NULL, total_estimated_tokens INTEGER NOT NULL, thinking_tokens INTEGER NOT NULL, text_tokens INTEGER NOT NULL,
			tool_use_tokens INTEGER NOT NULL, tool_result_tokens INTEGER NOT NULL, attachment_tokens INTEGER NOT NULL, top_tools TEXT NOT NULL` + lastColumn + `);
			INSERT INTO compactions (` + historyColumns + `) VALUES ('2026-02-19 12:11:17', 'old', 'manual', '/o.jsonl', 15, 1, 2, 3, 4, 5, '[["Bash", 3]]')`)
		must(t, err)
		before, err := h.Latest(t.Context(), 9)
		must(t, err)
		addRow(t, h, "new")
		after, err := h.Latest(t.Context(), 9)
		must(t, err)
		want(t, after[1:], before)
		want(t, before[0].SessionID, "old")

		var row [4]string
		var mode string
		must(t, db.QueryRow("SELECT timestamp, session_id, total_estimated_tokens, top_tools FROM compactions ORDER BY id DESC LIMIT 10").Scan(&row[0], &row[1], &row[2], &row[3]))
		must(t, db.QueryRow("PRAGMA journal_mode").Scan(&mode))
		want(t, row, [4]string{"2026-03-02 12:00:00", "new", "60", `[["Read",30],["Bash",20],["Edit",6]]`})
		want(t, mode, "wal")
	}
}

func TestTenFirstWritersOfTheHistoryLoseNoRow(t *testing.T) {
	h := File(filepath.Join(t.TempDir(), "new", "trend.db"))
	var wg sync.WaitGroup
	for i := range 10 {
		wg.Go(func() { addRow(t, h, fmt.Sprint(i)) })
	}
	wg.Wait()
	rows, err := h.Latest(t.Context(), 99)
	must(t, err)
	want(t, len(rows), 10)
}
