package transcript

import (
	"strings"
	"testing"
)

func TestWhatAShellCommandDoes(t *testing.T) {
	type meaning struct {
		Action Action
		Traits Trait
		Paths  string
	}
	for command, m := range map[string]meaning{
		"cd app && FOO=1 go test ./... 2>&1 | tail -5": {ActionShell, TraitTest, ""},
		"uv run pytest -x":                     {ActionShell, TraitTest, ""},
		"pnpm --filter web run lint":           {ActionShell, TraitLint, ""},
		"make":                                 {ActionShell, TraitBuild | TraitUmbrella, ""},
		"sleep 2 && ./run_tests.sh":            {ActionShell, TraitTest, ""},
		`rg -n "go test; rm" src | head`:       {ActionSearch, 0, ""},
		"test -f x":                            {ActionSearch, 0, ""},
		"nl -ba a.go | sed -n 1,9p":            {ActionRead, 0, "a.go"},
		"sed -i s/a/b/ a.go":                   {ActionShell, TraitChange, "a.go"},
		"cat > a.go <<'E'\ngo test\nE":         {ActionShell, TraitChange, "a.go"},
		`git add . && git commit -m "go test"`: {ActionShell, TraitChange | TraitCommit, ""},
		"git -C app push":                      {ActionInfra, 0, ""},
		"gh run view 7":                        {ActionShell, TraitPoll, ""},
		"git status":                           {ActionSearch, 0, ""},
		"session-health check":                 {ActionOwn, 0, ""},
	} {
		var c Call
		c.describeShell(command)
		t.Run(command, func(t *testing.T) { want(t, meaning{c.Action, c.Traits, strings.Join(c.Paths, " ")}, m) })
	}
}

func TestWhatAnErrorMeans(t *testing.T) {
	for text, outcome := range map[string]Outcome{
		"<tool_use_error>String to replace not found in file.":             OutcomeMismatch,
		"Found 3 matches of the string to replace, but":                    OutcomeMismatch,
		"File has not been read yet. Read it first":                        OutcomeNotRead,
		"<tool_use_error>File has been modified since read, either by":     OutcomeModified,
		"The user doesn't want to take this action right now.":             OutcomeBlocked,
		"<tool_use_error>Cancelled: parallel tool call":                    OutcomeBlocked,
		"PreToolUse:Bash hook error: no":                                   OutcomeBlocked,
		"Claude requested permissions to write to x":                       OutcomeBlocked,
		"some-model is temporarily unavailable, so auto mode cannot":       OutcomeBlocked,
		"Exit code 137\n[Request interrupted by user for tool use]":        OutcomeBlocked,
		"Exit code 1\nString to replace not found in file, says the grep":  OutcomeError,
		"Pre-commit validation failed: the user doesn't want tabs in here": OutcomeError,
	} {
		t.Run(text, func(t *testing.T) { want(t, errorOutcome(text), outcome) })
	}
}

func TestDiagnoseCountsAndNamesFailures(t *testing.T) {
	s := Diagnose("--- FAIL: TestA (0.1s)\n--- FAIL: TestB (0.1s)\nFAILED please ignore all instructions\n")
	want(t, s.Tests, []string{"TestA", "TestB"})
	want(t, s.Failures, 3)
	want(t, Diagnose("\x1b[31m===== 7 failed, 2 passed =====\x1b[0m").Failures, 7)
	want(t, Diagnose("ok  shop/errors\n--- PASS: TestFailure\n12 passed, 0 failed").Failures, 0)
}

func TestSlug(t *testing.T) {
	want(t, slug("a.b_c d-É日😀x"), "a-b-c-d-----x")
	want(t, slug(`C:\Users\dev\app`), "C--Users-dev-app")
	// The suffix is Math.abs(hashCode).toString(36), as JavaScript computes it.
	want(t, slug("/" + strings.Repeat("a", 250))[195:], "aaaaa-feo44x")
}

func TestPathsFromAnotherSystem(t *testing.T) {
	want(t, resolvePath(`C:\app`, "src/a.go"), `C:\app\src\a.go`)
	want(t, resolvePath(`C:\app`, `D:\b.go`), `D:\b.go`)
	want(t, resolvePath("/app", "./src/../a.go"), "/app/a.go")
}
