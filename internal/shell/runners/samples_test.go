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

func TestEveryRowOfTheTableHasSamples(t *testing.T) {
	passes, failures := "", ""
	for _, s := range samples(t) {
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
