package transcript_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"sessionhealth/internal/dev/story"
	"sessionhealth/transcript"
)

// Only other programs call these functions, so no other test would see them break.
func TestHomesFindASession(t *testing.T) {
	homes, project := transcript.Homes{Claude: t.TempDir(), Codex: t.TempDir()}, t.TempDir()
	s := story.New().Prompt("Fix the build.").Say("Done.")
	path, found := homes.FindSession(project, s.ID)
	if found || !slices.Contains(homes.ProjectDirs(project), filepath.Dir(path)) {
		t.Fatalf("before it is written, it is at %s (found: %v)", path, found)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, s.Transcript(), 0o600); err != nil {
		t.Fatal(err)
	}
	if got, found := homes.FindSession(project, s.ID); got != path || !found {
		t.Errorf("FindSession gives %s, %v", got, found)
	}
	for _, list := range [][]transcript.Entry{slices.Collect(homes.Sessions("")), transcript.ListTree(homes.Claude)} {
		if len(list) != 1 || list[0].Path != path {
			t.Errorf("listed %+v", list)
		}
	}
	if id, genuine := transcript.NamedID(path); id != s.ID || !genuine {
		t.Errorf("NamedID gives %s, %v", id, genuine)
	}
	if _, found := homes.FindThread(s.ID); found {
		t.Error("a Claude Code session was taken for a Codex thread")
	}
}
