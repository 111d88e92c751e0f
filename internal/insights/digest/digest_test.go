package digest

import (
	"strings"
	"testing"

	"sessionhealth/config"
	"sessionhealth/internal/event"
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
