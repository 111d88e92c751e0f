package detect_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"sessionhealth/detect"
	"sessionhealth/internal/dev/story"
	"sessionhealth/transcript"
)

func addSeeds(f *testing.F, pattern string, add func(string)) {
	paths, _ := filepath.Glob(filepath.Join("..", "testdata", pattern))
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			f.Fatal(err)
		}
		add(string(data))
	}
}

// judge runs every rule, none of which may panic or let a control character through.
func judge(t *testing.T, feed func(fold func(*transcript.Event))) {
	auditor := detect.NewAuditor()
	r := detect.NewReplay(settingsWith(nil), func(detect.Moment, int, detect.Decision) {})
	feed(func(e *transcript.Event) { r.Fold(e); auditor.Fold(e) })
	r.Finish()
	b, a := r.Brief(), auditor.Audit()
	texts := append([]string{b.Goal, r.Verdict().Reasoning, r.Status().Advice}, a.Recommendations...)
	for _, list := range [][]string{b.Requests, b.Facts, b.Decisions, b.Pending, b.Unresolved, b.Files} {
		texts = append(texts, list...)
	}
	for _, f := range r.Findings() {
		texts = append(texts, f.Detail, f.Recipe)
	}
	if all := strings.Join(texts, " "); strings.ContainsFunc(all, func(r rune) bool { return r < ' ' }) {
		t.Errorf("a control character got through: %q", all)
	}
}

// FuzzTranscript covers both hosts' readers and all that follows them.
func FuzzTranscript(f *testing.F) {
	f.Add(string(start().Edit("a.go", "x").Misses().Bash("go test").Fails("--- FAIL: TestA").Say(chosen).Compact("auto").Transcript()))
	addSeeds(f, "codex/*.jsonl", func(content string) {
		for line := range strings.Lines(content) {
			f.Add(line)
		}
	})
	f.Fuzz(func(t *testing.T, content string) {
		judge(t, func(fold func(*transcript.Event)) { read(t, []byte(content), &transcript.Cursor{}, fold) })
	})
}

func FuzzHookInput(f *testing.F) {
	addSeeds(f, "hooks/*.json", func(content string) { f.Add(content) })
	f.Fuzz(func(t *testing.T, input string) {
		in, _ := transcript.ParseHookInput(input)
		judge(t, func(fold func(*transcript.Event)) {
			for i := range in.Events {
				fold(&in.Events[i])
			}
		})
	})
}

// FuzzWording puts one text wherever a rule reads words.
func FuzzWording(f *testing.F) {
	for _, seed := range []string{chosen, "Never do it: `x`.\n- [ ] a\n## Plan\n1. b", "cd a && sed -i s/x/y/ b | tee c <<E > d", "--- FAIL: TestA\n3 failed", pastedError, "You're right. All tests pass.", "It still fails."} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		s := story.New().Edit("a.go", "x").Say("Fixed.").Prompt(text).Say(text).Bash(text).Fails(text).Say(text).Prompt(text).
			Call("ExitPlanMode", "plan", text).Call("AskUserQuestion").Returns(text)
		judge(t, func(fold func(*transcript.Event)) { read(t, s.Transcript(), &transcript.Cursor{}, fold) })
	})
}
