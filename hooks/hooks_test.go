package hooks_test

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/google/go-cmp/cmp"

	"sessionhealth/detect"
	"sessionhealth/hooks"
	"sessionhealth/internal/dev/story"
	"sessionhealth/internal/monitor"
	"sessionhealth/internal/monitor/answer"
	"sessionhealth/internal/monitor/briefing"
	"sessionhealth/internal/monitor/watch"
	"sessionhealth/transcript"
)

func warned() *story.Story { return story.New().Prompt("Fix the total.").Tokens(75_000).Say("Done.") }

func looping(s *story.Story, command string) *story.Story {
	for range 3 {
		s.Bash(command).Fails("error: no rule")
	}
	return s
}

func (h *host) wantCount(text, part string, n int) {
	h.Helper()
	if got := strings.Count(text, part); got != n {
		h.Errorf("%q occurs %d times, want %d, in %q", part, got, n, text)
	}
}

func TestTheHooksRaiseWhatReplayDoes(t *testing.T) {
	total := 0
	for seed := range uint64(5) {
		h, s, r := newHost(t), story.New(), rand.New(rand.NewPCG(seed, 0))
		h.env["TOKEN_OPTIMIZER_QUALITY_NUDGES"] = "0" // its cooldown runs on the clock, which differs
		for range 6 {
			looping(s.Work(r).Prompt("Build it."), fmt.Sprint("make", r.Int())).Say("Stuck.")
		}
		var live, replayed []string
		for _, a := range h.play(s) {
			switch a.event {
			case "Stop":
				for line := range strings.SplitSeq(a.person, "\n") {
					live = append(live, "Stop "+line)
				}
			case "UserPromptSubmit", "PostToolBatch":
				live = append(live, a.event+" "+a.agent)
			}
		}
		result, err := answer.Replay(t.Context(), h.monitor(), []string{h.transcript})
		h.must(err)
		for _, a := range result.Sessions[0].Alerts {
			replayed = append(replayed, a.Event+" "+a.Text)
		}
		if diff := cmp.Diff(replayed, live); diff != "" {
			t.Errorf("seed %d (-replay +hooks):\n%s", seed, diff)
		}
		total += len(live)
	}
	if total < 30 {
		t.Errorf("only %d alerts were compared", total)
	}
}

func TestABatchCountsOnceWhateverTheTranscriptHolds(t *testing.T) {
	for _, lag := range []int{0, 1, 2} { // how many of the last reply's two lines are missing
		h, s := newHost(t), looping(story.New().Prompt("Build it."), "make")
		steps := s.Steps()
		batch := steps[len(steps)-2]
		lines := slices.DeleteFunc(steps, func(step story.Step) bool { return step.Event != "" })
		for _, step := range lines[:len(lines)-lag] {
			h.append(step.Lines)
		}
		h.wantCount(h.run(string(batch.Input(s.ID, h.transcript, h.project))).agent, "failed 3 times", 1)
		for _, step := range lines[len(lines)-lag:] {
			h.append(step.Lines)
		}
		h.wantCount(h.prompt().raw, "failed", 0)
		h.wantCount(h.file("*.log"), "pattern=repeated-tool-call", 1)
	}
}

func TestBatchesThatOutrunTheTranscriptAddUp(t *testing.T) {
	h, s := newHost(t), story.New().Prompt("Build it.")
	h.play(s)
	var said []string
	steps := looping(s, "make").Steps()
	for _, step := range steps {
		if step.Event != "" {
			said = append(said, h.run(string(step.Input(s.ID, h.transcript, h.project))).agent)
		}
	}
	h.wantCount(said[0]+said[1], "failed", 0)
	h.wantCount(said[2], "failed 3 times", 1)
	for _, step := range steps {
		h.append(step.Lines)
	}
	h.wantCount(h.prompt().raw, "failed", 0)
}

func TestABatchIsOneReplyThoughTheTranscriptHasPartOfIt(t *testing.T) {
	h, s := newHost(t), story.New().Prompt("Build it.").Bash("make").Fails("error: no rule")
	steps := s.Bash("make").Fails("error: no rule").And().Bash("make").Fails("error: no rule").Steps()
	batch := len(steps) - 3 // its two results follow it
	for _, step := range steps[:batch-1] {
		h.append(step.Lines)
	}
	h.wantCount(h.run(string(steps[batch].Input(s.ID, h.transcript, h.project))).raw, "{", 0)
}

func TestAFirstReadThatRunsOutOfTimeSavesItsProgress(t *testing.T) {
	h, s, r := newHost(t), story.New(), rand.New(rand.NewPCG(1, 2))
	for range 60 {
		s.Work(r)
	}
	h.append(s.Compact("auto").Say("Next.").Tokens(75_000).Say("Done.").Transcript())
	var reached []int64
	for done := false; !done && len(reached) < 99; {
		ctx, timeUp := context.WithCancel(t.Context())
		m := h.monitor()
		m.Progress = func(at, _ int64) {
			if ctx.Err() == nil {
				reached = append(reached, at)
			}
			timeUp()
		}
		w, err := watch.Start(ctx, m, &transcript.HookInput{TranscriptPath: h.transcript})
		if done = err == nil; done {
			h.must(w.Close())
		}
	}
	if len(reached) < 3 || len(slices.Compact(slices.Clone(reached))) != len(reached) || !slices.IsSorted(reached) {
		t.Errorf("the reads started at %v", reached)
	}
	h.wantCount(h.prompt().agent, "75,000 tokens", 1)
}

func TestStopSpeaksOnlyToThePersonAndSessionEndToNobody(t *testing.T) {
	h := newHost(t)
	h.append(warned().Bash("./ship").Denied("no").Bash("./ship").Denied("no").Bash("./ship").Denied("no").Transcript())
	h.wantCount(h.event("SessionEnd", "").raw, "{", 0)
	h.wantCount(h.file("*.log"), "pattern=repeated-denial", 1)
	a := h.event("Stop", "")
	h.wantCount(a.person, "Do not try it again", 1)
	h.wantCount(a.raw, "hookSpecificOutput", 0)
	h.wantCount(h.event("Stop", "").raw, "{", 0)
	h.wantCount(h.file("*.log"), "pattern=repeated-denial", 1)
}

func TestAlertsOffStillLogsAndSaves(t *testing.T) {
	h := newHost(t)
	h.env["SESSION_HEALTH_ALERTS"] = "off"
	if answers := h.play(looping(warned().Tokens(145_000), "make").Say("Stuck.").Prompt("go on")); len(answers) > 0 {
		t.Errorf("got %v", answers)
	}
	h.wantCount(h.file("*.log"), "pattern=context-warning", 1)
	h.wantCount(h.file("*.log"), "pattern=repeated-tool-call", 1)
	h.wantCount(h.file("memory/*.md"), "## Session Checkpoint (at 72% context)", 1)
}

func TestAWrongSettingIsToldOnceAndTheDefaultUsed(t *testing.T) {
	h := newHost(t)
	h.configure(`{"thresholds": {"warn_frac": "half"}}`)
	h.append(warned().Transcript())
	a := h.prompt()
	h.wantCount(a.agent, "warn at 70,000", 1)
	h.wantCount(a.person, `"warn_frac" is "half"`, 1)
	h.wantCount(a.agent+h.prompt().raw+h.event("Stop", "").raw, "half", 0)
}

func TestSessionStart(t *testing.T) {
	h := newHost(t)
	h.wantCount(h.event("SessionStart", `,"source":"startup"`).raw, "{", 0)
	h.play(warned().Prompt("go on"))
	h.wantCount(h.event("SessionStart", `,"source":"resume"`).agent, "level warn", 1)
	_, err := briefing.Checkpoint(t.Context(), h.monitor(), monitor.Query{Session: h.transcript}, briefing.CheckpointRequest{})
	h.must(err)
	a := h.run(fmt.Sprintf(`{"hook_event_name":"SessionStart","source":"clear","session_id":"new","transcript_path":"/none/new.jsonl","cwd":%q}`, h.project))
	h.wantCount(a.person, "Fix the total.", 1)
	h.wantCount(a.raw, "additionalContext", 0)
}

func TestNoContextAlertUntilTheTranscriptShowsTheCompaction(t *testing.T) {
	h := newHost(t)
	h.append(warned().Tokens(168_000).Say("Full.").Transcript())
	h.wantCount(h.event("SessionStart", `,"source":"compact"`).agent, "Fix the total.", 1)
	h.wantCount(h.prompt().raw, "CONTEXT", 0)
}

func TestTheBriefFitsAndSaysWhatDidNot(t *testing.T) {
	h := newHost(t)
	h.append(warned().Edit("a.go", "x").Transcript())
	var facts []string
	for i := range 60 {
		facts = append(facts, fmt.Sprint("CONSTRAINT: rule ", i, strings.Repeat(" and more", 20)))
	}
	_, err := briefing.Checkpoint(t.Context(), h.monitor(), monitor.Query{Session: h.transcript}, briefing.CheckpointRequest{Facts: facts})
	h.must(err)
	brief := h.event("SessionStart", `,"source":"compact"`).agent
	h.wantCount(brief, fmt.Sprint(60-strings.Count(brief, "CONSTRAINT"), " more entries did not fit: every fact is in"), 1)
	if h.wantCount(brief, "a.go", 1); len(brief) > 8000 {
		t.Errorf("the brief has %d bytes", len(brief))
	}
}

func TestAWindowInAHooksInputIsRemembered(t *testing.T) {
	h := newHost(t)
	h.append(warned().Transcript())
	h.event("Stop", `,"context_window":{"context_window_size":1000000}`)
	h.wantCount(h.prompt().raw, "CONTEXT", 0)
}

func TestAChangedTranscriptOrCacheRepeatsNoAlert(t *testing.T) {
	cache := func(h *host) string {
		paths, _ := filepath.Glob(filepath.Join(h.state, "cache", "*"))
		return paths[0]
	}
	edit := func(path string, change func(string) string) error {
		data, err := os.ReadFile(path)
		changed := change(string(data))
		if changed == string(data) {
			return errors.Join(err, errors.New("the edit changed nothing"))
		}
		return os.WriteFile(path, []byte(changed), 0o600)
	}
	saved := func(n int64) string { return string(binary.AppendVarint(nil, n)) }
	for name, c := range map[string]struct {
		harm   func(*host) error
		tokens string
	}{
		"cache deleted": {func(h *host) error { return os.Remove(cache(h)) }, "76000"},
		"cache cut":     {func(h *host) error { return os.Truncate(cache(h), 99) }, "76000"},
		"cache altered": {func(h *host) error {
			return edit(cache(h), func(s string) string { return strings.ReplaceAll(s, saved(76_000), saved(16_000)) })
		}, "76000"},
		"transcript cut": {func(h *host) error { return os.Truncate(h.transcript, int64(len(warned().Transcript()))) }, "75000"},
		"transcript replaced": {func(h *host) error {
			return edit(h.transcript, func(s string) string { return strings.ReplaceAll(s, "75600", "77600") })
		}, "78000"},
		"transcript deleted": {func(h *host) error { return os.Remove(h.transcript) }, "no such file"},
	} {
		t.Run(name, func(t *testing.T) {
			h := newHost(t)
			if answers := h.play(looping(warned(), "make").Tokens(76_000).Say("Stuck.")); len(answers) != 2 {
				t.Fatalf("got %v", answers)
			}
			h.must(c.harm(h))
			h.wantCount(h.prompt().raw+h.event("Stop", "").raw, "{", 0)
			got := "no such file"
			if r, err := answer.Pressure(t.Context(), h.monitor(), monitor.Query{Session: h.transcript}, nil); err == nil {
				got = fmt.Sprint(*r.Tokens)
			}
			h.wantCount(got, c.tokens, 1)
		})
	}
}

func TestALedgerFromANewerVersionIsLeftAlone(t *testing.T) {
	h := newHost(t)
	h.play(warned())
	ledger := filepath.Join(h.state, "sessions", story.New().ID, "ledger.jsonl")
	const newer = `{"v":2,"told":["context-warn"]}` + "\n"
	h.must(os.WriteFile(ledger, []byte(newer), 0o600))
	h.wantCount(h.prompt().raw, "{", 0)
	if after, _ := os.ReadFile(ledger); string(after) != newer {
		t.Errorf("the ledger is now %s", after)
	}
	h.wantCount(h.monitor().Store.Diagnostics().Faults()[0].Hint, "upgrade session-health", 1)
}

type panicking struct{}

func (panicking) Read([]byte) (int, error) { panic("boom") }

func TestBadInputIsRecordedAndNothingIsPrinted(t *testing.T) {
	for want, input := range map[string]io.Reader{
		"EOF": strings.NewReader(""), "unexpected EOF": strings.NewReader(`{"hook_event_name":"Sto`), "invalid character": strings.NewReader("hello"),
		"not a JSON object": strings.NewReader("[]"), "neither session_id": strings.NewReader(`{"hook_event_name":"Stop"}`),
		"exceeded max depth": strings.NewReader(strings.Repeat("[", 100_000)), "broken": iotest.ErrReader(errors.New("broken")), "internal error: boom": panicking{},
	} {
		h := newHost(t)
		h.env["CLAUDE_PROJECT_DIR"] = h.project
		var out strings.Builder
		hooks.Run(input, &out, h.getenv)
		if faults := h.monitor().Store.Diagnostics().Faults(); out.Len() > 0 || len(faults) != 1 || !strings.Contains(faults[0].Message, want) {
			t.Errorf("%s: printed %q and recorded %v", want, out.String(), faults)
		}
	}
}

func TestALongLedgerIsSkippedButStillSettlesItsAlerts(t *testing.T) {
	h := newHost(t)
	h.play(looping(warned(), "make").Say("Stuck."))
	path := filepath.Join(h.state, "sessions", story.New().ID, "ledger.jsonl")
	told, err := os.ReadFile(path)
	h.must(err)
	spent := strings.Repeat(`{"v":1,"kind":"alert","name":"same-error","strong":true,"person":true,"keys":[1]}`+"\n", 1000)
	h.must(os.WriteFile(path, append(told, spent...), 0o600))
	marks := func() int {
		state := detect.NewState(&h.monitor().Settings.Thresholds)
		file, err := transcript.Open(h.transcript)
		h.must(err)
		h.must(errors.Join(file.Read(t.Context(), &transcript.Cursor{}, state.Fold), file.Close()))
		ledger, err := h.monitor().Store.Ledgers().Read(story.New().ID, state)
		h.must(err)
		return len(ledger.Marks)
	}
	for range 2 {
		h.wantCount(h.prompt().raw+h.event("Stop", "").raw, "{", 0)
	}
	stats, err := answer.Stats(t.Context(), h.monitor(), monitor.Query{Session: h.transcript}, false)
	if h.must(err); marks() > 100 || stats.TotalAlerts != 1002 {
		t.Errorf("a hook reads %d marks, and stats counts %d alerts", marks(), stats.TotalAlerts)
	}
	h.must(os.Truncate(h.transcript, int64(len(warned().Transcript()))))
	if marks() < 1000 {
		t.Error("marks were skipped for a transcript that has gone back")
	}
	h.append(looping(warned(), "make").Transcript()[len(warned().Transcript()):])
	h.must(os.WriteFile(path, []byte(spent[:len(spent)/2]), 0o600))
	h.wantCount(h.prompt().agent, "CONTEXT WARN", 1) // another ledger, which has not told of it
}

func TestAnAlertAtStopCanBeTracedToTheAgentsWords(t *testing.T) {
	h := newHost(t)
	const claim = "All tests pass."
	transcript := story.New().Prompt("Fix the total.").Bash("go test ./...").Fails("--- FAIL: TestTotal\nFAIL").Say(claim).Transcript()
	h.append(transcript)
	before, _, _ := strings.Cut(string(transcript), claim)
	told := h.event("Stop", `,"last_assistant_message":"`+claim+`"`).person
	h.wantCount(told, fmt.Sprintf(":%d` prints where that happened", strings.Count(before, "\n")+1), 1)
}
