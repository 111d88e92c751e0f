package detect_test

import (
	"fmt"
	"testing"
	"time"

	"sessionhealth/config"
	"sessionhealth/internal/dev/story"
)

func at(tokens int) *story.Story { return start().Tokens(tokens).Say("Done.") }

func TestLevelsAndCapacities(t *testing.T) {
	for tokens, want := range map[int]string{
		69_999: "ok safe 97001", 70_000: "warn safe 97000", 98_000: "strong safe 69000", 139_999: "strong safe 27001",
		140_000: "strong warning 27000", 160_000: "strong critical 7000", 197_000: "strong full 0",
	} {
		if p := fold(t, at(tokens)).Pressure(); fmt.Sprint(p.Level, " ", p.Capacity, " ", *p.UntilCompaction) != want || *p.Tokens != tokens {
			t.Errorf("at %d: %+v, want %s", tokens, p, want)
		}
	}
}

func TestTokensAreUnknownWithNoReply(t *testing.T) {
	for _, s := range []*story.Story{start(), at(150_000).Compact("auto")} {
		p := fold(t, s).Pressure()
		if p.Plan(1); p.Tokens != nil || p.Level != "unknown" || p.Capacity != "unknown" || p.Fits != nil {
			t.Errorf("got %+v", p)
		}
	}
}

func TestWindowSources(t *testing.T) {
	model := func(id string, tokens int) *story.Story { return start().Model(id).Tokens(tokens).Say("Done.") }
	asked := story.New().Attach("model", "identity", map[string]string{"modelId": "claude-sonnet-4-6[1m]"}).Say("Done.")
	none := func(*config.Settings) {}
	for i, c := range []struct {
		story *story.Story
		set   option
		want  string
	}{
		{model("claude-opus-4-6", 9), none, "200000 model ok 167000"},
		{model("claude-sonnet-4-20250514", 9), none, "200000 model ok 167000"},
		{model("claude-3-7-sonnet-20250219", 9), none, "200000 model ok 167000"},
		{model("claude-opus-4-7", 9), none, "1000000 model ok 967000"},
		{model("us.anthropic.claude-future-7-v1:0", 9), none, "1000000 model ok 967000"},
		{model("my-custom-model", 9), none, "200000 default ok 167000"},
		{asked, none, "1000000 model ok 967000"},
		{model("claude-opus-4-6", 9), func(s *config.Settings) { s.Host.Model = "opus[1m]" }, "1000000 model ok 967000"},
		{model("claude-opus-5", 9), func(s *config.Settings) { s.Host.Disable1M = true }, "200000 model ok 167000"},
		{model("claude-opus-5", 9), func(s *config.Settings) { s.Host.AutoCompactWindow = 300_000 }, "1000000 model ok 267000"},
		{model("claude-opus-5", 9), func(s *config.Settings) { s.Host.CompactPercent = 50 }, "1000000 model ok 490000"},
		{model("claude-opus-4-6", 9), func(s *config.Settings) { s.Host.NoAutoCompact = true }, "200000 model ok 177000"},
		{model("claude-opus-4-6", 210_000).Compact("manual").Say("Done."), none, "1000000 observed ok 967000"},
		{model("claude-opus-4-6", 150_000), func(s *config.Settings) { s.AdvertisedTokens = 100_000 }, "100000 config strong 67000"},
		{model("claude-opus-4-6", 201_000), func(s *config.Settings) { s.AdvertisedTokens = 100_000 }, "100000 config unknown 67000"},
		{model("claude-opus-4-6", 2_000_001), none, "1000000 observed unknown 967000"},
	} {
		p := fold(t, c.story, c.set).Pressure()
		if got := fmt.Sprintf("%d %s %s %d", p.Window, p.WindowSource, p.Level, p.CompactAt); got != c.want {
			t.Errorf("case %d: %s, want %s", i, got, c.want)
		}
	}
}

func TestTheHostsWindowHoldsUntilTheModelChanges(t *testing.T) {
	s := fold(t, at(9))
	s.Ledger = s.NoteWindow("claude-sonnet-4-6[1m]", 500_000, time.Time{})
	if p := s.Pressure(); p.Window != 500_000 || p.WindowSource != "host" || s.NoteWindow("", 500_000, time.Time{}) != nil {
		t.Errorf("got %+v", p)
	}
	later := fold(t, at(9).Model("claude-haiku-4-5").Say("Done."))
	if later.Ledger = s.Ledger; later.Pressure().WindowSource != "model" {
		t.Errorf("got %+v", later.Pressure())
	}
}

func TestGrowthAndPlanning(t *testing.T) {
	s := times(at(27_000), 4, func(s *story.Story, i int) { s.Prompt("go on").Tokens(37_000 + 10_000*i).Say("Done.") })
	p := fold(t, s).Pressure()
	if *p.TokensPerTurn != 10_000 || *p.TurnsLeft != 10 {
		t.Errorf("%d tokens a turn and %d turns left", *p.TokensPerTurn, *p.TurnsLeft)
	}
	for planned, want := range map[int]bool{100_000: true, 100_001: false} {
		if p.Plan(planned); *p.Fits != want {
			t.Errorf("%d fits: %v", planned, !want)
		}
	}
}

func TestQualityIsWhatThePartsLeave(t *testing.T) {
	s := times(at(90_000).Compact("auto").Tokens(105_000), 3, func(s *story.Story, _ int) { s.Bash("ls").Returns("a.go") })
	q := fold(t, s).Status().Quality
	var costs []int
	for _, part := range q.Parts {
		costs = append(costs, part.Cost)
	}
	if got := fmt.Sprint(q.Score, costs); got != "66 [10 4 0 20 0 0 0]" {
		t.Errorf("got %s", got)
	}
}

func TestReworkCountsTheEditsOfOneFile(t *testing.T) {
	for want, s := range map[string]*story.Story{
		"0: 1 edit of one file lately, in 1 turn":    times(start(), 7, func(s *story.Story, i int) { s.Edit(fmt.Sprint(i, ".go"), "x") }),
		"3: 7 edits of one file lately, in 1 turn":   times(start(), 7, func(s *story.Story, i int) { s.Edit("a.go", fmt.Sprint(i)) }),
		"10: 7 edits of one file lately, in 7 turns": times(start(), 7, func(s *story.Story, i int) { s.Edit("a.go", fmt.Sprint(i)).Prompt("go on") }),
	} {
		if part := fold(t, s).Status().Quality.Parts[6]; fmt.Sprint(part.Cost, ": ", part.Detail) != want {
			t.Errorf("got %+v, want %s", part, want)
		}
	}
}

func TestModes(t *testing.T) {
	n := func(count int, tell func(s *story.Story, file string)) *story.Story {
		return times(start(), count, func(s *story.Story, i int) { tell(s, fmt.Sprint(i, ".go")) })
	}
	for want, stories := range map[string][]*story.Story{
		"general": {n(2, func(s *story.Story, f string) { s.Edit(f, "x") }), busy(start(), 5)},
		"infra":   {start().Bash("docker build .").Bash("git push").Bash("npm install left-pad")},
		"debug":   {n(3, func(s *story.Story, f string) { s.Read(f) }).Bash("go test").Fails("FAIL")},
		"code":    {n(4, func(s *story.Story, f string) { s.Edit(f, "x") }), n(2, func(s *story.Story, f string) { s.Edit(f, "x").Bash("go test") })},
		"review":  {n(4, func(s *story.Story, f string) { s.Bash("rg -n total " + f + " | head") }), n(3, func(s *story.Story, f string) { s.Call("WebFetch", "url", f) })},
	} {
		for i, s := range stories {
			if a := fold(t, s).Activity(); a.Mode != want || a.Preserve == "" || a.Drop == "" {
				t.Errorf("%s %d: %+v", want, i, a)
			}
		}
	}
}
