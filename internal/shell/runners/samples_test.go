package runners_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"unicode"

	"github.com/rogpeppe/go-internal/txtar"

	"sessionhealth/internal/shell"
	"sessionhealth/internal/shell/runners"
)

// A sample is what a command printed. Its outcome is "passed", "failed", or "none" if it ran no tests.
type sample struct{ outcome, command, output string }

func samples(t testing.TB) (all []sample) {
	for _, name := range []string{"recorded", "written"} {
		archive, err := txtar.ParseFile(filepath.Join("testdata", name+".txtar"))
		if err != nil {
			t.Fatal(err)
		}
		for _, f := range archive.Files {
			outcome, command, _ := strings.Cut(f.Name, ": ")
			all = append(all, sample{outcome, command, string(f.Data)})
		}
	}
	return all
}

func judged(command string, exit shell.Exit, output string) string {
	runs := shell.ReadPlan(command).Judge(exit, new(shell.ReadOutput(output, 16<<10)))
	switch {
	case len(runs) != 1:
		return "no check"
	case runs[0].NoTests:
		return "none"
	}
	return runs[0].Outcome
}

func TestEachSampleIsJudgedByItsOutputAlone(t *testing.T) {
	// These print no closing line when they pass.
	unproven := map[string]bool{"ninja": true, "mix compile": true}
	for _, s := range samples(t) {
		want := s.outcome
		if want == shell.Passed && unproven[s.command] {
			want = shell.Unknown
		}
		coloured := "\x1b[1m" + strings.ReplaceAll(s.output, "\n", "\x1b[0m\r\n\x1b[1m")
		for _, output := range []string{s.output, strings.TrimSuffix(coloured, "\x1b[1m")} {
			if got := judged(s.command+" 2>&1 | cat", shell.ExitZero, output); got != want {
				t.Errorf("%s, behind a pipe: %s, want %s", s.command, got, want)
			}
		}
		exit := map[string]shell.Exit{shell.Failed: shell.ExitNonZero}[s.outcome]
		if got := judged(s.command, max(exit, shell.ExitZero), s.output); got != s.outcome {
			t.Errorf("%s: %s, want %s", s.command, got, s.outcome)
		}
	}
}

// TestNoCutOfAFailureIsAPass holds for head and tail alike, however many lines they keep.
func TestNoCutOfAFailureIsAPass(t *testing.T) {
	for _, s := range samples(t) {
		lines := strings.SplitAfter(strings.TrimSuffix(s.output, "\n"), "\n")
		for n := 1; n <= len(lines) && s.outcome != shell.Passed; n++ {
			for filter, kept := range map[string][]string{"head": lines[:n], "tail": lines[len(lines)-n:]} {
				command := fmt.Sprintf("%s 2>&1 | %s -%d", s.command, filter, n)
				if judged(command, shell.ExitZero, strings.TrimSpace(strings.Join(kept, ""))) == shell.Passed {
					t.Errorf("%s passed", command)
				}
			}
		}
	}
}

// overruled are runs that fail though their checks passed. The line that says so may be cut off, so
// they are no samples for the test above.
var overruled = []sample{
	{shell.Failed, "./mvnw verify", "[INFO] Tests run: 9, Failures: 0, Errors: 0, Skipped: 0\n[INFO] BUILD FAILURE\n"},
	{shell.Failed, "npx vitest run", " Test Files  1 passed (1)\n      Tests  1 passed (1)\n     Errors  1 error\n"},
	{shell.Failed, "bun test", " 9 pass\n 0 fail\n 1 error\n"},
	{shell.Failed, "npm run build", " ✓ Compiled successfully\n\n> Build error occurred\n"},
	{shell.Failed, "dotnet test", "Passed!  - Failed: 0, Passed: 9, Skipped: 0, Total: 9, Duration: 1 s - A.dll (net8.0)\nTest Run Aborted.\n"},
	{shell.Failed, "pytest", "!!!!!!!! KeyboardInterrupt !!!!!!!!\n===== 9 passed in 60.10s =====\n"},
	{shell.Failed, "pytest --cov", "FAIL Required test coverage of 90% not reached. Total coverage: 80.00%\n===== 9 passed in 2.10s =====\n"},
	{shell.Failed, "npm test", "Jest: \"global\" coverage threshold for lines (90%) not met: 81.2%\nTests:       9 passed, 9 total\n"},
	{shell.Failed, "eslint . --max-warnings 0", "✖ 1 problem (0 errors, 1 warning)\n\nESLint found too many warnings (maximum: 0).\n"},
	{shell.Failed, "tox", "===== 9 passed in 2.10s =====\n  evaluation failed :( (3.7 seconds)\n"},
	{shell.Failed, "turbo test", "web:test:  Tests  9 passed (9)\n ERROR  run failed: command  exited (1)\n"},
	{shell.Passed, "pytest", "===== 9 passed in 2.10s =====\nException ignored in atexit callback\nTraceback (most recent call last):\n"},
	{shell.Passed, "bun test", " 9 pass\n 0 fail\n0 errors\n"},
}

func TestALineAboutTheWholeRunOverrulesItsPasses(t *testing.T) {
	for _, s := range overruled {
		if got := judged(s.command+" 2>&1 | tail -40", shell.ExitZero, s.output); got != s.outcome {
			t.Errorf("%s: %s, want %s", s.command, got, s.outcome)
		}
	}
	if got := judged("pytest | tail; npm run deploy", shell.ExitNonZero, "9 passed in 2.10s\nnpm error code 1\n"); got != shell.Passed {
		t.Errorf("a later step's failure made the tests %s", got)
	}
}

func TestEveryRowOfTheTableHasSamples(t *testing.T) {
	passes, failures := "", ""
	for _, s := range append(samples(t), overruled...) {
		if s.outcome == shell.Passed {
			passes += s.output
		} else {
			failures += s.output
		}
	}
	for _, row := range runners.RowsWithoutSamples(passes, failures) {
		t.Errorf("%v lacks a sample of a pass or of a failure", row)
	}
}

func FuzzOutput(f *testing.F) {
	for _, s := range samples(f) {
		f.Add(s.command, s.output)
	}
	f.Fuzz(func(t *testing.T, command, output string) {
		runners.ReadSource(output)
		o := shell.ReadOutput(output, 1<<10)
		if o.Passes < 0 || o.Failures < 0 || o.Skips < 0 {
			t.Errorf("a count is negative: %+v", o.Report)
		}
		for _, exit := range []shell.Exit{shell.ExitUnknown, shell.ExitZero, shell.ExitNonZero} {
			for _, run := range shell.ReadPlan(command).Judge(exit, &o) {
				if run.NoTests && run.Outcome == shell.Passed || strings.ContainsFunc(run.Name, unicode.IsControl) {
					t.Errorf("judged as %+v", run)
				}
			}
		}
	})
}
