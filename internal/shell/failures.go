package shell

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"sessionhealth/internal/plumbing/strs"
	"sessionhealth/internal/shell/runners"
)

// A tally counts the failures in an output. One failing test leaves several marks: its own, its
// parent's, its file's or package's, a traceback, and that of make. So only the best kind counts.
// Unlike the table of runners, it guesses at the output of any program, so it decides no outcome.
type tally struct {
	// reported is what a summary says, tests counts the marks of single tests, and others the rest.
	reported, tests, others int
	// last names the test of the latest mark.
	last string
}

// add takes in a line, also in lower case, and returns the test that it says failed.
func (t *tally) add(line, lower string) (test string) {
	if t.reported = max(t.reported, reportedFailures(lower)); strings.HasPrefix(line, "FAILED (") { // Python's unittest
		t.reported = max(t.reported, runners.Failures(line))
	}
	test, marked := failureMark(line)
	switch {
	case !marked:
	case strs.HasAnyPrefix(line, "--- FAIL: ", "FAIL: ", "not ok ", "(fail) "), strings.HasPrefix(line, "FAILED ") && test != "":
		if t.last == "" || !strings.HasPrefix(test, t.last+"/") { // a first subtest stands for its parent
			t.tests++
		}
		t.last = test
	default:
		t.others++
	}
	return test
}

func (t *tally) failures() int { return cmp.Or(t.reported, t.tests, t.others) }

// failureMark recognises the line with which a runner or a compiler marks one failure.
func failureMark(line string) (test string, ok bool) {
	for _, mark := range []string{"--- FAIL: ", "FAILED ", "FAIL: ", "FAIL ", "FAIL\t", "not ok ", "(fail) "} {
		if rest, found := strings.CutPrefix(line, mark); found {
			name, _, _ := strings.Cut(strings.TrimSpace(rest), " ")
			name = strings.TrimRight(name, ":")
			if len(name) > 80 || !strings.Contains(strings.ToLower(name), "test") || strings.ContainsFunc(name, notInName) {
				name = ""
			}
			return name, true
		}
	}
	return "", strs.HasAnyPrefix(line, "panic: ", "Traceback (", "error[E", "error: could not compile", "npm ERR!", "make: ***") ||
		strings.Contains(line, ": error TS")
}

func notInName(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_./:-", r)
}

// reportedFailures reads a summary such as "3 failed, 12 passed".
func reportedFailures(line string) int {
	words := strings.Fields(line)
	for i := 1; i < len(words); i++ {
		switch strings.TrimRight(words[i], ",.;:)") {
		case "failed", "failing", "fail", "failure", "failures", "error", "errors":
			n, err := strconv.Atoi(strings.TrimLeft(words[i-1], "("))
			if err == nil && n > 0 && (i < 2 || !namesNumber(words[i-2])) {
				return n
			}
		}
	}
	return 0
}

// namesNumber reports whether the number after word is a name, not a quantity.
func namesNumber(word string) bool {
	return slices.Contains([]string{"line", "col", "column", "row", "attempt", "retry", "pid", "id", "request", "job", "step", "status", "http"}, word)
}
