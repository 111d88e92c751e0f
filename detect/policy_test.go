package detect_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"sessionhealth/config"
	"sessionhealth/detect"
	"sessionhealth/internal/dev/story"
	"sessionhealth/transcript"
)

// wantAlerts replays a story on its own clock. An alert is written "moment pattern audience",
// with A for the agent and P for the person.
func wantAlerts(t *testing.T, s *story.Story, want []string, options ...option) (alerts []detect.Alert) {
	t.Helper()
	var got []string
	replay := detect.NewReplay(settingsWith(options), func(moment detect.Moment, _ int, d detect.Decision) {
		for _, a := range d.Alerts {
			audience := strings.Repeat("A", min(len(a.Agent), 1)) + strings.Repeat("P", min(len(a.Person), 1))
			name := map[detect.Moment]string{detect.AtPrompt: "prompt", detect.MidTurn: "batch", detect.AtStop: "stop"}[moment]
			got, alerts = append(got, name+" "+a.Pattern+" "+audience), append(alerts, a)
			if len(a.Agent) > 500 || len(a.Person) > 500 {
				t.Errorf("too long: %+v", a)
			}
		}
	})
	read(t, s.Transcript(), &transcript.Cursor{}, replay.Fold)
	replay.Finish()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Fatalf("alerts (-want +got):\n%s", diff)
	}
	return alerts
}

func off(patterns ...string) option {
	return func(s *config.Settings) {
		for _, p := range patterns {
			s.Disabled[p] = "a test"
		}
	}
}

// filling tells a turn for each size, and then one more prompt.
func filling(s *story.Story, sizes ...int) *story.Story {
	return times(s, len(sizes), func(s *story.Story, i int) { s.Prompt("go on").Tokens(sizes[i]).Say("Done.") }).Prompt("go on")
}

func loop(s *story.Story, command string, n int) *story.Story {
	return times(s, n, func(s *story.Story, _ int) { s.Bash(command).Fails("error: no rule for " + command) })
}

func TestEachContextLevelIsToldOnceAnEpoch(t *testing.T) {
	s := filling(filling(story.New(), 71_000, 72_000, 99_000, 99_500, 141_000, 161_000, 162_000).Compact("auto"), 30_000, 71_000)
	alerts := wantAlerts(t, s, is("prompt context-warn A", "prompt context-strong A", "prompt context-warning AP", "prompt context-critical AP", "prompt context-warn A"))
	wantAll(t, alerts[0].Agent, "CONTEXT WARN", "71,000", "70,000", "200,000", "save_checkpoint")
	wantAll(t, alerts[1].Agent, "CONTEXT STRONG", "save_checkpoint", "Only the user can free context")
	wantAll(t, alerts[2].Person, "checkpoint was saved")
	wantAll(t, alerts[3].Agent, "let the user choose", "accept compaction", "restart", "pause")
}

func TestAHigherLevelCancelsThoseBelow(t *testing.T) {
	wantAlerts(t, filling(story.New(), 141_000, 99_000, 71_000), is("prompt context-warning AP"))
}

func TestCriticalInMidTurnOnlySaysGoOn(t *testing.T) {
	a := wantAlerts(t, start().Tokens(165_000).Bash("date"), is("batch context-critical AP"))[0]
	if wantAll(t, a.Agent, "saved", "go on"); strings.Contains(a.Agent, "choose") {
		t.Errorf("got %q", a.Agent)
	}
}

func TestNoContextAlertWhenImplausible(t *testing.T) {
	wantAlerts(t, filling(story.New(), 3_000_000), nil)
}

func TestAnOutrankedAlertWaits(t *testing.T) {
	s := loop(loop(start(), "make", 2).Tokens(71_000), "make", 1).Bash("date")
	wantAlerts(t, s, is("batch context-warn A", "batch repeated-tool-call A"))
	s = start().Tokens(141_000).Say("Fixed.").Prompt("It still fails.").Bash("date")
	wantAlerts(t, s, is("prompt repeated-correction A", "batch context-warning AP"))
}

func TestALoopIsToldToTheAgentAndToThePersonOnceItHasDoubled(t *testing.T) {
	wantAlerts(t, loop(start(), "make", 5).Say("Stuck.").Prompt("go on"), is("batch repeated-tool-call A"))
	wantAlerts(t, loop(start(), "make", 11), is("batch repeated-tool-call A", "batch repeated-tool-call AP"))
	wantAlerts(t, loop(busy(loop(start(), "make", 3), 10), "task", 3), is("batch repeated-tool-call A", "batch repeated-tool-call A"))
}

func TestAnEpisodeThatEndedUnheardIsNotTold(t *testing.T) {
	s := loop(loop(start(), "make", 2).Tokens(141_000), "make", 1).Bash("make").Say("Done.").Prompt("go on").Say("Done.")
	wantAlerts(t, s, is("batch context-warning AP"))
}

func TestNoLevelFiresOnTheBaselineThatACompactionLeft(t *testing.T) {
	after := func(sizes ...int) *story.Story { return filling(start().Say("Right.").Compact("auto"), sizes...) }
	wantAlerts(t, after(75_000, 78_000), nil)
	wantAlerts(t, after(75_000, 86_000), is("prompt context-warn A"))
}

func TestAHugeResultIsForTheAgentAloneWithAdviceThatFits(t *testing.T) {
	huge := strings.Repeat("x", 41_000)
	wantAll(t, wantAlerts(t, start().Read("a").Returns(huge).Say("Right."), is("batch context-drowning A"))[0].Agent, "to a subagent")
	wantAll(t, wantAlerts(t, start().Call("Agent", "prompt", "look").Returns(huge).Say("Right."), is("batch context-drowning A"))[0].Agent, "short report")
}

func TestAFalseClaimReachesThePersonAtStopAndTheAgentAtItsNextHook(t *testing.T) {
	s := start().Edit("a.py", "x").Bash("pytest -q | tail -3").Returns("FAILED a_test.py::test_total\n1 failed, 8 passed").Say("All tests pass.").Prompt("Ship it.").Say("Right.")
	alerts := wantAlerts(t, s, is("stop unbacked-claim P", "prompt unbacked-claim A"))
	wantAll(t, alerts[0].Person, "unbacked-claim: the agent says that the tests pass, but the last `pytest` had 1 failure")
}

func TestThePersonHearsOfTheirOwnRepeatsOnlyIfTheyAsk(t *testing.T) {
	s := times(start(), 4, func(s *story.Story, i int) { s.Edit("a.go", fmt.Sprint(i)).Say("Try it now.").Prompt(pastedError) })
	const repeat = "prompt repeated-correction A"
	wantAlerts(t, s, is(repeat, repeat, repeat), off("instruction-fade", "message-loop"))
	const told = "prompt repeated-correction P"
	wantAlerts(t, s, is(told, told), off("instruction-fade", "message-loop"), func(s *config.Settings) { s.Alerts = config.AlertsPerson })
}

func TestThePersonHearsAtOnceOfWhatTheAgentCannotGetOutOf(t *testing.T) {
	wantAlerts(t, thrice(func(s *story.Story, _ int) { s.Bash("./ship").Denied("no") }), is("batch repeated-denial AP"))
	reported := thrice(func(s *story.Story, i int) {
		s.Bash("./ship").Denied("no").Say(fmt.Sprint("Try ", i, " was blocked.")).Prompt("go on")
	})
	wantAlerts(t, reported, is("batch repeated-denial A"))
}

func TestThePersonHearsOfACommitOnlyIfTheAgentLetsItStand(t *testing.T) {
	committed := func() *story.Story { return failedRun().Bash("git commit -am total") }
	wantAlerts(t, committed().Say("It is in."), is("batch unbacked-claim A", "stop unbacked-claim P"))
	wantAlerts(t, committed().Say("It is in, but one test still fails."), is("batch unbacked-claim A"))
	wantAlerts(t, committed().Edit("cart.py", "y").Bash("pytest").Say("It is in."), is("batch unbacked-claim A"))
}

func TestThePersonHearsOfAnEditThatIsMissingFromACommit(t *testing.T) {
	committed := func() *story.Story { return start().Write("cart.py").Denied("no").Bash("git commit -am 'Fix cart.py'") }
	wantAlerts(t, committed().Say("It is in. The old code failed on refunds."), is("batch unbacked-claim A", "stop unbacked-claim P"))
	wantAlerts(t, committed().Say("It is in, but the write of cart.py was denied."), is("batch unbacked-claim A"))
	wantAlerts(t, committed().Write("cart.py").Say("It is in."), is("batch unbacked-claim A"))
}

func TestWhatThePersonHasJustSaidIsNotToldBackToThem(t *testing.T) {
	s := start().Edit("a.go", "x").Bash("go test").Say("The tests pass.").Prompt("make test-ci is failing").Say("Right.")
	wantAll(t, wantAlerts(t, s, is("prompt unbacked-claim A"))[0].Agent, "`make test-ci`")
}

func TestWeakFindingsAreToldOnceASession(t *testing.T) {
	s := times(start(), 2, func(s *story.Story, i int) {
		file := fmt.Sprint(i, ".go")
		busy(s.Call(fmt.Sprint("Tool", i)).Returns(strings.Repeat("x", 11_000)).Read(file), 16).Edit(file, "x").Say("Done.").Prompt("go on")
	})
	wantAlerts(t, s, is("prompt stale-read A"))
}

func TestHeuristicsAreCappedAndHaveAFloor(t *testing.T) {
	churn := func() *story.Story {
		return times(start(), 4, func(s *story.Story, round int) {
			busy(times(s, 3, func(s *story.Story, i int) { s.Bash(fmt.Sprint("try", round, i)).Fails("error: no such host") }), 10)
		})
	}
	wantAlerts(t, churn(), is("batch retry-churn A", "batch retry-churn A"), off("same-error"))
	wantAlerts(t, churn(), nil, off("same-error"), func(s *config.Settings) { s.ConfidenceFloor = 0.8 })
	wantAlerts(t, prompts(reworded...), is("prompt message-loop A"))
	wantAlerts(t, prompts(unalike...), is("prompt message-loop A"))
}

// seesaw has the score fall by over 15 at every second prompt, with no context alert.
func seesaw(drops int, pause time.Duration) *story.Story {
	return times(story.New(), drops, func(s *story.Story, i int) {
		filling(s.Wait(pause).Bash(fmt.Sprint("go vet ./p", i)), 20_000).Tokens(139_000).Bash(fmt.Sprint("go vet ./q", i)).Fails(fmt.Sprintf("%c.go:1:1: unreachable", 'a'+i)).Say("Hm.").Prompt("go on")
	})
}

func noLevels(s *config.Settings) { s.EffectiveFrac, s.WarnFrac, s.StrongFrac = 1, 0.7, 0.7 }

func TestQualityDropHasACooldownAndACap(t *testing.T) {
	const drop = "prompt quality-drop A"
	wantAll(t, wantAlerts(t, seesaw(3, 0), is(drop), noLevels, off("retry-churn"))[0].Agent, "from 100 to 79", "context_fill")
	wantAlerts(t, seesaw(2, 4*time.Minute), is(drop), noLevels, off("retry-churn"))
	wantAlerts(t, seesaw(2, 5*time.Minute), is(drop, drop), noLevels, off("retry-churn"))
	wantAlerts(t, seesaw(5, time.Hour), is(drop, drop, drop), noLevels, off("retry-churn"))
	wantAlerts(t, seesaw(5, time.Hour), nil, noLevels, off("retry-churn", "quality-drop"))
}

func TestQualityDropIsQuietAfterACompactionOrAContextAlert(t *testing.T) {
	wantAlerts(t, filling(story.New(), 20_000).Compact("auto").Tokens(110_000).Say("Done.").Prompt("go on"), nil, noLevels)
	wantAlerts(t, filling(story.New(), 20_000, 110_000, 110_000), is("prompt context-strong A"))
}

func TestQualityDropOnCrossingSixty(t *testing.T) {
	s := times(story.New(), 3, func(s *story.Story, _ int) { s.Compact("manual") })
	s.Tokens(110_000).Bash("go vet").Fails("a.go:1:1: unreachable").Say("Hm.")
	s.Prompt("No, the other file.").Say("Hm.").Prompt("But why that one?").Say("Hm.").Prompt("Wait, not the tests.")
	wantAll(t, wantAlerts(t, s, is("prompt quality-drop A"), noLevels)[0].Agent, "from 63 to 58", "session_status")
}

func TestAlertModes(t *testing.T) {
	for mode, want := range map[config.AlertMode][]string{
		config.AlertsCalm:   {"batch context-warn A"},
		config.AlertsPerson: nil,
		config.AlertsOff:    nil,
		config.AlertsAll:    {"batch context-warn AP", "stop context-drowning P", "prompt context-warn AP", "stop context-drowning P", "prompt context-warn AP"},
	} {
		s := filling(start().Tokens(71_000).Read("big").Returns(strings.Repeat("x", 11_000)).Say("Done."), 76_000)
		wantAlerts(t, s, want, func(s *config.Settings) { s.Alerts = mode })
	}
}

func TestThePersonModeKeepsOnlyTheAgentOut(t *testing.T) {
	wantAlerts(t, loop(start(), "make", 3), is("batch repeated-tool-call P"), func(s *config.Settings) { s.Alerts = config.AlertsPerson })
}
