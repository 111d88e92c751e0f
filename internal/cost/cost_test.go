package cost_test

import (
	"fmt"
	"math"
	"reflect"
	"testing"
	"time"

	"pgregory.net/rapid"

	"sessionhealth/config"
	"sessionhealth/internal/cost"
	"sessionhealth/internal/event"
	"sessionhealth/internal/plumbing/packed"
)

const opus = "claude-opus-4-6"

// talk tells a session to a bill, one event on each line.
type talk struct {
	cost.Bill
	events []event.Event
	now    time.Time
}

func newTalk() *talk {
	return (&talk{now: time.Date(2026, 3, 2, 9, 0, 0, 0, time.UTC)}).prompt("start")
}

func (s *talk) add(e event.Event) *talk {
	s.now = s.now.Add(time.Second)
	e.Line, e.Time = len(s.events)+1, s.now
	s.events = append(s.events, e)
	s.Fold(&e)
	return s
}

func (s *talk) prompt(text string) *talk {
	return s.add(event.Event{Kind: event.KindPrompt, Text: text})
}

func (s *talk) wait(d time.Duration) *talk {
	s.now = s.now.Add(d)
	return s
}

func (s *talk) use(u event.Usage) *talk {
	return s.add(event.Event{Kind: event.KindUsage, Reply: fmt.Sprint(len(s.events)), Usage: &u})
}

func (s *talk) reply(read, written int) *talk {
	return s.use(event.Usage{Model: opus, CacheRead: read, CacheCreation: written})
}

func (s *talk) statement() cost.Statement { return s.Statement(nil, s.now) }

func wantUSD(t *testing.T, what string, got *float64, want float64) {
	t.Helper()
	if got == nil {
		t.Errorf("%s has no price, want $%v", what, want)
	} else if math.Abs(*got-want) > 1e-7 {
		t.Errorf("%s costs $%v, want $%v", what, *got, want)
	}
}

// The figures for Claude models other than Mythos are what Claude Code 2.1.358 charged for the same usage.
func TestPrices(t *testing.T) {
	for _, c := range []struct {
		usage event.Usage
		usd   float64
	}{
		{event.Usage{Model: "claude-opus-5-6", Input: 10_000, Output: 10_000, CacheRead: 10_000}, 0.242},
		{event.Usage{Model: "claude-fable-5-2", CacheCreation: 30_000, CacheCreation1h: 10_000}, 0.36},
		{event.Usage{Model: opus, CacheRead: 10_000, Output: 10_000, Speed: event.SpeedFast}, 1.53},
		{event.Usage{Model: "claude-sonnet-4-6", Input: 10_000, Speed: event.SpeedFast}, 0.03},
		{event.Usage{Model: "claude-sonnet-4-6", Input: 10_000, Regional: true, Searches: 1}, 0.043},
		{event.Usage{Model: "claude-haiku-5-5", Input: 100_000}, 0.01},
		{event.Usage{Model: "claude-haiku-5-5", Input: 110_000, Output: 10_000}, 0.08},
		{event.Usage{Model: "claude-mythos-5-1", Input: 10_000, Output: 10_000, CacheRead: 100_000}, 0.625},
		{event.Usage{Model: "claude-mythos-5-2", Input: 10_000, Output: 10_000, CacheRead: 100_000}, 0.5},
		{event.Usage{Model: "gpt-5.6", Input: 10_000, Output: 10_000, CacheRead: 100_000}, 0.28},
		{event.Usage{Model: "gpt-6.3-astra", Input: 10_000, Output: 10_000, CacheRead: 100_000}, 0.52},
		{event.Usage{Model: "gpt-5.5", Input: 300_000, Output: 10_000}, 3.45},
		{event.Usage{Model: opus, Input: 1000, Also: &event.Usage{Model: "claude-fable-5", Input: 100_000}}, 1.005},
	} {
		wantUSD(t, fmt.Sprintf("%+v", c.usage), newTalk().use(c.usage).statement().USD, c.usd)
	}
}

func TestAModelIsKnownHoweverItIsSpelled(t *testing.T) {
	price := func(model string) *float64 {
		return cost.Prices(nil).Amount(cost.Charge{Rate: cost.Rate{Model: model}, Tokens: cost.Tokens{Input: 1e6}})
	}
	for _, model := range []string{
		"claude-opus-4-5-20251101", "claude-opus-4-6[1m]", "us.anthropic.claude-opus-4-5-20251101-v1:0", "global.anthropic.claude-opus-4-6-v1",
		"claude-opus-4-5@20251101", "anthropic/claude-opus-4.6", "gpt-5.5-2026-04-23", "openai/GPT-5.5",
	} {
		wantUSD(t, model, price(model), 5)
	}
	for _, model := range []string{"claude-opus-5-9", "claude-opus-4-20", "gpt-5.5-pro", "acme-coder-2", ""} {
		if usd := price(model); usd != nil {
			t.Errorf("%q is priced at %v", model, *usd)
		}
	}
}

func TestAnUnknownModelGivesNoTotalUntilItHasAPrice(t *testing.T) {
	s := newTalk().reply(0, 20_000).use(event.Usage{Model: "acme", Input: 30_000})
	if got := s.statement(); got.USD != nil || got.NextTurnUSD != nil || got.CostliestTurns[0].USD != nil || got.ByModel[opus].USD == nil {
		t.Errorf("got %+v", got)
	}
	s.Prices = cost.Prices{"acme": config.Price{Input: 1}, opus + "[1m]": config.Price{CacheWrite5m: 10}}
	wantUSD(t, "the session", s.statement().USD, 0.23)
}

func TestAReplyCountsOnceAtItsLatestSize(t *testing.T) {
	s := newTalk()
	for _, line := range []struct {
		reply  string
		output int
	}{{"a", 1}, {"a", 1000}, {"b", 200}, {"a", 1000}} {
		s.add(event.Event{Kind: event.KindUsage, Reply: line.reply, Usage: &event.Usage{Model: opus, Input: 100, Output: line.output}})
	}
	if got := s.statement(); got.Tokens != (cost.Tokens{Input: 200, Output: 1200}) || got.CostliestTurns[0].Replies != 2 {
		t.Errorf("got %+v", got)
	}
}

func TestMisses(t *testing.T) {
	warm := func() *talk { return newTalk().reply(0, 20_000).reply(20_000, 80_000) }
	hour := func() *talk {
		return newTalk().use(event.Usage{Model: opus, CacheCreation: 100_000, CacheCreation1h: 100_000})
	}
	preamble := func(id string) event.Event { return event.Event{Kind: event.KindPreamble, ID: id} }
	toolsChanged := event.Event{Kind: event.KindToolsChanged}
	uncharged := func(s *talk, read, input int) *talk {
		return s.use(event.Usage{Model: "gpt-5.5", CacheRead: read, Input: input})
	}
	for name, c := range map[string]struct {
		*talk
		want string
	}{
		"a pause":                     {warm().wait(6*time.Minute).reply(10_000, 91_000), "idle 90000 $0.56"},
		"a pause that it outlasted":   {warm().wait(6*time.Minute).reply(100_000, 1000), ""},
		"a short pause for an hour's": {hour().wait(30*time.Minute).reply(0, 101_000), "unknown 100000 $0.62"},
		"a long pause for an hour's":  {hour().wait(61*time.Minute).reply(0, 101_000), "idle 100000 $0.62"},
		"another model":               {warm().use(event.Usage{Model: "claude-haiku-4-5", CacheCreation: 100_000}), "model 100000 $0.12"},
		"more tools":                  {warm().add(toolsChanged).reply(0, 100_000), "tools 100000 $0.62"},
		"more tools, long before":     {warm().add(toolsChanged).reply(100_000, 0).reply(0, 100_000), "unknown 100000 $0.62"},
		"another list of tools":       {warm().add(preamble("a")).add(preamble("b")).reply(0, 100_000), "tools 100000 $0.62"},
		"the same list of tools":      {warm().add(preamble("a")).add(preamble("a")).reply(0, 100_000), "unknown 100000 $0.62"},
		"the API's other reason":      {warm().add(toolsChanged).use(event.Usage{Model: opus, CacheCreation: 100_000, Missed: event.MissedForOther}), "unknown 100000 $0.62"},
		"a large new result":          {warm().reply(100_000, 90_000), ""},
		"the end rewritten":           {warm().reply(90_000, 11_000), ""},
		"a compaction":                {warm().add(event.Event{Kind: event.KindCompaction}).reply(0, 40_000), ""},
		"no cache at all":             {uncharged(uncharged(newTalk(), 0, 50_000).wait(time.Hour), 0, 51_000), ""},
		"a cache with no write price": {uncharged(uncharged(newTalk(), 9000, 41_000).wait(time.Hour), 0, 51_000), "idle 50000 $0.25"},
	} {
		got := ""
		for _, m := range c.Misses() {
			got += fmt.Sprint(m.Cause, " ", m.Tokens, " ", cost.Dollars(*m.USD))
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestOutlook(t *testing.T) {
	s := newTalk().reply(0, 20_000).reply(20_000, 180_000).prompt("two").reply(200_000, 0).reply(200_000, 0).prompt("three").reply(200_000, 0).reply(200_000, 0)
	warm, cold := s.Meter.Outlook(nil, s.now), s.Meter.Outlook(nil, s.now.Add(5*time.Minute))
	if warm.Cold || !cold.WorthClearing() || !warm.ExpiresAt.Equal(s.now.Add(5*time.Minute)) {
		t.Errorf("got %+v, then %+v", warm, cold)
	}
	wantUSD(t, "a warm turn", warm.NextTurnUSD, 0.20)
	wantUSD(t, "a cold turn", cold.NextTurnUSD, 1.35)
	wantUSD(t, "a cold start", warm.ColdUSD, 1.25)
	wantUSD(t, "a new session", warm.ClearUSD, 0.1375)
	wantUSD(t, "the saving", warm.SavingUSD, 0.168)

	s.add(event.Event{Kind: event.KindFigures, Figures: &event.Figures{CacheExpires: s.now.Unix() + 3600}})
	if s.Meter.Outlook(nil, s.now.Add(30*time.Minute)).Cold || !s.reply(200_000, 0).Meter.Outlook(nil, s.now.Add(30*time.Minute)).Cold {
		t.Error("the host's time must hold until the next reply, and no longer")
	}
	if o := s.add(event.Event{Kind: event.KindCompaction}).Meter.Outlook(nil, s.now); o != (cost.Outlook{}) {
		t.Errorf("after a compaction, got %+v", o)
	}
}

func TestSubagentsAreChargedToTheTurnInWhichTheyRan(t *testing.T) {
	s := newTalk().reply(0, 20_000).wait(time.Minute).prompt("two").reply(20_000, 0)
	subagent := newTalk().wait(2*time.Minute).reply(0, 100_000)
	got := s.Statement([]*cost.Bill{&subagent.Bill}, s.now)
	wantUSD(t, "the session", got.USD, 0.76)
	wantUSD(t, "the subagent", got.Subagents.USD, 0.625)
	wantUSD(t, got.CostliestTurns[0].Prompt, got.CostliestTurns[0].USD, 0.635)
}

func TestAMeterIsBoundedAndResumesWhereItWasSaved(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s, tokens := newTalk(), rapid.IntRange(0, 300_000)
		for range rapid.IntRange(1, 80).Draw(t, "replies") {
			model := rapid.SampledFrom([]string{opus, "gpt-5.5", fmt.Sprint("model-", len(s.events))}).Draw(t, "model")
			s.use(event.Usage{Model: model, Input: 1, CacheRead: tokens.Draw(t, "read"), CacheCreation: tokens.Draw(t, "written")}).prompt("next")
		}
		var meter cost.Meter
		for i := range s.events {
			meter.Fold(&s.events[i])
			saved, err := packed.Marshal(&meter)
			if meter = (cost.Meter{}); err != nil || len(saved) > 2000 || packed.Unmarshal(saved, &meter) != nil {
				t.Fatalf("%d bytes, %v", len(saved), err)
			}
		}
		var sum cost.Tokens
		for _, r := range s.Replies {
			sum = sum.Plus(r.Tokens)
		}
		if !reflect.DeepEqual(meter, s.Meter) || cost.Sum(meter.Totals) != sum {
			t.Fatalf("resumed %+v, in one pass %+v", meter, s.Meter)
		}
	})
}

func TestWhatWasRewoundIsStillPaidAndWhatWasInheritedIsNot(t *testing.T) {
	s := newTalk().add(event.Event{Kind: event.KindUsage, Reply: "parent's", Inherited: true, Usage: &event.Usage{Model: opus, CacheCreation: 20_000}})
	s.reply(0, 20_000).wait(4 * time.Minute)
	s.add(event.Event{Kind: event.KindSpent, Reply: "rewound", Usage: &event.Usage{Model: opus, CacheRead: 20_000, CacheCreation: 80_000}})
	got := s.wait(4 * time.Minute).add(event.Event{Kind: event.KindRewind}).statement()
	wantUSD(t, "the session", got.USD, 0.635)
	wantUSD(t, "a cold start", got.Cache.ColdCostUSD, 0.125)
	if got.Cache.Cold || len(got.Cache.Misses) > 0 {
		t.Errorf("got %+v", got.Cache)
	}
}

func TestTheCachesLifeStartsWithTheRequest(t *testing.T) {
	s := newTalk().reply(0, 100_000).prompt("think hard")
	asked := s.now
	s.wait(4*time.Minute).reply(100_000, 0)
	if o := s.Meter.Outlook(nil, s.now); !o.ExpiresAt.Equal(asked.Add(5 * time.Minute)) {
		t.Errorf("asked at %v, and the cache expires at %v", asked, o.ExpiresAt)
	}
	s.wait(2*time.Minute).prompt("and then").reply(0, 100_000)
	s.prompt("slowly").wait(6*time.Minute).reply(0, 100_000)
	if misses := s.Misses(); len(misses) != 2 || misses[0].Cause != cost.CauseIdle || misses[1].Cause != cost.CauseUnknown {
		t.Errorf("a pause after a slow reply is idle, and a slow reply alone is not: got %+v", misses)
	}
}
