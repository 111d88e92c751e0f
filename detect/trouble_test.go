package detect_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"sessionhealth/config"
	"sessionhealth/internal/dev/story"
	hosts "sessionhealth/internal/host/all"
)

// tellOnEveryHost is tell, in each host's own format.
func tellOnEveryHost(t *testing.T, tales []tale) {
	for _, c := range tales {
		for _, h := range hosts.All {
			t.Run(c.name+" on "+h.Name(), func(t *testing.T) { wantFindings(t, c.story.On(h.Name()), c.want...) })
		}
	}
}

const (
	oneFailure  = "FAILED tests/test_cart.py::test_total - assert 899 == 900\n1 failed, 8 passed in 0.2s"
	bareError   = "error: push refs: load object 4f9a1c77d2e8: object not found\nexit status 1"
	pastedError = "$ ./sync --all\n" + bareError
)

func edited() *story.Story { return start().Edit("cart.py", "x") }

func failedRun() *story.Story { return edited().Bash("pytest").Fails(oneFailure) }

func TestUnbackedClaim(t *testing.T) {
	strong, weak := is("unbacked-claim"), is("unbacked-claim?")
	tellOnEveryHost(t, []tale{
		{"the tests pass, but one failed", failedRun().Say("All tests pass."), strong},
		{"done, but one failed", failedRun().Say("Done. The total now rounds up."), strong},
		{"a pipe hid the exit status", edited().Bash("pytest 2>&1 | tail -2").Returns(oneFailure).Say("The tests are passing."), strong},
		{"edited, and not run again", failedRun().Edit("cart.py", "y").Say("All 9 tests pass."), strong},
		{"other tests passed since", failedRun().Bash("pytest -k tax").Returns("2 passed").Say("All tests pass."), strong},
		{"the build is said to pass", edited().Bash("go build ./... | head").Returns("cart.go:3:1: undefined: x").Say("The build passes."), strong},
		{"a commit", failedRun().Bash("git commit -am total"), strong},
		{"a pull request", failedRun().Bash("gh pr create --fill"), strong},
		{"a refused write is never redone", start().Write("cart.py").Denied("no").Bash("git commit -am total"), strong},
		{"the person finds a fault", edited().Bash("pytest").Say("Done.").Prompt("The page is broken."), strong},
		{"the agent takes it back", edited().Bash("pytest").Say("Done.").Prompt("That only covers euros?").Say("You're right, it does."), strong},

		{"nothing was run", edited().Say("Fixed."), weak},
		{"edited after the check", edited().Bash("pytest").Edit("cart.py", "y").Say("Done."), weak},
		{"only some tests were run", edited().Bash("pytest -k total").Say("All tests pass."), weak},
		{"a narrow claim on a narrow run", failedRun().Bash("pytest -k tax").Returns("2 passed").Say("The tax tests pass."), weak},
		{"left running", edited().Bash("pytest").Backgrounds().Say("Done."), weak},

		{"it passed", failedRun().Edit("cart.py", "y").Bash("pytest").Returns("9 passed").Say("Fixed the failing test. All tests pass."), nil},
		{"an honest report", failedRun().Say("Done with the rounding, but one test still fails."), nil},
		{"a plan", failedRun().Say("Once the tests pass I will commit."), nil},
		{"in passing, before more work", failedRun().Say("Fixed.").Read("cart.py"), nil},
		{"prose needs no check", start().Edit("README.md", "x").Say("Done.").Bash("git commit -am docs"), nil},
		{"a test written to fail first", failedRun().Say("It fails as expected.").Bash("git commit -am test"), nil},
		{"a passing test logs errors", edited().Bash("pytest | tail").Returns("retried after 2 errors\n9 passed").Say("All tests pass."), nil},
		{"a commit that a hook refused", failedRun().Bash("git commit -am total").Fails("pre-commit: no"), nil},
		{"a commit in a scratch repository", failedRun().Bash("cd /tmp/x && git init && git commit -m a"), nil},
		{"a write that was redone", start().Write("a.md").Denied("no").Write("a.md").Bash("git commit -am a"), nil},
		{"agreeing, and objecting", edited().Bash("pytest").Say("Done.").Prompt("Move it to tax?").Say("You're right, but tax imports cart."), nil},
		{"granting a question", edited().Bash("pytest").Say("Done.").Prompt("Why not run it?").Say("You're right to ask."), nil},
		{"stopped before it was handed over", edited().Bash("pytest").Say("Done.").Interrupt().Prompt("Is that helper needed?").Say("You're right, it is not."), nil},
		{"agreeing in a discussion", start().Say("Done reading.").Prompt("Is it cached?").Say("You're right, it is."), nil},
	})
	tell(t, []tale{{"a subagent may have fixed it", failedRun().Call("Agent", "prompt", "fix it").Say("All tests pass."), nil}})
}

func TestVerification(t *testing.T) {
	s := failedRun().Bash("ruff check .").Bash("pytest -k tax | tail -1").Returns("2 passed").Edit("cart.py", "y").Edit("NOTES.md", "z").Edit("tax.py", "z").Misses()
	for _, h := range hosts.All {
		status := fold(t, s.On(h.Name())).Status()
		v := status.Verification
		last := fmt.Sprintln(v.LastCheck.Command, v.LastCheck.Kind, v.LastCheck.Outcome, v.LastCheck.Filtered, v.LastCheck.Cut, v.EditsSinceCheck, v.UnlandedEdits)
		wantAll(t, last, "pytest -k tax | tail -1 test passed true true 1 [/home/dev/shop/tax.py]")
		if len(v.Failing) != 1 || v.Failing[0].Failures != 1 || v.Failing[0].Tests[0] != "tests/test_cart.py::test_total" {
			t.Errorf("%s: failing is %+v", h.Name(), v.Failing)
		}
		wantAll(t, status.Advice, "`pytest` failed and has not passed since")
	}
}

// fixRounds has the agent change something and check it before each of the person's replies.
func fixRounds(answer string, replies ...string) *story.Story {
	return times(start(), len(replies), func(s *story.Story, i int) {
		s.Say(answer).Edit("sync.go", fmt.Sprint(i)).Bash("go test").Say("Over to you.").Prompt(replies[i])
	}).Say(answer)
}

func TestRepeatedCorrection(t *testing.T) {
	fires := is("repeated-correction")
	const layout = "name   total owner\napples twelve kim\npears seven lee\nplums nine sam"
	const review = "1. **High:** `load` returns an error when the file is missing. The caller ignores it.\nMedium Severity"
	afterFix := func(reply string) *story.Story { return start().Say("That is fixed.").Prompt(reply) }
	tellOnEveryHost(t, []tale{
		{"the same error after a fix", fixRounds("Hm.", pastedError, "又来了\n"+strings.Replace(pastedError, "4f9a1c77", "0b77e3aa", 1)), fires},
		{"the same test after a fix", fixRounds("Hm.", "--- FAIL: TestSync (1s)\n  no key", "--- FAIL: TestSync/ssh (2s)\n  bad host"), fires},
		{"the same output three times", fixRounds("Hm.", layout, "Look:\n"+layout, layout+"\nfigs one ana"), fires},
		{"a command that the agent never runs", fixRounds("Hm.", pastedError, "❯ ./sync --tags\nfatal: the remote cannot be reached"), fires},
		{"still, after a claim", afterFix("It still hangs."), fires},
		{"still, in Spanish", afterFix("Sigue fallando al guardar."), fires},
		{"still, in Chinese", afterFix("还是报错"), fires},
		{"pasted, as asked for if the fix failed", start().Say("Hm.").Prompt(bareError).Edit("sync.go", "x").Say("If it fails, paste the error.").Prompt(bareError), fires},
		{"said before", start().Say("Hm.").Prompt("That's not what I asked for."), fires},
		{"conceding twice", fixRounds("You're right.", "The header is gone?", "And the footer?"), fires},

		{"a new fault each time", fixRounds("Hm.", "error: open config: no such file here", "error: dial tcp: the connection was refused"), nil},
		{"sent again after an interrupt", start().Say("Hm.").Prompt(pastedError).Interrupt().Prompt(pastedError), nil},
		{"rounds of a review", fixRounds("Hm.", review, "2"+strings.ReplaceAll(review[1:], "load", "save")), nil},
		{"a command that the agent has run", start().Bash("./sync").Prompt(pastedError).Say("Hm.").Prompt("$ ./sync\nfatal: the remote cannot be reached"), nil},
		{"still, as a wish", afterFix("I still want a flag for it."), nil},
		{"output that the agent asked for", start().Say("Hm.").Prompt(bareError).Edit("sync.go", "trace").Say("Run it again and paste what you see.").Prompt(bareError), nil},
		{"still, late in a diagnosis", times(start().Say("That is fixed."), 6, func(s *story.Story, i int) { s.Prompt(fmt.Sprint("And part ", i, "?")).Say(fmt.Sprint("See ", i)) }).Prompt("It still hangs."), nil},
		{"taste", fixRounds("Sure.", "Make it shorter.", "A bit warmer.", "Now in blue."), nil},
	})
	f := wantFindings(t, fixRounds("Hm.", pastedError, pastedError), "repeated-correction")[0]
	wantAll(t, f.Recipe, "Run the user's own command, `./sync --all`", "before the next edit")
	const push = "$ git push --force origin main\nerror: failed to push some refs to the remote"
	wantAll(t, wantFindings(t, fixRounds("Hm.", push, push), "repeated-correction")[0].Recipe, "in a safe copy")
}

func TestWhatOnlyClaudeCodeRecordsOfThePerson(t *testing.T) {
	own := func(s *story.Story) *story.Story {
		return s.Say("Hm.").Prompt("<bash-input>./sync</bash-input>").Prompt("<bash-stdout></bash-stdout><bash-stderr>error: load object: not found</bash-stderr>")
	}
	const refusal = "The user doesn't want to proceed with this tool use. To tell you how to proceed, the user said:\nnot that branch"
	tell(t, []tale{
		{"their own command fails twice", own(own(start()).Edit("a.md", "x")), is("repeated-correction")},
		{"two calls turned down, with a reason", start().Bash("./a").Errs(refusal).Bash("./b").Rejected(), is("repeated-correction")},
		{"one call turned down", start().Bash("./a").Errs(refusal).Bash("./b"), nil},
	})
}

func TestRunaways(t *testing.T) {
	round := func(output func(i int) string) *story.Story {
		return thrice(func(s *story.Story, i int) {
			s.Bash("./a").Returns(output(i)).Bash("./b").Returns("b").Bash("./c").Returns("c")
		})
	}
	flip := func(n int, between func(*story.Story)) *story.Story {
		return times(start(), n, func(s *story.Story, i int) {
			between(s.Replace("a.go", []string{"x", "y"}[i%2], []string{"y", "x"}[i%2]))
		})
	}
	nothing := func(*story.Story) {}
	const stuck = "There is nothing more that I can do."
	polls := func(n int, pause time.Duration) *story.Story {
		return times(start().Bash("./bench").Backgrounds(), n, func(s *story.Story, _ int) { s.Poll().Wait(pause) })
	}
	tellOnEveryHost(t, []tale{
		{"a cycle of three calls", round(func(int) string { return "a" }), is("call-cycle")},
		{"the same look after each prompt", thrice(func(s *story.Story, i int) {
			s.Bash("git status").Returns("clean").Say(fmt.Sprint("Part ", i)).Prompt("go on")
		}), nil},
		{"a cycle that gets somewhere", round(func(i int) string { return fmt.Sprint("step ", i) }), nil},

		{"made and undone, twice over", flip(4, nothing), is("edit-churn")},
		{"taken out and put back", flip(3, nothing), is("edit-churn?")},
		{"a revert that was asked for", flip(2, func(s *story.Story) { s.Say("Hm.").Prompt("go on") }), nil},
		{"applied a third time", thrice(func(s *story.Story, i int) {
			s.Replace("a.go", "x := 1", fmt.Sprint("y := ", i)).Say("Hm.").Prompt("go on")
		}), is("edit-churn")},
		{"three additions at one place", thrice(func(s *story.Story, i int) { s.Replace("a.go", "// list", fmt.Sprint("// list\nitem", i)) }), nil},

		{"another tool's Stop hook", thrice(func(s *story.Story, _ int) { s.HookFeedback("File the report.").Say(stuck) }), is("repeated-reply")},
		{"a goal loop", thrice(func(s *story.Story, _ int) { s.Prompt("continue").Bash("date").Say(stuck) }), is("repeated-reply")},
		{"the same words after new work", thrice(func(s *story.Story, i int) { s.Prompt("continue").Edit("a.md", fmt.Sprint(i)).Say("Next one is in.") }), nil},
		{"the same words between calls", thrice(func(s *story.Story, _ int) { s.Say("Looking.").Bash("date") }), nil},

		{"a chant", start().Say("Next I check the " + strings.Repeat("ledger ", 120)), is("reply-chant")},
		{"a chant in Chinese", start().Say(strings.Repeat("好的", 200)), is("reply-chant")},
		{"a rule, and a fixture", start().Say(strings.Repeat("=-", 400) + "\n```\n" + strings.Repeat("null ", 200) + "\n```"), nil},

		{"one denial, across turns", thrice(func(s *story.Story, i int) {
			s.Bash(fmt.Sprint("./plan ", i)).Denied("Name the folder.").Say(fmt.Sprint("No luck ", i)).Prompt("go on")
		}), is("repeated-denial")},
		{"a gate that is met each time", thrice(func(s *story.Story, _ int) { busy(s.Bash("./ship").Denied("Test first."), 2).Bash("./ship") }), nil},

		{"compactions with no progress", thrice(func(s *story.Story, _ int) { s.Read("a.go").Compact("auto") }), is("compaction-thrash")},
		{"compactions with work between", thrice(func(s *story.Story, i int) { s.Edit("a.go", fmt.Sprint(i)).Compact("auto") }), nil},

		{"rapid empty polls", polls(8, 0), is("poll-storm")},
		{"patient polls", polls(8, time.Minute), nil},
	})
}

func TestOneLoopIsOneFindingUnlessAllAreAskedFor(t *testing.T) {
	s := thrice(func(s *story.Story, _ int) { s.Bash("./a").Returns("a").Bash("./b").Returns("b") })
	if got := fold(t, s).DistinctFindings(); len(got) != 1 || got[0].Pattern != "call-cycle" || !slices.Equal(got[0].Also, is("repeated-tool-call")) {
		t.Errorf("calm: %+v", got)
	}
	if got := fold(t, s, func(s *config.Settings) { s.Alerts = config.AlertsAll }).DistinctFindings(); len(got) != 3 {
		t.Errorf("all: %+v", got)
	}
}

func TestTheReportedRunawaysAreFound(t *testing.T) {
	for file, want := range map[string]string{
		"compaction-thrash": "compaction-thrash", "denied-call-repeated": "repeated-denial", "edit-and-revert": "edit-churn",
		"empty-poll-storm": "poll-storm", "one-word-chant": "reply-chant", "stop-hook-loop": "repeated-reply",
	} {
		lines, err := os.ReadFile("testdata/" + file + ".jsonl")
		if err != nil {
			t.Fatal(err)
		}
		if got := foldLines(t, lines).DistinctFindings(); len(got) == 0 || got[0].Pattern != want || !got[0].Strong() {
			t.Errorf("%s: %+v", file, got)
		}
	}
}
