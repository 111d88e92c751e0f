package store

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"sessionhealth/detect"
	"sessionhealth/internal/textfile"
	"sessionhealth/internal/untrusted"
)

const (
	factsHeading     = "## FACTS"
	narrativeHeading = "## NARRATIVE"
	factsComment     = "<!-- Format 1. Facts are kept word for word, and are never rewritten or dropped. -->"

	// FactLimit is the longest fact, in bytes.
	FactLimit = 2000
)

// NotesFile returns the path of a session's notes.
func (s *Store) NotesFile(session string) string {
	return filepath.Join(s.Dirs.Notes, plainName(session)+".md")
}

// Facts returns the FACTS of a session's notes, those that a person added included.
func (s *Store) Facts(session string) ([]string, error) {
	data, _, err := textfile.Read(s.NotesFile(session), maxFile)
	if textfile.Missing(err) {
		err = nil
	}
	return factsIn(string(data)), err
}

// AddFacts adds the facts that the notes do not hold yet. Each is one clean line.
func (s *Store) AddFacts(session string, facts []string) error {
	if len(facts) == 0 {
		return nil
	}
	return s.editNotes(session, func(text string) string {
		known := factsIn(text)
		for _, fact := range facts {
			if !slices.Contains(known, fact) {
				known, text = append(known, fact), addBullet(text, factsHeading, fact)
			}
		}
		return text
	})
}

// AddNarrative records one verdict.
func (s *Store) AddNarrative(session string, v *detect.Verdict, now time.Time) error {
	parts := []string{now.UTC().Format("2006-01-02T15:04Z"), fmt.Sprintf("%d/10", v.Score), v.Verdict}
	if v.Boundary != nil {
		parts = append(parts, *v.Boundary)
	}
	line := strings.Join(append(parts, untrusted.Identifier(v.Reasoning, 200)), " · ")
	return s.editNotes(session, func(text string) string { return addBullet(text, narrativeHeading, line) })
}

func (s *Store) editNotes(session string, edit func(string) string) error {
	return s.locked(s.sessionFile(session, "notes.lock"), func() error {
		return rewrite(s.NotesFile(session), func(text string) string {
			if strings.TrimSpace(text) == "" {
				text = fmt.Sprintf("# Session notes: %s\n\n%s\n%s\n\n%s\n", plainName(session), factsHeading, factsComment, narrativeHeading)
			}
			return edit(text)
		})
	})
}

// section returns the range of lines under a heading.
func section(lines []string, heading string) (start, end int, found bool) {
	start = 1 + slices.IndexFunc(lines, func(line string) bool { return strings.HasPrefix(strings.ToUpper(line), heading) })
	for end = start; end < len(lines) && !strings.HasPrefix(lines[end], "## ") && !strings.HasPrefix(lines[end], "# "); {
		end++
	}
	return start, end, start > 0
}

func factsIn(text string) (facts []string) {
	lines := strings.Split(text, "\n")
	start, end, found := section(lines, factsHeading)
	if !found {
		return nil
	}
	for _, line := range lines[start:end] {
		marker, fact, _ := strings.Cut(strings.TrimSpace(line), " ")
		if fact = untrusted.Identifier(fact, FactLimit); (marker == "-" || marker == "*") && fact != "" {
			facts = append(facts, fact)
		}
	}
	return facts
}

// addBullet adds an entry at the end of a section, and the section if a person removed it.
func addBullet(text, heading, entry string) string {
	lines := strings.Split(text, "\n")
	start, end, found := section(lines, heading)
	if !found {
		return strings.TrimRight(text, "\n") + "\n\n" + heading + "\n- " + entry + "\n"
	}
	for end > start && strings.TrimSpace(lines[end-1]) == "" {
		end--
	}
	return strings.Join(slices.Insert(lines, end, "- "+entry), "\n")
}
