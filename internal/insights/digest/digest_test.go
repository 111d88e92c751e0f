package digest

import (
	"bytes"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"sessionhealth/config"
	"sessionhealth/internal/dev/story"
	"sessionhealth/internal/event"
	"sessionhealth/internal/reader"
	"sessionhealth/internal/shell"
)

// FuzzFold checks that whatever a note says of a command was in a command, and not only in its output.
func FuzzFold(f *testing.F) {
	f.Add("use tabs, not spaces", "tox -e py", "bash: tox: command not found", "uvx tox")
	f.Add("$ make lint\nerror: x", "gh pr diff --stat", "unknown flag: --stat", "gh pr diff")
	f.Add("", "A=1 ./x/y '' ,", "error: it cannot be done", "cd a && ./x/y")
	settings := config.Defaults()
	f.Fuzz(func(t *testing.T, prompt, command, output, fix string) {
		builder := NewBuilder(&settings)
		builder.Fold(&event.Event{Kind: event.KindPrompt, Line: 1, Text: prompt})
		for i, outcome := range []event.Outcome{event.OutcomeError, event.OutcomeOK} {
			call, id := &event.Call{}, string(rune('a'+i))
			shell.Describe(call, []string{command, fix}[i])
			builder.Fold(&event.Event{Kind: event.KindCall, Line: 2, ID: id, Call: call})
			builder.Fold(&event.Event{Kind: event.KindResult, Line: 3, ID: id, Text: output, Result: &event.Result{Outcome: outcome}})
			output = ""
		}
		d, rest, err := builder.Finish()
		if err != nil || Resume(&settings, d, rest) == nil {
			t.Fatalf("cannot resume: %v", err)
		}
		for _, n := range d.Notes {
			for word := range strings.FieldsSeq(n.Text + " " + n.Fix) {
				if n.Kind != Said && !strings.Contains(command+" "+fix, word) {
					t.Errorf("%q is in no command: %+v", word, n)
				}
			}
		}
	})
}

// A long line after each of the story's fills the reader's one buffer, so a text that was kept would change.
func TestABuilderKeepsNothingThatWasLent(t *testing.T) {
	filler := `{"filler":"` + strings.Repeat("x", 140<<10) + "\"}\n"
	for _, host := range []string{"claude", "codex"} {
		s := story.New().Prompt("Never edit the generated files.").Bash("tox -e py").Fails("bash: tox: command not found").Bash("uvx tox -e py").
			Edit("cart.go", "total").Say("Fixed, and the tests pass.").Prompt("go on").Bash("go test ./...").Fails("--- FAIL: TestTotal\nFAIL").
			Work(rand.New(rand.NewPCG(1, 2))).Edit("cart.go", "sum").Misses().Bash("make lint").Hangs()
		path := filepath.Join(t.TempDir(), "session.jsonl")
		if err := os.WriteFile(path, bytes.ReplaceAll(s.On(host).Transcript(), []byte("\n"), []byte("\n"+filler+filler)), 0o600); err != nil {
			t.Fatal(err)
		}
		own, lent := finish(t, path, func(*reader.File) {}), finish(t, path, (*reader.File).Lend)
		if diff := cmp.Diff(own, lent); diff != "" || len(own.Digest.Notes) < 3 {
			t.Errorf("%s: %d notes, and\n%s", host, len(own.Digest.Notes), diff)
		}
	}
}

type finished struct {
	Digest Digest
	Rest   []byte
	Cursor reader.Cursor
}

func finish(t *testing.T, path string, prepare func(*reader.File)) (f finished) {
	file, err := reader.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	prepare(file)
	builder := NewBuilder(new(config.Defaults()))
	if err = file.Follow(t.Context(), &f.Cursor, builder.Fold); err == nil {
		f.Digest, f.Rest, err = builder.Finish()
	}
	if err != nil {
		t.Fatal(err)
	}
	return f
}
