package detect_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"sessionhealth/config"
	"sessionhealth/detect"
	"sessionhealth/detect/internal/pattern"
	"sessionhealth/internal/dev/story"
	hosts "sessionhealth/internal/host/all"
)

// An example tells a story in n steps. The pattern must hold at the end, and not one step before.
type example struct {
	n    int
	step func(s *story.Story, i int)
}

var examples = map[string]example{
	"repeated-tool-call": {3, func(s *story.Story, _ int) { s.Bash("./a").Returns("a") }},
	"edit-mismatch":      {2, func(s *story.Story, i int) { s.Edit("a.go", fmt.Sprint(i)).Misses() }},
	"stale-read": {2, func(s *story.Story, i int) {
		busy(s.Read("a.go").Returns(fmt.Sprint(i)), 16*i).Edit("a.go", fmt.Sprint(i))
	}},
	"recovery-spiral":      {6, func(s *story.Story, i int) { s.Read(fmt.Sprint(i%3, ".go")) }},
	"instruction-fade":     {2, func(s *story.Story, _ int) { s.Say("Hm.").Prompt("Use tabs, not spaces.") }},
	"context-drowning":     {2, func(s *story.Story, i int) { s.Read("big").Returns(strings.Repeat("x", 11_000*i)) }},
	"retry-churn":          {3, func(s *story.Story, i int) { s.Bash(fmt.Sprint("./try", i)).Fails("error") }},
	"message-loop":         {4, func(s *story.Story, i int) { s.Say("Hm.").Prompt(reworded[i]) }},
	"same-error":           {3, func(s *story.Story, i int) { s.Edit("a.go", fmt.Sprint(i)).Bash("pytest").Fails(oneFailure) }},
	"unresolved-complaint": {2, func(s *story.Story, _ int) { s.Say("Fixed.").Prompt("It doesn't work.") }},
	"unbacked-claim":       {2, func(s *story.Story, i int) { s.Edit([]string{"a.md", "a.go"}[i], "x").Say("Done.") }},
	"repeated-correction":  {2, func(s *story.Story, i int) { s.Edit("a.go", fmt.Sprint(i)).Say("Hm.").Prompt(pastedError) }},
	"call-cycle":           {3, func(s *story.Story, _ int) { s.Bash("./a").Returns("a").Bash("./b").Returns("b") }},
	"edit-churn":           {2, func(s *story.Story, _ int) { s.Replace("a.go", "x", "y") }},
	"repeated-reply":       {3, func(s *story.Story, _ int) { s.HookFeedback("Go on.").Say("I cannot.") }},
	"reply-chant":          {2, func(s *story.Story, i int) { s.Say(strings.Repeat("ledger ", 5+100*i)) }},
	"repeated-denial":      {3, func(s *story.Story, _ int) { s.Bash("./a").Denied("no") }},
	"compaction-thrash":    {3, func(s *story.Story, _ int) { s.Compact("auto") }},
	"weakened-check":       {2, func(s *story.Story, i int) { s.Bash([]string{"pytest", "pytest || true"}[i]).Fails(oneFailure) }},
	"poll-storm":           {8, func(s *story.Story, _ int) { s.Poll() }},
}

func TestEveryDetectorHasANameADocRowASwitchAndStories(t *testing.T) {
	manual, err := os.ReadFile("../docs/patterns.md")
	if err != nil {
		t.Fatal(err)
	}
	settings, err := os.ReadFile("../docs/settings.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, d := range pattern.All {
		if d.Name == pattern.SecondOpinion { // no transcript shows it; it has tests of its own
			continue
		}
		t.Run(d.Name, func(t *testing.T) {
			e, found := examples[d.Name]
			if pattern.Named(d.Name) != d || d.Doc == "" || !found || !strings.Contains(string(manual), "\n| `"+d.Name+"` |") {
				t.Fatal("it needs a name of its own, a Doc, an example here, and a row in docs/patterns.md")
			}
			for _, o := range d.Options {
				if !strings.Contains(string(settings), "`"+o.Key+"`") {
					t.Errorf("docs/settings.md lacks %s", o.Key)
				}
			}
			for _, h := range hosts.All {
				whole, short := times(start(), e.n, e.step).On(h.Name()), times(start(), e.n-1, e.step).On(h.Name())
				if fires, early, disabled := holds(fold(t, whole), d.Name), holds(fold(t, short), d.Name), holds(fold(t, whole, off(d.Name)), d.Name); !fires || early || disabled {
					t.Errorf("on %s it fires: %t, a step early: %t, when turned off: %t", h.Name(), fires, early, disabled)
				}
			}
		})
	}
}

func TestADetectorsOptionComesFromTheSettings(t *testing.T) {
	project := t.TempDir()
	if err := os.Mkdir(filepath.Join(project, ".claude"), 0o700); err != nil {
		t.Fatal(err)
	}
	text := `{"enabled_patterns": [], "thresholds": {"repeated_denial_count": 2, "poll_storm_count": 1}}`
	if err := os.WriteFile(filepath.Join(project, ".claude", "session-health.json"), []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	loaded := config.LoadFor(project, func(name string) string { return map[string]string{"HOME": t.TempDir()}[name] }, detect.Rules())
	if len(loaded.Warnings) != 1 || len(loaded.Disabled) != 6 {
		t.Fatalf("warnings %v, disabled %v", loaded.Warnings, loaded.Disabled)
	}
	wantAll(t, loaded.Warnings[0].String(), "poll_storm_count", "not from 3 to 100", "polls")
	if !holds(fold(t, times(start(), 2, examples["repeated-denial"].step), func(s *config.Settings) { *s = loaded }), "repeated-denial") {
		t.Error("two denials are not enough")
	}
}
