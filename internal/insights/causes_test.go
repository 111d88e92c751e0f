package insights_test

import (
	"bytes"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"sessionhealth/internal/dev/story"
	"sessionhealth/internal/insights"
)

// keepCold makes every request of about 150,000 tokens but the first miss the cache.
func (h *home) keepCold(s *story.Story) {
	h.write(h.path(s.ID), bytes.ReplaceAll(h.lines(s), []byte(`396,"cache_read_input_tokens":150600`), []byte(`150996,"cache_read_input_tokens":0`)))
}

func TestACommandWithItsOwnModelIsNamed(t *testing.T) {
	history := func(change func(*story.Story)) *home {
		h := newHome(t, "claude").inProject()
		for range 3 {
			s := h.next().Prompt("Look around").Say("Yes.").Tokens(150_000).Say("Much.")
			change(s)
			h.keepCold(s.Model("claude-haiku-4-5").Tokens(151_000).Say("Shipped.").Prompt("And now?").Model("claude-sonnet-4-6").Tokens(151_000).Say("More."))
		}
		return h
	}
	h := history(func(s *story.Story) { s.Prompt("/ship").HookFeedback("The steps") })
	if s := h.want("cold-cache", "/ship runs on a model of its own", "6 times", "`model:`"); strings.Contains(asJSON(s), "/compact") {
		t.Error(asJSON(s))
	}
	h.write(filepath.Join(h.project, ".claude/commands/ship.md"), []byte("---\nmodel: haiku\n---\nShip it."))
	h.want("cold-cache", "/ship")
	h.write(filepath.Join(h.project, ".claude/commands/ship.md"), []byte("Ship it."))
	h.wantNone()
	history(func(s *story.Story) { s.Prompt("/model haiku").Prompt("/ship").HookFeedback("The steps") }).want("cold-cache", "After a change of model", "/compact")
}

func TestALessonThatNoLongerHoldsIsDropped(t *testing.T) {
	wrongScript := func(s *story.Story) {
		s.Prompt("Check it").Bash("npm run lint").Fails(`npm error Missing script: "lint"`).Bash("npm run check")
	}
	for name, since := range map[string]func(*home){
		"the script has that name now": func(h *home) { h.keep(h.next().Prompt("Check it").Bash("npm run lint")) },
		"the way out was renamed": func(h *home) {
			h.keep(h.next().Prompt("Check it").Bash("npm run check").Fails(`npm error Missing script: "check"`).Bash("npm run verify"))
		},
		"package.json has it": func(h *home) {
			h.write(filepath.Join(h.project, "package.json"), []byte(`{"scripts":{"lint":"x","check":"x"}}`))
		},
		"package.json lacks both":  func(h *home) { h.write(filepath.Join(h.project, "package.json"), []byte(`{"scripts":{"verify":"x"}}`)) },
		"it has not come up since": func(h *home) { h.repeat(10, func(s *story.Story) { s.Prompt("Hello").Say("Hello.") }) },
	} {
		t.Run(name, func(t *testing.T) {
			h := newHome(t, "claude").inProject().repeat(3, wrongScript)
			h.want("lesson", "npm run check")
			since(h)
			h.wantNone()
		})
	}
	h := newHome(t, "claude").inProject().repeat(3, func(s *story.Story) {
		s.Prompt("Check it").Bash("bash check").Fails("error: cannot find it").Bash("bash scripts/check.sh")
	})
	h.write(filepath.Join(h.project, "scripts/verify.sh"), nil)
	h.wantNone()

	h = newHome(t, "claude").inProject().repeat(3, func(s *story.Story) {
		s.Prompt("Check it").Bash("make test").Fails("make: *** No rule to make target 'test'.  Stop.").Bash("make check")
	})
	h.write(filepath.Join(h.project, "Makefile"), []byte("check:\n\techo test: ok\n"))
	h.want("lesson", "make check")
	h.write(filepath.Join(h.project, "Makefile"), []byte("test: build\r\n\tgo test\r\n"))
	h.wantNone()
}

func TestAProgramThatWorksFromAnotherFolderIsNotMissing(t *testing.T) {
	fails := func(s *story.Story) {
		s.Prompt("Check it").Bash("pnpm exec vitest run").Fails(`Command "vitest" not found`)
	}
	for _, command := range []string{"cd web && pnpm exec vitest run", "(cd web && pnpm exec vitest)", "cd web && npx vitest"} {
		onBothHosts(t, func(h *home) {
			h.repeat(2, fails).repeat(1, func(s *story.Story) { s.Prompt("Test the site").Bash(command) }).repeat(1, fails).wantNone()
		})
	}
	newHome(t, "claude").repeat(3, fails).want("lesson")
}

func TestAFileOfOneTaskMakesNoRule(t *testing.T) {
	play(t, "lesson", []scenario{{"a script that the session wrote", "", func(s *story.Story) {
		s.Write("try.js").Bash("node try").Fails("error: cannot find the module").Bash("node try.js")
	}}})
	reads := func(prompt string, edits bool) func(*story.Story) {
		return func(s *story.Story) {
			if s.Prompt(prompt).Read("specs/cart/plan.md").Returns(strings.Repeat("a step of the plan\n", 4000)); edits {
				s.Edit("specs/cart/plan.md", "step")
			}
			talk(s, 5)
		}
	}
	hello := func(s *story.Story) { s.Prompt("Hello").Say("Hello.") }
	newHome(t, "claude").repeat(3, reads("Go on", false)).repeat(3, hello).want("large-output", "`specs/cart/plan.md`")
	newHome(t, "claude").repeat(3, reads("Go on", true)).repeat(3, hello).wantNone()
	newHome(t, "claude").repeat(3, reads("See plan.md", false)).wantNone()
	h := newHome(t, "claude").inProject().repeat(3, reads("Go on", false))
	h.write(filepath.Join(h.project, "README.md"), nil)
	h.wantNone()
}

func TestACodexServerIsTurnedOffWhereItIsSetUp(t *testing.T) {
	h := newHome(t, "codex").inProject()
	for range 3 {
		s := talk(h.next().Prompt("Look around"), 10)
		first, rest, _ := strings.Cut(string(h.lines(s)), "\n")
		tools := `{"type":"response_item","payload":{"type":"message","role":"developer","content":[{"type":"input_text","text":` +
			`"<tools>\nDeferred tool namespaces:\n- goals: Goals.\n- mcp__my_tracker: ` + strings.Repeat("It does a thing. ", 400) + `\n</tools>"}]}}`
		h.write(h.path(s.ID), []byte(first+"\n"+tools+"\n"+rest))
	}
	h.wantNone() // a plugin's
	const table = "[mcp_servers.my-tracker]\ncommand = 'tracker'\n"
	h.write(filepath.Join(h.dir, ".codex", "config.toml"), []byte(table))
	h.want("unused-mcp-server", "into ~/.codex/config.toml", `[mcp_servers."my-tracker"]`)
	h.write(filepath.Join(h.dir, ".codex", "config.toml"), nil)
	h.write(filepath.Join(h.project, ".codex", "config.toml"), []byte(table))
	h.want("unused-mcp-server", "into .codex/config.toml")
	h.write(filepath.Join(h.project, ".codex", "config.toml"), []byte(table+"enabled = false\n"))
	h.wantNone()
}

func TestThePersonsTimeOutranksPennies(t *testing.T) {
	list := newHome(t, "claude").repeat(3, func(s *story.Story) {
		toxIsMissing(s.Tokens(150_000))
		s.Tokens(10_000).Say("Yes.").Prompt("Never edit the generated files.").Say("Noted.")
	}).look().Suggestions
	if len(list) != 2 || list[0].Kind != "repeated-instruction" || list[0].Minutes != 9 || *list[0].USD >= *list[1].USD {
		t.Error(asJSON(list))
	}
}

func TestEveryProjectKeepsItsBestSuggestion(t *testing.T) {
	h := newHome(t, "claude")
	h.project = "/work/breaks"
	for range 3 {
		h.keepCold(h.next().Prompt("Look around").Say("Yes.").Tokens(150_000).Say("Much.").Wait(3 * time.Hour).Prompt("And now?").Tokens(151_000).Say("More."))
	}
	h.project = "/work/costly"
	h.repeat(1, func(s *story.Story) { talk(s.Model("claude-opus-4-1").Prompt("Read it all").Tokens(150_000), 400) })
	for i := range 11 {
		h.project = fmt.Sprint("/work/small", i)
		h.repeat(3, func(s *story.Story) {
			toxIsMissing(s)
			s.Prompt(fmt.Sprintf("Never touch %s.", strings.Repeat(string(rune('b'+i)), 6))).Say("Noted.")
		})
	}
	list := h.between(start, start.Add(60*day)).Suggestions
	count := func(kind, project string) int {
		return len(slices.DeleteFunc(slices.Clone(list), func(s insights.Suggestion) bool { return s.Kind != kind || !strings.HasPrefix(s.Project, project) }))
	}
	if count("cold-cache", "/work/breaks") != 1 || count("repeated-instruction", "/work/small") != 11 || count("lesson", "") > 1 {
		t.Error(asJSON(list))
	}
}

func TestTheWorstSessionsAreNamed(t *testing.T) {
	onBothHosts(t, func(h *home) {
		for _, loops := range []int{1, 3, 0, 2} {
			s := h.next().Prompt(fmt.Sprint("Ship part ", loops)).Say("Sure.")
			for i := range loops {
				s.Prompt(fmt.Sprint("Deploy ", i))
				for range 4 {
					s.Bash(fmt.Sprint("make ", strings.Repeat("x", i+1))).Fails("error: no route to " + strings.Repeat("y", i+1))
				}
				s.Say("I am stuck.")
			}
			h.keep(s)
		}
		r, sum := h.look(), 0
		var prompts []string
		for _, s := range r.WorstSessions {
			prompts, sum = append(prompts, s.Prompt), sum+s.Episodes()
		}
		if fmt.Sprint(prompts) != "[Ship part 3 Ship part 2 Ship part 1]" || sum != r.Totals.Episodes() || r.WorstSessions[0].Evidence[0].Quote != "Deploy 0" {
			h.Error(asJSON(r.WorstSessions))
		}
	})
}
