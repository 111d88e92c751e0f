package detect_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"sessionhealth/config"
	"sessionhealth/detect"
	"sessionhealth/internal/dev/story"
	"sessionhealth/transcript"
)

func working() *story.Story { return start().Tokens(80_000).Read("a.go") }

func failing() *story.Story { return working().Bash("go test ./...").Fails("--- FAIL: TestTotal") }

func TestRubric(t *testing.T) {
	research := times(working(), 5, func(s *story.Story, i int) { s.Read(fmt.Sprint(i, ".go")) })
	for name, c := range map[string]struct {
		story *story.Story
		want  string
	}{
		"an open call":                  {working().Bash("sleep 99").Hangs(), "2 hold open_tool_chain block"},
		"closed by a prompt":            {working().Bash("sleep 99").Hangs().Prompt("never mind"), "5 wait"},
		"our own open call":             {working().Call("mcp__session-health__should_compact").Hangs(), "5 wait"},
		"an announced edit":             {working().Say("I see it. Now let me update the handler."), "2 hold unsaved_edit block"},
		"an offered edit":               {working().Say("If you agree, I'll update the handler."), "5 wait"},
		"a failed edit":                 {working().Edit("a.go", "x").Misses(), "2 hold unsaved_edit block"},
		"a failed edit that landed":     {working().Edit("a.go", "x").Misses().Edit("a.go", "y"), "4 wait"},
		"an error":                      {failing().Read("b.go"), "2 hold active_error block"},
		"another check passes":          {failing().Edit("a.go", "x").Bash("go vet ./..."), "2 hold active_error block"},
		"a complaint":                   {working().Say("Fixed.").Prompt("It still fails."), "2 hold active_error block"},
		"a small context":               {at(57_999), "2 hold below_floor block"},
		"just compacted":                {working().Compact("auto"), "2 hold below_floor at_the_wall"},
		"an error at the wall":          {failing().Tokens(160_000).Say("Hm."), "2 hold active_error at_the_wall"},
		"nothing finished":              {working().Say("It adds the tax twice."), "5 wait"},
		"abandoned":                     {failing().Say("I am abandoning the cache because it cannot be invalidated."), "9 compact abandoned approach"},
		"abandoned with no reason":      {working().Say("I am abandoning the cache."), "5 wait"},
		"research is over":              {research.Call("EnterPlanMode"), "8 compact research→planning"},
		"a plan is approved":            {working().Call("ExitPlanMode", "plan", "1. Add it\n2. Test it"), "9 compact planning→implementation"},
		"a plan is turned down":         {working().Call("ExitPlanMode", "plan", "1. Add it").Rejected(), "5 wait"},
		"a plan is written":             {working().Say("Here is the plan:\n1. Add it\n2. Test it"), "8 compact planning→implementation"},
		"a bug is fixed":                {failing().Edit("a.go", "x").Bash("go test ./..."), "8 compact debugging→next feature"},
		"committed":                     {working().Edit("a.go", "x").Bash("git commit -am x").Bash("git push"), "8 compact verified sub-task"},
		"tested":                        {working().Edit("a.go", "x").Bash("npm test").Say("Done.").Prompt("Compact now?"), "7 compact verified sub-task"},
		"work in the background":        {working().Edit("a.go", "x").Bash("npm test").Bash("./bench").Returns("Command running in background with ID: b1"), "5 wait"},
		"tested, at the wall":           {working().Edit("a.go", "x").Tokens(170_000).Bash("npm test"), "7 compact at_the_wall verified sub-task"},
		"the next piece has been begun": {working().Edit("a.go", "x").Bash("npm test").Edit("a.go", "y"), "4 wait"},
	} {
		v := fold(t, c.story).Verdict()
		got := []string{fmt.Sprint(v.Score), v.Verdict}
		s := v.Signals
		for i, on := range []bool{s.OpenToolChain, s.UnsavedEdit, s.ActiveError, s.BelowFloor, s.AtTheWall, v.Block} {
			if on {
				got = append(got, []string{"open_tool_chain", "unsaved_edit", "active_error", "below_floor", "at_the_wall", "block"}[i])
			}
		}
		if v.Boundary != nil {
			got = append(got, *v.Boundary)
		}
		if strings.Join(got, " ") != c.want || v.Reasoning == "" || v.Advice == "" {
			t.Errorf("%s: %v, want %s\n%s", name, got, c.want, v.Reasoning)
		}
	}
}

func gated(s *config.Settings) { s.Gate = true }

func TestGate(t *testing.T) {
	blocks := func(s detect.Session, manual bool) bool { return len(s.Gate(manual, time.Time{})) > 0 }
	s := fold(t, failing(), gated)
	if !blocks(s, false) || !blocks(s, true) {
		t.Error("a compaction in the middle of debugging went through")
	}
	if s.Ledger = s.Gate(true, time.Time{}); blocks(s, true) {
		t.Error("the second /compact was stopped too")
	}
	for name, s := range map[string]detect.Session{
		"the gate is off":            fold(t, failing()),
		"the window is a guess":      fold(t, failing().Model("custom").Say("Hm."), gated),
		"a large result is unsent":   fold(t, failing().Tokens(140_000).Read("big").Returns(strings.Repeat("x", 60_000)), gated),
		"a large window is unproven": fold(t, failing().Model("claude-opus-5").Tokens(168_000).Say("Hm."), gated),
		"no headroom was asked for":  fold(t, failing().Tokens(170_000).Say("Hm."), gated, func(s *config.Settings) { s.MinHeadroom = 0 }),
	} {
		if blocks(s, false) {
			t.Errorf("an automatic compaction was blocked, though %s", name)
		}
	}
}

func TestBlockIsNeverTrueAtTheWall(t *testing.T) {
	var events []transcript.Event
	read(t, randomSession(1, 12), &transcript.Cursor{}, func(e *transcript.Event) { events = append(events, *e) })
	rapid.Check(t, func(t *rapid.T) {
		settings := settingsWith([]option{gated})
		settings.GateThreshold = rapid.IntRange(0, 10).Draw(t, "threshold")
		settings.AdvertisedTokens = rapid.IntRange(50_000, 300_000).Draw(t, "window")
		s := detect.Session{State: detect.NewState(&settings.Thresholds), Settings: settings}
		for i := range rapid.IntRange(0, len(events)).Draw(t, "events") {
			s.State.Fold(&events[i])
		}
		tokens, v := s.Pressure().Tokens, s.Verdict()
		atTheWall := tokens == nil || settings.AdvertisedTokens-*tokens <= 40_000
		if v.Signals.AtTheWall != atTheWall || atTheWall && (v.Block || s.Gate(false, time.Time{}) != nil || s.Gate(true, time.Time{}) != nil) {
			t.Fatalf("%+v", v)
		}
	})
}
