package all_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/tidwall/gjson"

	"sessionhealth/config"
	"sessionhealth/internal/dev/story"
	"sessionhealth/internal/event"
	"sessionhealth/internal/host"
	hosts "sessionhealth/internal/host/all"
	"sessionhealth/internal/host/all/limits"
	"sessionhealth/internal/reader"
)

// This is the suite that every host must pass: the same stories, written in the host's own form,
// must mean the same.

func onEveryHost(t *testing.T, test func(t *testing.T, h host.Host)) {
	t.Helper()
	for _, h := range hosts.All {
		t.Run(h.Name(), func(t *testing.T) { test(t, h) })
	}
}

func readStory(t *testing.T, s *story.Story) (events []event.Event, c reader.Cursor) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "session.jsonl")
	if err := os.WriteFile(path, s.Transcript(), 0o600); err != nil {
		t.Fatal(err)
	}
	f, err := reader.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer f.Close()
	if err := f.Read(t.Context(), &c, func(e *event.Event) { events = append(events, *e) }); err != nil {
		t.Fatal(err)
	}
	return events, c
}

var actionNames = map[event.Action]string{event.ActionRead: "read", event.ActionEdit: "edit", event.ActionWrite: "write", event.ActionShell: "run", event.ActionOwn: "ours"}

var outcomeNames = map[event.Outcome]string{
	event.OutcomeOK: "ok", event.OutcomeRunning: "running", event.OutcomeBlocked: "blocked", event.OutcomeError: "error", event.OutcomeMismatch: "mismatch",
}

// meanings describes the events that every host has, in words that fit all.
func meanings(events []event.Event) (list []string) {
	for _, e := range events {
		switch e.Kind {
		case event.KindPrompt:
			list = append(list, "prompt "+e.Text)
		case event.KindText:
			list = append(list, "text "+e.Text)
		case event.KindInterrupt:
			list = append(list, "interrupt")
		case event.KindCompaction:
			list = append(list, "compaction")
		case event.KindCall:
			list = append(list, callMeaning(e.Call))
		case event.KindResult:
			by := map[event.Refuser]string{event.RefusedByPerson: " by the person", event.RefusedByRule: " by a rule"}
			list = append(list, outcomeNames[e.Result.Outcome]+by[e.Result.Refuser])
		}
	}
	return list
}

func callMeaning(c *event.Call) string {
	words := append([]string{actionNames[c.Action]}, c.Paths...)
	if c.Action == event.ActionShell {
		words = append(words, c.Command)
	}
	if c.Traits&event.TraitTest != 0 {
		words = append(words, "(a test)")
	}
	if c.Action == event.ActionEdit {
		words = append(words, strings.TrimSpace(c.Changes[0].Old), "to", strings.TrimSpace(c.Changes[0].New))
	}
	return strings.Join(words, " ")
}

func wantEqual[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

const file = story.Dir + "/a.go"

func TestTheSameStoryMeansTheSameOnEveryHost(t *testing.T) {
	for name, c := range map[string]struct {
		story *story.Story
		want  []string
	}{
		"talk": {story.New().Prompt("Fix it").Think("hm").Say("Done.").HookFeedback("Go on").Say("No.").Prompt("¿Y ahora?").Interrupt(),
			[]string{"prompt Fix it", "text Done.", "text No.", "prompt ¿Y ahora?", "interrupt"}},
		"files": {story.New().Read("a.go").Replace("a.go", "x", "y").Replace("a.go", "z", "y").Misses().Write("a.go"),
			[]string{"read " + file, "ok", "edit " + file + " x to y", "ok", "edit " + file + " z to y", "mismatch", "write " + file, "ok"}},
		"commands": {story.New().Bash("go test").Fails("FAIL").Bash("./serve").Backgrounds().Bash("session-health check"),
			[]string{"run go test (a test)", "error", "run ./serve", "running", "ours", "ok"}},
		"refusals": {story.New().Bash("./deploy").Rejected().Bash("./deploy").Denied("not on Fridays"),
			[]string{"run ./deploy", "blocked by the person", "run ./deploy", "blocked by a rule"}},
		"a compaction, and what never reaches the model": {story.New().Prompt("a").Bookkeeping("progress", "x").Compact("auto").Say("b"),
			[]string{"prompt a", "compaction", "text b"}},
	} {
		t.Run(name, func(t *testing.T) {
			onEveryHost(t, func(t *testing.T, h host.Host) {
				events, cursor := readStory(t, c.story.On(h.Name()))
				wantEqual(t, meanings(events), c.want)
				wantEqual(t, []string{cursor.Host, cursor.SessionID, cursor.Cwd, cursor.Branch}, []string{h.Name(), c.story.ID, story.Dir, "main"})
				wantEqual(t, cursor.Skipped+cursor.Unknown+cursor.Misshapen, 0)
			})
		})
	}
}

func TestEveryHostGivesTheTokensOfEachReplyAndGroupsItsCalls(t *testing.T) {
	s := story.New().Prompt("a").Tokens(31_000).Bash("ls").And().Bash("pwd").Tokens(45_000).Bash("date")
	onEveryHost(t, func(t *testing.T, h host.Host) {
		events, _ := readStory(t, s.On(h.Name()))
		tokens, calls := map[string]int{}, map[int]int{}
		for _, e := range events {
			if e.Kind == event.KindUsage {
				tokens[e.Reply] = e.Usage.Context()
				wantEqual(t, e.Usage.Host, h.Name())
			}
		}
		for _, e := range events {
			if e.Kind == event.KindCall {
				calls[tokens[e.Reply]]++
			}
		}
		wantEqual(t, calls, map[int]int{31_000: 2, 45_000: 1})
	})
}

func TestEveryHostsHooksTellWhatItsTranscriptDoes(t *testing.T) {
	s := story.New().Prompt("Fix it").Replace("a.go", "x", "y").Bash("go test").Say("Done.")
	onEveryHost(t, func(t *testing.T, h host.Host) {
		written, _ := readStory(t, s.On(h.Name()))
		var told []event.Event
		var lines []byte
		path := filepath.Join(t.TempDir(), "session.jsonl")
		completer, completes := h.(host.Completer)
		for _, step := range s.On(h.Name()).Steps() {
			if lines = append(lines, step.Lines...); step.Event == "" {
				continue
			}
			in, err := hosts.DecodeHook(string(step.Input(s.ID, path, story.Dir)))
			if err != nil || in.Host != h.Name() || in.SessionID != s.ID || in.PromptID == "" && !completes || in.Occasion == 0 {
				t.Fatalf("%s: %+v, %v", step.Event, in, err)
			}
			if completes && (os.WriteFile(path, lines, 0o600) != nil || !completer.CompleteHook(host.Env{Getenv: func(string) string { return "" }}, &in)) {
				t.Fatalf("%s is not served", step.Event)
			}
			told = append(told, in.Events...)
		}
		want := meanings(written)
		if completes { // it waits for the last reply to be written, and is not told it
			want = want[:len(want)-1]
		}
		wantEqual(t, meanings(told), want)
		for _, e := range told {
			twin := func(w event.Event) bool { return w.Kind == e.Kind && w.ID == e.ID }
			if !e.FromHook() || !slices.ContainsFunc(written, twin) {
				t.Errorf("%+v cannot be matched with its line", e)
			}
		}
	})
}

func TestEveryHostAnswersAHookAndSaysNothingWhenThereIsNothing(t *testing.T) {
	onEveryHost(t, func(t *testing.T, h host.Host) {
		wantEqual(t, string(h.EncodeAnswer("Stop", host.Answer{Person: []string{""}})), "")
		answer := string(h.EncodeAnswer("UserPromptSubmit", host.Answer{Agent: "to the agent", Person: []string{"to the person"}}))
		if !gjson.Valid("["+strings.ReplaceAll(strings.TrimSpace(answer), "\n", ",")+"]") || !strings.Contains(answer, "to the agent") || !strings.Contains(answer, "to the person") {
			t.Errorf("the answer is %s", answer)
		}
	})
}

func TestEveryHostHasANameLimitsAndASetUp(t *testing.T) {
	onEveryHost(t, func(t *testing.T, h host.Host) {
		wantEqual(t, hosts.Named(h.Name()).Title(), h.Title())
		wantEqual(t, h.Setup().About().Name, h.Name())
		if l := limits.Of(event.Model{Host: h.Name(), ID: "unheard-of"}, &config.Host{}); l.Window != 0 || l.Standard <= l.CompactMargin || l.CompactMargin == 0 {
			t.Errorf("an unknown model has the limits %+v", l)
		}
	})
}
