package detect_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"sessionhealth/config"
	"sessionhealth/detect"
	"sessionhealth/internal/story"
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
	s := filling(filling(story.New(), 71_000, 72_000, 99_000, 99_500, 141_000, 161_000, 162_000).Compact("auto"), 71_000)
	alerts := wantAlerts(t, s, is("prompt context-warn AP", "prompt context-strong AP", "prompt context-warning AP", "prompt context-critical AP", "prompt context-warn AP"))
	wantAll(t, alerts[0].Agent, "CONTEXT WARN", "71,000", "70,000", "200,000", "save_checkpoint")
	wantAll(t, alerts[1].Person, "CONTEXT STRONG", "/compact")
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
	wantAlerts(t, s, is("batch context-warn AP", "batch repeated-tool-call AP"))
}

func TestAnEpisodeIsToldOnceAndAgainWhenDoubled(t *testing.T) {
	wantAlerts(t, loop(start(), "make", 5).Say("Stuck.").Prompt("go on"), is("batch repeated-tool-call AP"))
	wantAlerts(t, loop(start(), "make", 11), is("batch repeated-tool-call AP", "batch repeated-tool-call AP"))
	wantAlerts(t, loop(busy(loop(start(), "make", 3), 10), "task", 3), is("batch repeated-tool-call AP", "batch repeated-tool-call AP"))
}

func TestAnEndedEpisodeIsOnlyListedAtStop(t *testing.T) {
	s := loop(loop(start(), "make", 2).Tokens(71_000), "make", 1).Bash("make").Say("Done.").Prompt("go on").Say("Done.")
	wantAlerts(t, s, is("batch context-warn AP", "stop repeated-tool-call P"))
}

func TestWeakFindingsAreToldOnceASession(t *testing.T) {
	s := times(start(), 2, func(s *story.Story, i int) {
		file := fmt.Sprint(i, ".go")
		busy(s.Call(fmt.Sprint("Tool", i)).Returns(strings.Repeat("x", 11_000)).Read(file), 16).Edit(file, "x").Say("Done.").Prompt("go on")
	})
	wantAlerts(t, s, is("stop context-drowning P", "prompt stale-read A"))
}

func TestHeuristicsAreCappedAndHaveAFloor(t *testing.T) {
	churn := func() *story.Story {
		return times(start(), 4, func(s *story.Story, round int) {
			busy(times(s, 3, func(s *story.Story, i int) { s.Bash(fmt.Sprint("try", round, i)).Fails("error: no such host") }), 10)
		})
	}
	wantAlerts(t, churn(), is("batch retry-churn AP", "batch retry-churn AP"), off("same-error"))
	wantAlerts(t, churn(), nil, off("same-error"), func(s *config.Settings) { s.ConfidenceFloor = 0.8 })
	wantAlerts(t, prompts(reworded...), is("prompt message-loop AP"))
}

// seesaw has the score fall by over 15 at every second prompt, with no context alert.
func seesaw(drops int, pause time.Duration) *story.Story {
	return times(story.New(), drops, func(s *story.Story, _ int) { filling(s.Wait(pause), 20_000, 110_000) })
}

func noLevels(s *config.Settings) { s.EffectiveFrac, s.WarnFrac, s.StrongFrac = 1, 0.69, 0.69 }

func TestQualityDropHasACooldownAndACap(t *testing.T) {
	const drop = "prompt quality-drop AP"
	wantAll(t, wantAlerts(t, seesaw(3, 0), is(drop), noLevels)[0].Agent, "from 100 to 78", "context_fill")
	wantAlerts(t, seesaw(2, 4*time.Minute), is(drop), noLevels)
	wantAlerts(t, seesaw(2, 5*time.Minute), is(drop, drop), noLevels)
	wantAlerts(t, seesaw(5, time.Hour), is(drop, drop, drop), noLevels)
	wantAlerts(t, seesaw(5, time.Hour), nil, noLevels, off("quality-drop"))
}

func TestQualityDropIsQuietAfterACompactionOrAContextAlert(t *testing.T) {
	wantAlerts(t, filling(story.New(), 20_000).Compact("auto").Tokens(110_000).Say("Done.").Prompt("go on"), nil, noLevels)
	wantAlerts(t, filling(story.New(), 20_000, 110_000, 110_000), is("prompt context-strong AP"))
}

func TestQualityDropOnCrossingSixty(t *testing.T) {
	s := story.New().Compact("auto").Compact("auto").Compact("auto").Tokens(95_000).Say("Done.")
	wantAll(t, wantAlerts(t, filling(s, 110_000), is("prompt quality-drop AP"), noLevels)[0].Agent, "from 63 to 58")
}

func TestAlertModes(t *testing.T) {
	for mode, want := range map[config.AlertMode][]string{
		config.AlertsCalm:   {"batch context-warn AP", "stop context-drowning P"},
		config.AlertsPerson: {"batch context-warn P", "stop context-drowning P"},
		config.AlertsOff:    nil,
		config.AlertsAll:    {"batch context-warn AP", "stop context-drowning P", "prompt context-warn AP", "stop context-drowning P", "prompt context-warn AP"},
	} {
		s := filling(start().Tokens(71_000).Read("big").Returns(strings.Repeat("x", 11_000)).Say("Done."), 76_000)
		wantAlerts(t, s, want, func(s *config.Settings) { s.Alerts = mode })
	}
}
