package detect_test

import (
	"slices"
	"strings"
	"testing"

	"sessionhealth/internal/dev/story"
)

func TestARuleThatWasLiftedIsNoFact(t *testing.T) {
	for _, c := range []struct {
		rule, later string
		lifted      bool
	}{
		{"Work out a plan. Do not edit any files.", "The plan is approved, so you may edit files now. Build it.", true},
		{"Fix the parser, and don't touch the lexer.", "Feel free to touch the lexer.", true},
		{"Never commit without asking.", "Committing without asking is fine from here on. Forget that rule about asking.", true},
		{"Don't push.", "Now push.", true},
		{"Don't push.", "You can push the branch.", true},
		{"Do not add dependencies.", "The rule on dependencies no longer applies.", true},
		{"You must use Redis for the cache.", "Use Memcached instead of Redis.", true},
		{"Always use tabs.", "Don't use tabs.", true},

		{"Do not edit any files.", "Can you edit files?", false},
		{"Do not edit any files.", "You may read files.", false},
		{"Do not edit any files.", "You can look around, but do not edit files.", false},
		{"Never change the schema.", "You can change the handler.", false},
		{"Never change the schema.", "Now look at the schema.", false},
		{"Never change the schema.", "Don't forget about the schema.", false},
		{"Never push to main.", "You can push the feature branch.", false},
		{"Always run the linter.", "Actually, the linter found a bug.", false},
		{"You must use Redis for the cache.", "Use a map instead of a list.", false},
	} {
		for _, host := range []string{"claude", "codex"} {
			s := story.New().On(host).Prompt(c.rule).Say("Done.")
			before := fold(t, s).Brief().Facts
			if after := fold(t, s.Prompt(c.later)).Brief().Facts; len(before) != 1 || slices.Contains(after, before[0]) == c.lifted {
				t.Errorf("%s: %q and then %q leave %q", host, before, c.later, after)
			}
		}
	}
}

func TestOnlyDecisionsThatStandAreKept(t *testing.T) {
	const redis, fix = "I chose Redis for the cache because it is shared.", "The simplest fix is to turn the collector off in the config."
	for name, c := range map[string]struct {
		story *story.Story
		want  string
	}{
		"reversed by the agent":  {start().Say(redis).Edit("a.go", "x").Say("I switched to a map instead of Redis."), "I switched to a map instead of Redis."},
		"reversed by the person": {start().Say(redis).Edit("a.go", "x").Prompt("Please stop using Redis."), ""},
		"about something else":   {start().Say(redis).Say("I'll use a map instead of a list."), redis + "|I'll use a map instead of a list."},
		"its edit refused":       {start().Say(fix).Edit("a.go", "x").Rejected(), ""},
		"turned down":            {start().Say(fix).Prompt("No, let's see if it keeps happening."), ""},
		"did not help":           {start().Say(fix).Edit("a.go", "x").Say("Done.").Prompt("It still fails."), ""},
		"never taken up":         {start().Say(fix).Prompt("What else could cause it?"), ""},
		"agreed and made":        {start().Say(fix).Prompt("yes").Edit("a.go", "x").Prompt("What else could cause it?"), fix},
		"only for one step":      {start().Say("I'm switching to a search by id.").Prompt("go on").Say("Done.").Prompt("go on"), ""},
		"the talk moves on":      {start().Say(redis).Prompt("What about the tests?").Say("Fine.").Prompt("No, the other tests."), redis},
	} {
		if got := strings.Join(fold(t, c.story).Brief().Decisions, "|"); got != c.want {
			t.Errorf("%s: %q", name, got)
		}
	}
}

func TestAListOfStepsDoesNotOutliveItsTask(t *testing.T) {
	s := start().Say("Next steps:\n1. Expire entries\n2. Add metrics").Prompt("go on").Say("Hm.").Prompt("Why is the login slow?").Say("Hm.")
	if got := fold(t, s).Brief().Pending; len(got) != 2 {
		t.Errorf("after one request: %q", got)
	}
	if got := fold(t, s.Prompt("Make the login faster.")).Brief().Pending; len(got) != 0 {
		t.Errorf("after two: %q", got)
	}
}

func TestACheckpointKeepsTheEndOfALongRequestAndAShortOneInAnyScript(t *testing.T) {
	b := fold(t, story.New().Prompt(strings.Repeat("The step is wrong. ", 50)+"Show me the plan first.").Say("Done.").Prompt("现在把登录页改成深色主题")).Brief()
	if !strings.HasSuffix(b.Goal, "Show me the plan first.") || !slices.Equal(b.Requests, is("现在把登录页改成深色主题")) {
		t.Errorf("got %+v", b)
	}
}
