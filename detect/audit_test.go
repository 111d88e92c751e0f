package detect_test

import (
	"encoding/json"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"sessionhealth/detect"
	"sessionhealth/internal/dev/story"
	"sessionhealth/transcript"
)

func audit(t *testing.T, s *story.Story) detect.Audit {
	a := detect.NewAuditor()
	read(t, s.Transcript(), &transcript.Cursor{}, a.Fold)
	return a.Audit()
}

func text(tokens int) string { return strings.Repeat("four", tokens) }

func TestAuditChargesAToolForItsResults(t *testing.T) {
	a := audit(t, start().Bookkeeping("progress", text(9000)).Read("big.json").Returns(text(5000)).Say("Done."))
	if a.Breakdown["tool_results"] != 5000 || a.ByTool["Read"] <= 5000 || a.TotalEstimatedTokens > 5100 || a.Breakdown.Sum() != a.TotalEstimatedTokens {
		t.Errorf("got %+v", a)
	}
	largest, _ := json.Marshal(a.LargestItems[0])
	wantAll(t, string(largest), `[5000,"tool_result:Read `+story.Dir+`/big.json (turn 1, line 4)"]`)
	wantAll(t, a.Recommendations[0], "big.json", "offset and limit")
	if u := a.UsageBreakdown; *a.ActualTotalTokens != *a.Live.Tokens+u.Output || u.Output == 0 {
		t.Errorf("got %d and %+v", *a.ActualTotalTokens, u)
	}
}

func TestRecommendationsNameTheCulprit(t *testing.T) {
	for want, s := range map[string]*story.Story{
		"Thinking is":            start().Think(text(100)),
		"hook SessionStart:lint": start().Attach("hook_additional_context", "hookName", "SessionStart:lint", "content", text(100)).Say("Hi."),
		"was called 12 times":    times(start().Say(text(9000)), 12, func(s *story.Story, _ int) { s.Bash("gh pr checks").Returns(text(100)) }),
		"evenly spread":          start().Say(text(100)),
	} {
		wantAll(t, strings.Join(audit(t, s).Recommendations, "\n"), want)
	}
}

func TestLiveSharesTheMeasuredGrowth(t *testing.T) {
	s := start().Tokens(20_000).Read("a.go").Returns(text(3000)).And().Bash("ls").Returns(text(1000)).Tokens(28_000).Say("Done.")
	live := audit(t, s).Live
	if live.Baseline != 20_000 || live.Categories.Sum() != 8000 || live.Largest[0].Tokens/100 != 59 || live.Largest[1].Tokens/100 != 19 {
		t.Errorf("got %+v", live)
	}
}

func TestLiveDropsThinkingFirstWhenTheContextShrinks(t *testing.T) {
	s := start().Tokens(20_000).Think(text(3000)).Read("a.go").Returns(text(3000)).Tokens(28_000).Say("Done.")
	before := audit(t, s).Live
	after := audit(t, s.Prompt("go on").Tokens(26_000).Say("Done.")).Live
	if after.Categories["thinking"] > before.Categories["thinking"]-2000 || after.ByTool["Read"] != before.ByTool["Read"] {
		t.Errorf("from %+v to %+v", before, after)
	}
}

func TestLiveStartsAfreshWithEachEpoch(t *testing.T) {
	s := start().Read("a.go").Returns(text(3000)).Say("Done.").Compact("auto")
	if live := audit(t, s).Live; live.Tokens != nil || len(live.Largest) > 0 {
		t.Errorf("got %+v", live)
	}
	if live := audit(t, s.Tokens(31_000).Say("Hi.")).Live; live.Baseline != 31_000 || len(live.Categories) > 0 {
		t.Errorf("got %+v", live)
	}
}

func TestLiveAlwaysAddsUp(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		a, reply := detect.NewAuditor(), 0
		for range rapid.IntRange(1, 60).Draw(t, "events") {
			reply += rapid.IntRange(0, 1).Draw(t, "new reply")
			e := transcript.Event{Reply: strings.Repeat("r", reply+1), Chars: rapid.IntRange(0, 9000).Draw(t, "chars")}
			e.Kind = rapid.SampledFrom([]transcript.Kind{transcript.KindUsage, transcript.KindText, transcript.KindThinking, transcript.KindPrompt}).Draw(t, "kind")
			if e.Kind == transcript.KindPrompt {
				e.Reply, e.Images = "", rapid.IntRange(0, 2).Draw(t, "images")
			}
			e.Usage = &transcript.Usage{Input: rapid.IntRange(1, 30_000).Draw(t, "input"), Output: rapid.IntRange(0, 5000).Draw(t, "output")}
			a.Fold(&e)
		}
		live := a.Audit().Live
		for name, n := range live.Categories {
			if n < 0 {
				t.Fatalf("%s is %d", name, n)
			}
		}
		if live.Baseline < 0 || live.Tokens != nil && live.Baseline+live.Categories.Sum() != *live.Tokens {
			t.Fatalf("%+v does not add up to %d", live, *live.Tokens)
		}
	})
}
