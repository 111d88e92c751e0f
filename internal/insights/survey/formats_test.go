package survey

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"sessionhealth/config"
	"sessionhealth/internal/insights"
	"sessionhealth/internal/insights/habits"
	"sessionhealth/internal/store"
)

// An answer was paid for, so its cache must outlast an upgrade.
func TestFormat1CachesAreStillFoundAndRead(t *testing.T) {
	s := &store.Store{Dirs: config.Dirs{State: t.TempDir()}}
	if err := os.CopyFS(filepath.Join(s.Dirs.State, "cache"), os.DirFS("../../../testdata/formats/1/insights-cache")); err != nil {
		t.Fatal(err)
	}
	var answer habits.Answer
	text, _ := s.Habits().Answer("a request")
	if err := json.Unmarshal(text, &answer); err != nil || len(answer.Habits) != 1 || answer.Habits[0].Rule != "Run make." ||
		!slices.Equal(answer.Habits[0].Evidence, []insights.Evidence{{SessionID: "9f2c41d7", Line: 56, Quote: "build it yourself"}}) {
		t.Errorf("the answer is %+v: %v", answer, err)
	}
	if lines, _ := s.Habits().Lines("/home/dev/shop/CLAUDE.md"); !slices.Equal(lines, []store.SeenLine{{Key: 7}, {Key: 9, Added: 1772442000}}) {
		t.Errorf("the lines are %v", lines)
	}
}
