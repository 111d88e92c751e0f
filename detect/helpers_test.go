package detect_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"sessionhealth/config"
	"sessionhealth/detect"
	"sessionhealth/internal/dev/story"
	"sessionhealth/transcript"
)

// read passes lines through the real reader.
func read(t testing.TB, lines []byte, cursor *transcript.Cursor, fold func(*transcript.Event)) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "session.jsonl")
	if err := os.WriteFile(path, lines, 0o600); err != nil {
		t.Fatal(err)
	}
	f, err := transcript.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer f.Close()
	if err := f.Read(t.Context(), cursor, fold); err != nil {
		t.Fatal(err)
	}
}

type option func(*config.Settings)

func settingsWith(options []option) *config.Settings {
	settings := config.Defaults()
	for _, set := range options {
		set(&settings)
	}
	return &settings
}

func fold(t *testing.T, s *story.Story, options ...option) detect.Session {
	t.Helper()
	settings := settingsWith(options)
	state := detect.NewState(&settings.Thresholds)
	read(t, s.Transcript(), &transcript.Cursor{}, state.Fold)
	return detect.Session{State: state, Settings: settings}
}

// start is a story that has just been given a task.
func start() *story.Story { return story.New().Prompt("Fix the checkout total.") }

// times tells a part of a story n times.
func times(s *story.Story, n int, tell func(s *story.Story, i int)) *story.Story {
	for i := range n {
		tell(s, i)
	}
	return s
}

// busy makes n calls that belong to no pattern.
func busy(s *story.Story, n int) *story.Story {
	return times(s, n, func(s *story.Story, _ int) { s.Bash("date") })
}

// wantFindings checks the patterns that hold. A weak one is written "pattern?".
func wantFindings(t *testing.T, s *story.Story, want ...string) []detect.Finding {
	t.Helper()
	findings := fold(t, s).Findings()
	var got []string
	for _, f := range findings {
		got = append(got, f.Pattern+map[string]string{detect.Weak: "?"}[f.Evidence])
	}
	if slices.Sort(got); !slices.Equal(got, slices.Sorted(slices.Values(want))) {
		t.Errorf("findings are %v, want %v\n%+v", got, want, findings)
	}
	return findings
}

func wantAll(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from %q", part, text)
		}
	}
}
