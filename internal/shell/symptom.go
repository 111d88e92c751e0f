package shell

import (
	"slices"
	"strings"
	"unicode"

	"sessionhealth/internal/event"
	"sessionhealth/internal/plumbing/strs"
	"sessionhealth/internal/untrusted"
)

const (
	symptomLines = 8
	symptomTests = 3
	// symptomSpan is how much of each end of an output is examined.
	symptomSpan = 16 << 10
)

// Symptom is what an output says went wrong, in a form that can be compared.
type Symptom struct {
	// Lines digests the lines that state the error, with times, ids and line numbers set
	// aside. It holds the lowest digests, which are a fair sample of a long output.
	Lines []uint16
	// Stated is set if some line says that something went wrong.
	Stated bool
	// Failures is how many tests or checks the output says failed. A command that is piped
	// on exits with 0 whatever this is.
	Failures int
	// Tests names the first failing tests. They are identifiers, never sentences.
	Tests []string
}

var errorWords = []string{
	"error", "fail", "panic", "fatal", "exception", "cannot", "can't", "unable", "not found", "no such", "denied",
	"refused", "undefined", "invalid", "missing", "expected", "assert", "timed out", "could not", "✗", "✕",
}

// Diagnose reads the symptom in a tool's output.
func Diagnose(output string) Symptom {
	if len(output) > 2*symptomSpan {
		output = output[:symptomSpan] + "\n" + output[len(output)-symptomSpan:]
	}
	output = untrusted.StripEscapes(output)
	var s Symptom
	var telling, others []string
	var count tally
	for line := range strings.Lines(output) {
		line = strings.TrimSpace(line[:min(len(line), 300)])
		if line == "" || strs.HasAnyPrefix(line, "Exit code ", "=== ", "--- PASS", "ok ", "PASS", "✓") && !strings.Contains(line, " failed") {
			continue
		}
		lower := strings.ToLower(line)
		if !strs.ContainsAny(lower, errorWords...) && !hasLocation(line) {
			others = append(others, lower)
			continue
		}
		telling = append(telling, lower)
		if test := count.add(line, lower); test != "" && len(s.Tests) < symptomTests && !slices.Contains(s.Tests, test) {
			s.Tests = append(s.Tests, strings.Clone(test))
		}
	}
	s.Failures = count.failures()
	if s.Stated = len(telling) > 0; len(telling) < 3 { // too few to tell one refusal from another
		telling = append(telling, others[:min(len(others), 6)]...)
	}
	for _, line := range telling {
		if words := steadyWords(line); len(words) > 0 {
			s.Lines = append(s.Lines, uint16(event.Hash(words...)>>24))
		}
	}
	s.Lines = sample(s.Lines, symptomLines)
	return s
}

// hasLocation recognises a compiler's "file.go:12:".
func hasLocation(line string) bool {
	file, rest, _ := strings.Cut(line, ":")
	number, _, found := strings.Cut(rest, ":")
	return found && strings.Contains(file, ".") && !strings.Contains(file, " ") && strs.IsNumber(number)
}

// steadyWords returns a line's words. Of its numbers only small ones that stand alone are
// kept: "got 404" is another error than "got 500", but a time, an id or a position is not.
func steadyWords(line string) (words []string) {
	fields := strings.Fields(line)
	words = make([]string, 0, 2*len(fields))
	for i, field := range fields {
		if n := smallNumber(field); n != "" {
			timed := i+1 < len(fields) && slices.Contains([]string{"ms", "s", "sec", "seconds", "|"}, strings.TrimRight(fields[i+1], ",.;)"))
			if i > 0 && !timed && !namesNumber(fields[i-1]) {
				words = append(words, n)
			}
			continue
		}
		// A file is the same file from whatever folder the command was run in.
		field = field[strings.LastIndexFunc(strings.TrimRightFunc(field, isSlash), isSlash)+1:]
		for part := range strings.FieldsFuncSeq(field, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
			if !isVariable(part) {
				words = append(words, part)
			}
		}
	}
	return words
}

func isSlash(r rune) bool { return r == '/' || r == '\\' }

// smallNumber returns the number of up to three digits that a word is, or nothing.
func smallNumber(word string) string {
	if !strs.IsNumber(word[:1]) {
		return ""
	}
	if n := strings.TrimRight(word, ",.;"); strs.IsNumber(n) && len(n) <= 3 {
		return n
	}
	return ""
}

// isVariable reports whether a word is a number, a time or part of an id.
func isVariable(word string) bool {
	digits, hexLetters := 0, 0
	for _, c := range []byte(word) {
		if '0' <= c && c <= '9' {
			digits++
		} else if 'a' <= c && c <= 'f' {
			hexLetters++
		}
	}
	hex := len(word) >= 4 && digits+hexLetters == len(word)
	return digits >= 3 || hex || strs.IsNumber(word[:1])
}
