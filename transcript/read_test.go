package transcript

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"sessionhealth/internal/dev/story"
	"sessionhealth/internal/plumbing/jsonl"
	"sessionhealth/internal/plumbing/textfile"
)

func open(t testing.TB, content string) *File {
	path := filepath.Join(t.TempDir(), "session.jsonl")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	f, err := Open(path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = f.Close() })
	return f
}

func readAll(t testing.TB, content string) (events []Event, c Cursor) {
	if err := open(t, content).Read(t.Context(), &c, func(e *Event) { events = append(events, *e) }); err != nil {
		t.Fatal(err)
	}
	return events, c
}

func fixture(t testing.TB, name string) string {
	data, err := os.ReadFile(filepath.Join("..", "testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// of describes each event of a kind.
func of[T any](events []Event, kind Kind, describe func(*Event) T) (list []T) {
	for i := range events {
		if events[i].Kind == kind {
			list = append(list, describe(&events[i]))
		}
	}
	return list
}

func tokens(events []Event) []int {
	return of(events, KindUsage, func(e *Event) int { return e.Usage.Context() })
}

func want[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

// reply is a line with a usage of n tokens. more is further top-level members.
func reply(n int, more string) string {
	return fmt.Sprintf(`{"type":"assistant","uuid":"u%d"%s,"message":{"id":"m%[1]d","content":[],"usage":{"input_tokens":%[1]d}}}`, n, more)
}

func TestOddLines(t *testing.T) {
	deep := func(n int) string { return reply(9, `,"x":`+strings.Repeat("[", n)+strings.Repeat("]", n)) }
	for name, c := range map[string]struct {
		content string
		tokens  []int
		skipped int
	}{
		"no final newline":          {reply(1, "") + "\n" + reply(2, ""), []int{1, 2}, 0},
		"a partial last line":       {reply(1, "") + "\n" + reply(2, "")[:60], []int{1}, 0},
		"two objects on a line":     {`{"type":"progress"}` + reply(1, "") + reply(2, "") + "\n", []int{1, 2}, 0},
		"a partial line in between": {reply(1, "")[:50] + reply(2, "") + "\n" + reply(3, "") + "\n", []int{3}, 1},
		"garbage":                   {"\xff\xfd\x00 what\n[1]\n{\"a\":tru}\n{\"a\" 1}\n" + reply(1, "") + "\n", []int{1}, 4},
		"invalid UTF-8 in a value":  {reply(1, `,"cwd":"`+"\xff"+`"`) + "\n", []int{1}, 0},
		"BOM, CRLF, blank lines":    {"\ufeff" + reply(1, "") + "\r\n\r\n  \r\n" + reply(2, "") + "\r\n", []int{1, 2}, 0},
		"UTF-16":                    {string(textfile.Detect([]byte{0xff, 0xfe}).Encode([]byte(reply(1, "") + "\r\n"))), []int{1}, 0},
		"nested 100,000 deep":       {deep(100_000) + "\n" + reply(1, "") + "\n", []int{1}, 1},
		"a line of 2 MB":            {reply(1, `,"x":"`+strings.Repeat("x", 2<<20)+`"`) + "\n" + reply(2, ""), []int{1, 2}, 0},
		"a line over the limit":     {reply(1, `,"x":"`+strings.Repeat("x", jsonl.MaxLine)+`"`) + "\n" + reply(2, ""), []int{2}, 1},
		"an inline side chain":      {reply(1, "") + "\n" + reply(2, `,"isSidechain":true`), []int{1}, 0},
		"a subagent's own file":     {reply(1, `,"isSidechain":true,"agentId":"a1"`), []int{1}, 0},
		"usage inside bookkeeping":  {`{"type":"progress","data":` + reply(1, "") + "}\n" + `{"type":"brand-new","message":{"usage":{"input_tokens":2}}}`, nil, 0},
		"a synthetic reply":         {`{"type":"assistant","message":{"model":"<synthetic>","usage":{"input_tokens":5}}}`, nil, 0},
		"iterations": {`{"type":"assistant","message":{"usage":{"input_tokens":160,"iterations":[{"type":"message","input_tokens":79},` +
			`{"type":"message","input_tokens":1,"cache_read_input_tokens":80},{"type":"advisor_message","input_tokens":7}]}}}`, []int{81}, 0},
	} {
		t.Run(name, func(t *testing.T) {
			events, cursor := readAll(t, c.content)
			want(t, tokens(events), c.tokens)
			want(t, cursor.Skipped, c.skipped)
		})
	}
}

func TestAHistoryThatIsWrittenAgainCountsOnce(t *testing.T) {
	const prompts = 1536 // more than the reader remembers by their ids
	s := story.New()
	for range prompts {
		s.Prompt("go on")
	}
	history := string(s.Transcript())
	s.Steps()
	events, _ := readAll(t, history+history+string(s.Prompt("new").Transcript()))
	want(t, len(events), prompts+1)
}

func TestAClockSetBackLosesNothing(t *testing.T) {
	events, _ := readAll(t, reply(1, `,"timestamp":"2026-03-02T00:00:00Z"`)+"\n"+reply(2, `,"timestamp":"2020-01-01T00:00:00Z"`))
	want(t, tokens(events), []int{1, 2})
}

func TestAReadThatIsStoppedGoesOnWhereItWas(t *testing.T) {
	var content strings.Builder
	for n := 1; n <= 40; n++ {
		content.WriteString(reply(n, `,"x":"`+strings.Repeat("x", 128<<10)+`"`) + "\n")
	}
	f, c := open(t, content.String()), Cursor{}
	var lines []int
	ctx, stop := context.WithCancel(t.Context())
	note := func(e *Event) { lines = append(lines, e.Line); stop() }
	if err := f.Read(ctx, &c, note); !errors.Is(err, context.Canceled) || c.Offset == 0 || c.Offset == f.Size() {
		t.Fatalf("stopped at %d with %v", c.Offset, err)
	}
	if err := f.Read(t.Context(), &c, note); err != nil || len(lines) != 40 || !slices.IsSorted(lines) || lines[39] != 40 {
		t.Errorf("read lines %v with %v", lines, err)
	}
}

func TestWhatAUserLineIs(t *testing.T) {
	for content, kind := range map[string]Kind{
		`"Fix it"`: KindPrompt, `"/usr/bin/go is missing"`: KindPrompt,
		`[{"type":"text","text":"<ide_selection>x</ide_selection>"},{"type":"text","text":"Fix it"}]`: KindPrompt,
		`"<command-message>init</command-message><command-name>/init</command-name>"`:                 KindCommand,
		`"<task-notification>done"`: KindNotification, `"<teammate-message id=\"a\">hi"`: KindNotification,
		`"<local-command-stdout>ok"`: KindInjected, `"<bash-input>ls"`: KindInjected, `"<system-reminder>x</system-reminder>"`: KindInjected,
		`"[Request interrupted by user for tool use]"`:  KindInterrupt,
		`"Skill text"},"isMeta":true,"x":{"y":1`:        KindInjected,
		`"Summary"},"isCompactSummary":true,"x":{"y":1`: KindInjected,
		`"Hello"},"origin":{"kind":"peer"`:              KindNotification,
	} {
		events, _ := readAll(t, `{"type":"user","message":{"content":`+content+`}}`)
		if len(events) != 1 || events[0].Kind != kind || kind == KindPrompt && strings.Contains(events[0].Text, "<") {
			t.Errorf("%s gives %+v, want kind %d", content, events, kind)
		}
	}
}

func TestCapturedClaudeSessions(t *testing.T) {
	events, c := readAll(t, fixture(t, "claude/compaction.jsonl"))
	want(t, tokens(events), []int{20_000, 100_000, 168_000, 25_000, 40_000, 22_000})
	want(t, of(events, KindCompaction, func(e *Event) string { return e.Source }), []string{"auto", "manual"})
	want(t, of(events, KindPrompt, func(e *Event) string { return e.Text }), []string{"one", "two", "three", "four", "five", "six"})
	want(t, []int{c.Skipped, c.Unknown, c.Misshapen}, []int{0, 0, 0})

	events, _ = readAll(t, fixture(t, "claude/edit-failures.jsonl"))
	outcomes := of(events, KindResult, func(e *Event) Outcome { return e.Result.Outcome })
	for _, outcome := range []Outcome{OutcomeOK, OutcomeMismatch, OutcomeNotRead, OutcomeError} {
		if !slices.Contains(outcomes, outcome) {
			t.Errorf("outcome %d is missing from %v", outcome, outcomes)
		}
	}
}

func TestCodexRollout(t *testing.T) {
	events, c := readAll(t, fixture(t, "codex/rollout.jsonl"))
	want(t, []string{c.Host, c.SessionID, c.Branch}, []string{HostCodex, "019c0de0-0000-7000-8000-000000000001", "main"})
	want(t, tokens(events), []int{21_000, 22_000, 230_000, 31_000})
	want(t, of(events, KindPrompt, func(e *Event) string { return e.Text }), []string{"Fix the total. Never change the schema.", "How full is the context?"})
	const total = "[/home/dev/shop/cart/total.go]"
	want(t, of(events, KindCall, func(e *Event) string { return fmt.Sprint(e.Reply, " ", e.Call.Action, " ", e.Call.Paths) }), []string{
		fmt.Sprint("1 ", ActionRead, " ", total), fmt.Sprint("1 ", ActionShell, " []"), fmt.Sprint("2 ", ActionEdit, " ", total), fmt.Sprint("3 ", ActionEdit, " ", total),
		fmt.Sprint("4 ", ActionShell, " []"), fmt.Sprint("5 ", ActionShell, " []"), fmt.Sprint("6 ", ActionEdit, " ", total), fmt.Sprint("7 ", ActionShell, " []"),
		fmt.Sprint("8 ", ActionEdit, " [/home/dev/shop/cart/tax.go]"), fmt.Sprint("9 ", ActionShell, " []"), fmt.Sprint("10 ", ActionSetTasks, " []"), fmt.Sprint("11 ", ActionOwn, " []"),
	})
	want(t, of(events, KindResult, func(e *Event) Outcome { return e.Result.Outcome }), []Outcome{
		OutcomeOK, OutcomeBlocked, OutcomeMismatch, OutcomeOK, OutcomeRunning, OutcomeError, OutcomeOK, OutcomeError, OutcomeOK, OutcomeOK, OutcomeOK,
	})
	want(t, of(events, KindCall, func(e *Event) string { return e.Call.Label })[5], "go test ./cart") // the write_stdin that ends it
}

func TestCapturedHookInputs(t *testing.T) {
	parse := func(name string) HookInput {
		in, err := ParseHookInput(fixture(t, "hooks/"+name+".json"))
		if err != nil {
			t.Fatal(err)
		}
		return in
	}
	want(t, parse("PostToolBatch.failed-edit").Events[1].Result.Outcome, OutcomeMismatch)
	want(t, filepath.Base(parse("PostToolBatch.in-subagent").TranscriptPath), "agent-af46aacf2d0741125.jsonl")
	want(t, parse("PostToolUse").Events[1].Text[:12], "package main")
	want(t, parse("UserPromptSubmit.task-notification").Events[0].Kind, KindNotification)
	want(t, parse("Stop").Events[0].Text, "Fixed.")
	want(t, parse("statusline").Window, 1_000_000)
}
