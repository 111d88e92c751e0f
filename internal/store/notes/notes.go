// Package notes reads and extends the text of a session's notes, which a person may also edit.
// It touches no file, and takes text with plain newlines.
package notes

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"sessionhealth/internal/plumbing/problem"
)

const (
	factsHeading     = "## FACTS"
	narrativeHeading = "## NARRATIVE"
	factsComment     = "<!-- Format 1. Facts are kept word for word, and are never rewritten or dropped. -->"

	// FactLimit is the longest fact, in bytes.
	FactLimit = 2000
)

// New returns empty notes.
func New(session string) string {
	return fmt.Sprintf("# Session notes: %s\n\n%s\n%s\n\n%s\n", session, factsHeading, factsComment, narrativeHeading)
}

// Facts returns the facts. If one cannot be taken as it stands, they come with an error that
// names its line in the file at path.
func Facts(path, text string) ([]string, error) {
	notes := notesIn(text)
	return factsOf(notes), checkNotes(path, notes)
}

func checkNotes(path string, notes []note) error {
	for _, n := range notes {
		switch text := strings.Join(n.parts, " "); {
		case !utf8.ValidString(text):
			return problem.New("%s:%d is not UTF-8, so some of its characters were misread", path, n.line).WithHint("save the file as UTF-8")
		case len(text) > FactLimit && len(strings.Join(strings.Fields(text), " ")) > FactLimit:
			return problem.New("%s:%d has a fact of over %d bytes, whose end was left out", path, n.line, FactLimit).WithHint("split it up")
		}
	}
	return nil
}

// AddFacts adds the facts that the text does not hold yet.
func AddFacts(text string, facts []string) string {
	known := map[string]bool{}
	for _, n := range notesIn(text) {
		// A fact to which a person added a condition must not come back without it.
		known[n.text()], known[cleanFact(n.parts[0])] = true, true
	}
	var added []string
	for _, fact := range facts {
		if key := cleanFact(fact); !known[key] {
			known[key] = true
			added = append(added, fact)
		}
	}
	if added == nil {
		return text
	}
	return addBullet(text, factsHeading, added...)
}

// AddNarrative adds one line to the narrative.
func AddNarrative(text, line string) string { return addBullet(text, narrativeHeading, line) }
