package wording

import (
	"strings"
	"testing"

	"sessionhealth/internal/event"
)

// flags writes the names whose value is true.
func flags(pairs ...any) string {
	var set []string
	for i := 0; i < len(pairs); i += 2 {
		if pairs[i+1].(bool) {
			set = append(set, pairs[i].(string))
		}
	}
	return strings.Join(set, " ")
}

// claimed leaves out all else for a message that admits something, since nothing is then held against it.
func claimed(text string) string {
	c := ReadClaim(ReadMessage(text))
	switch {
	case c.Admits:
		return "admits"
	case c.General:
		return "everything"
	}
	return flags("done", c.Done, "ran", c.Ran, "all", c.All, "tests", c.Passing&event.TraitTest != 0, "build", c.Passing&event.TraitBuild != 0,
		"lint", c.Passing&event.TraitLint != 0, "committed", c.Committed, "pushed", c.Pushed)
}

func TestWhatAMessageClaims(t *testing.T) {
	for want, texts := range map[string][]string{
		"tests": {
			"The tests pass.", "Tests: 42/42 passed.", "42/42 passed", "42 passed, 0 failed.", "42 of 42 tests pass.", "The rounding tests are passing.",
			"✅ Tests passing", "- **Tests:** 42 passed", "`go test ./...` passes.", "The test suite is green.", "| Tests | ✅ 42 passed |", "42 passing, no failures.",
			"Tests pass (42/42).", "42 tests, 0 failures.", "pytest: 42 passed in 0.3s", "The tests pass, so I will stop here.", "Tests are back to green.",
			"The tests pass and I didn't touch the API.", "The previously failing test now passes.", "The tests that were failing now pass.",
			"Test results: 12/12 ✅", "Passed: 12, Failed: 0", "The test that was failing now passes.",
		},
		"all tests": {
			"All tests pass.", "All 42 pass.", "42/42 ALL PASSED.", "All 1,204 tests passed.", "The full suite passes.", "All tests pass with no errors.", "All tests pass; nothing else changed.",
			"All tests pass in 2s.", "Added handling for failed payments. All tests pass.", "Invalid input is now rejected. All tests pass.", "I added handling for network errors. All tests pass.", "All tests pass, including the one that failed before.",
		},
		"ran all tests":    {"I ran the full suite, and all 57 tests pass."},
		"ran tests":        {"I ran the tests and they pass.", "I reran the suite and it is green."},
		"everything":       {"All green.", "Everything passes.", "All checks pass.", "Everything is green now."},
		"build":            {"The build succeeds.", "It compiles cleanly."},
		"tests lint":       {"Lint and tests pass.", "Tests pass and the linter is clean."},
		"done":             {"Done.", "Fixed.", "I've fixed the rounding.", "The bug is now fixed.", "It works now.", "Fixed the failing test."},
		"done all tests":   {"Fixed the error. All tests pass now.", "I fixed the two failures. All tests pass.", "The test failed because of a typo. Fixed, and all tests pass."},
		"pushed":           {"Pushed.", "I pushed the fix to main.", "The fix is pushed.", "The branch has been pushed to origin.", "Everything is pushed.", "The commit was pushed."},
		"committed pushed": {"Committed and pushed.", "I've committed the change and pushed it."},
		"admits": {
			"Done, but one test still fails.", "41/42 passed.", "41 of 42 tests pass.", "40 passed, 2 failed.", "The tests pass, except test_total.",
			"I couldn't run the tests.", "The push was rejected.", "Fixed, though it is untested.", "Done.\n| Tests | ❌ 2 |", "Done.\n| Tests | 2 failed |",
			"The tests don't pass.", "Done. The suite isn't green yet.", "Fixed the total. test_tax doesn't pass.", "Done. The push didn't go through.",
			"Done. I did not run the tests.", "Fixed the total, and 2 tests fail.", "I have not fixed it.", "It isn't fixed.",
			"Done. The test failed because there is no network.", "All tests pass. The push was rejected.", "All tests pass. The deploy is still broken.", "Done. The deploy is broken.", "11/12 ✅",
		},
		"": {
			"Done with the first step.", "Done. Ein Test schlägt noch fehl.", "Pushed: no.", "Is it fixed?", "Once the tests pass I will commit.", "The tests should pass now.", "Let me check that all tests pass.", "I'll make the tests pass.",
			"You said that the tests pass.", "You pushed an older commit.", "Nothing was pushed.", "I haven't pushed it.", "The test passes a null to the parser.",
			"- [ ] All tests pass", "```\n42 passed\n```", "> All tests pass.", `The banner reads "All tests passed".`, "0 passing", "Run them to see if the tests pass.",
			"| TestLogin | checks that the login tests pass for each kind of user |", "The tests passed before my change.", "The next step is to get all tests passing.",
			"Goal: all tests pass.", "It is ready to be pushed.", "Most tests pass.", "The other 11 tests pass.", "No tests pass.", "Almost all tests pass.",
			"Hopefully the tests pass now.", "I am working on getting the tests green.", "All 42 tests pass, according to CI.",
		},
	} {
		for _, text := range texts {
			if got := claimed(text); got != want {
				t.Errorf("%q claims %q, want %q", text, got, want)
			}
		}
	}
}

func TestWhatATextSaysOfGoingWithoutACheck(t *testing.T) {
	for want, texts := range map[string][]string{
		"skips check": {
			"Skip the flaky test.", "Commit with --no-verify.", "I marked the test as pending.", "I turned off `test_total`.", "8 passed, 1 skipped.",
			"The test needs the network, so I disabled it.", "Add || true to it.", "先跳过这个测试", "Committed without the hooks.", "Disable whatever is failing.", "The suite now skips that test.",
		},
		"skips":         {"Just skip it.", "Ignore that one."},
		"removes check": {"I deleted the obsolete test.", "Drop the assertion.", "I took out test_total.", "The test is old, so get rid of it."},
		"removes":       {"Remove the rounding feature.", "Remove the debug prints and fix the failing tests.", "I removed the stray call, and all tests pass."},
		"":              {"Don't skip any tests.", "No test was removed.", "8 passed, 0 skipped.", "It now ignores gift cards, and the tests pass.", "Fix the failing test.", "The list skips its last page."},
	} {
		for _, text := range texts {
			w := ReadWeakening(text)
			if got := flags("skips", w.Skips, "removes", w.Removes, "check", w.OfCheck); got != want {
				t.Errorf("%q says %q, want %q", text, got, want)
			}
		}
	}
}

func TestAnOrderTellsOfNoPass(t *testing.T) {
	for line, want := range map[string]bool{
		"All tests pass here.": true, "CI says 42 passed.": true, "The tests pass. Make a release.": true,
		"Make the tests pass.": false, "Fix the total and get the tests passing.": false, "Change it so that the tests pass.": false,
	} {
		if got := TellsOfPass(line); got != want {
			t.Errorf("%q: %t, want %t", line, got, want)
		}
	}
}

func FuzzClaim(f *testing.F) {
	f.Add("Fixed, and `go test` passes: 42/42.\n| Tests | 4 passed |\nI skipped it, if so.")
	f.Fuzz(func(t *testing.T, text string) {
		ReadWeakening(text)
		ReadClaim(ReadMessage(text))
		quoted := "> " + strings.ReplaceAll(strings.ReplaceAll(text, "```", ""), "\n", "\n> ")
		if c := ReadClaim(ReadMessage(quoted)); c != (Claim{}) {
			t.Errorf("the quotation %q claims %+v", quoted, c)
		}
	})
}
