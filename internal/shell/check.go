package shell

import (
	"slices"
	"strings"

	"sessionhealth/internal/event"
	"sessionhealth/internal/plumbing/strs"
	"sessionhealth/internal/untrusted"
)

const (
	// checkSpan is how much of the end of an output holds a runner's summary.
	checkSpan = 2000
	// filterFlags pick tests by their names.
	filterFlags wordSet = " -run -k -t -m -g --grep --testNamePattern --test-name-pattern --tests --only -Dtest --lf "
	cutPrograms wordSet = " head tail grep egrep rg sed awk wc cut jq Select-String Select-Object "
)

// describeCheck says how the step main, which is one of all, runs its check.
func describeCheck(main step, all []step) *event.Check {
	name := main.program
	if verb := main.verb; verb != "" && (runners.has(name) || scriptRunners.has(name)) {
		if slices.Contains(main.args, "run") && verb != "run" {
			name += " run"
		}
		name += " " + verb
	}
	c := &event.Check{Name: untrusted.Line(name, 60), Filtered: main.traits()&event.TraitTest != 0 && main.picksTests()}
	first := slices.IndexFunc(all, func(s step) bool { return s.traits()&event.TraitCheck != 0 })
	for _, s := range all[first+1:] {
		c.Masked = c.Masked || !s.chained
		c.Cut = c.Cut || s.piped && cutPrograms.has(s.program)
	}
	return c
}

func (s step) picksTests() bool {
	verb := s.verb
	return slices.ContainsFunc(s.args, func(arg string) bool {
		flag, _, _ := strings.Cut(arg, "=")
		isScript := arg == verb && scriptRunners.has(s.program)
		return filterFlags.has(flag) || !isScript && strs.ContainsAny(arg, "::", ".test.", ".spec.", "_test.py", "_test.go", "_spec.rb", "test_") && strs.ContainsAny(arg, ".", ":")
	})
}

// CheckFailed reports whether the output of a check says that it failed, for when its exit status
// is not known. s is the output's symptom.
func CheckFailed(output string, s Symptom, kinds event.Trait) bool {
	failed := s.Failures > 0
	for line := range strings.Lines(untrusted.StripEscapes(output[max(len(output)-checkSpan, 0):])) {
		line = strings.TrimSpace(line)
		lower := strings.ToLower(line)
		switch {
		case line == "FAIL", strs.ContainsAny(lower, "task failed", "elifecycle", "exited with code 1", "build failed", "[setup failed]"),
			kinds&event.TraitTest == 0 && hasLocation(line) && !strings.Contains(lower, "warning"):
			return true
		case passesAll(lower):
			// What a passing test logs on its way can look like a failure.
			failed = failed && (len(s.Tests) > 0 || strs.ContainsAny(output, " failed", " failing"))
		}
	}
	return failed
}

// passesAll recognises a runner's closing count in which nothing failed.
func passesAll(line string) bool {
	return strs.ContainsAny(line, " passed", " passing") && reportedFailures(line) == 0 || line == "pass" || line == "ok"
}

// SaysPassed reports whether an output could be that of tests which passed.
func SaysPassed(output string) bool {
	return strs.ContainsAny(strings.ToLower(output[max(len(output)-checkSpan, 0):]), "pass", "ok\n", "ok ", "success")
}
