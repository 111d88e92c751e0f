package wording

import "testing"

func TestHowAPromptTakesTheLastTurn(t *testing.T) {
	for want, texts := range map[string][]string{
		"fails":             {"It doesn't work.", "The page is broken.", "I don't see the button."},
		"fails check":       {"The integration tests are failing."},
		"fails again":       {"It still hangs.", "Same error.", "Still getting a 500.", "Sigue fallando.", "还是报错"},
		"fails again check": {"The build still fails."},
		"objects":           {"No, the other file.", "But why that one?"},
		"objects repeats":   {"I told you to use tabs."},
		"":                  {"I still want a flag for it.", "Do we still need it?", "If it fails, log the error.", "Add a test for when the network is broken.", "Now in blue."},
	} {
		for _, text := range texts {
			r := ReadReaction(TypedLines(text), text)
			if got := flags("fails", r.Fails, "again", r.Again, "check", r.OfCheck, "objects", r.Objects, "repeats", r.Repeats); got != want {
				t.Errorf("%q is read as %q, want %q", text, got, want)
			}
		}
	}
}

func TestWhatAReplyDoes(t *testing.T) {
	for want, texts := range map[string][]string{
		"concedes": {"You're absolutely right, I missed it.", "My mistake.", "你说得对"},
		"asks":     {"Run it again and paste what you see.", "Could you share the output?"},
		"excuses":  {"That failure is pre-existing.", "It fails as expected."},
		"":         {"You're right to ask.", "I will split it into two commits and move the note (you're right there).", "You're right, but tax imports cart.", "If it still fails, paste the error."},
	} {
		for _, text := range texts {
			m := ReadMessage(text)
			if got := flags("concedes", Concedes(m), "asks", AsksForOutput(m), "excuses", Excuses(m)); got != want {
				t.Errorf("%q is read as %q, want %q", text, got, want)
			}
		}
	}
}

func TestRoutinePrompts(t *testing.T) {
	for text, want := range map[string]string{
		"yes, go ahead": "go-ahead", "继续": "go-ahead", "commit and push": "go-ahead chore", "Please address the review comments on the parser.": "chore",
		"Use tabs, not spaces.": "",
	} {
		if got := flags("go-ahead", IsGoAhead(text), "chore", IsChore(text)); got != want {
			t.Errorf("%q is read as %q, want %q", text, got, want)
		}
	}
}

func TestWhichCheckAPromptReports(t *testing.T) {
	for text, want := range map[string]string{
		"The build is broken.": "build", "fix the lint errors": "lint", "Tests are failing": "test", "I get type errors": "typecheck",
		"The e2e tests fail": "", "Fix the lint config": "", "Add tests": "",
	} {
		if got := ReportedCheck(text); got != want {
			t.Errorf("%q reports %q, want %q", text, got, want)
		}
	}
}
