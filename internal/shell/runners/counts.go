package runners

import (
	"strconv"
	"strings"
	"unicode"
)

// counts are the numbers of a closing line. passed is -1 if the line does not say.
type counts struct{ passed, failed, skipped int }

// Failures returns the number of failures in a closing line.
func Failures(line string) int { return readCounts(line).failed }

// readCounts reads the many ways to write a count: "2 failed", "Failures: 2", "errors=2" and "fail 2".
func readCounts(line string) counts {
	passed, failed, skipped, total := -1, 0, 0, -1
	line = strings.ReplaceAll(strings.ToLower(line), "expected failures", "xfailed")
	for part := range strings.FieldsFuncSeq(line, func(r rune) bool { return strings.ContainsRune(",;|/()", r) }) {
		words := strings.FieldsFunc(part, func(r rune) bool { return unicode.IsSpace(r) || r == ':' || r == '=' })
		for i, word := range words {
			n, err := strconv.ParseUint(strings.TrimSuffix(word, "."), 10, 24)
			if err != nil {
				continue
			}
			switch labelAt(words, i) {
			case "passed":
				passed = max(passed, 0) + int(n)
			case "failed":
				failed += int(n)
			case "mended":
				failed -= int(n)
			case "skipped":
				skipped += int(n)
			case "total":
				total = max(total, 0) + int(n)
			}
		}
	}
	if failed = max(failed, 0); passed < 0 && total >= 0 {
		passed = max(total-failed-skipped, 0)
	}
	return counts{passed, failed, skipped}
}

// labelAt says what the number words[i] counts. A word of outcome goes before one such as "tests".
func labelAt(words []string, i int) string {
	at := func(i int) string {
		if i < 0 || i >= len(words) {
			return ""
		}
		return labelOf(strings.TrimRight(words[i], ".!"))
	}
	switch before, after := at(i-1), at(i+1); {
	case after == "total" && at(i+2) != "", at(i+2) == "mended", at(i+2) == "aside":
		return at(i + 2) // "2 tests failed", "2 offenses corrected"
	case after != "" && after != "total":
		return after
	case before != "":
		return before
	default:
		return after
	}
}

func labelOf(word string) string {
	switch word {
	case "pass", "passed", "passing", "succeeded", "success", "successes":
		return "passed"
	case "fail", "failed", "failing", "failure", "failures", "error", "errors", "issue", "issues", "offense", "offenses", "invalid", "timed":
		return "failed"
	case "fixed", "corrected":
		return "mended"
	case "autocorrectable", "remaining":
		return "aside"
	case "skip", "skips", "skipped", "pending", "ignored", "todo", "excluded", "xfailed", "deselected", "incomplete":
		return "skipped"
	case "total", "of", "run", "runs", "test", "tests", "doctest", "doctests", "example", "examples", "spec", "specs":
		return "total"
	}
	return ""
}
