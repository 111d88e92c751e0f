package notes

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"sessionhealth/internal/untrusted"
)

// A section is the range of lines under a heading of the notes.
type section struct{ start, end int }

// sections finds every section with a heading, in any case and at any level.
func sections(lines []string, heading string) (found []section) {
	open := 0 // the level of the section that is being read
	for i, line := range lines {
		title, level := headingIn(line)
		known := title == factsHeading || title == narrativeHeading
		if open > 0 && level > 0 && (known || level <= max(open, 2)) {
			found[len(found)-1].end, open = i, 0
		}
		if title == heading {
			found, open = append(found, section{i + 1, len(lines)}), level
		}
	}
	return found
}

// headingIn returns the level of a heading, or 0 for another line. Of the two headings that
// the notes have, it also returns the usual spelling.
func headingIn(line string) (title string, level int) {
	trimmed := strings.TrimSpace(line)
	text := strings.TrimLeft(trimmed, "#")
	level = len(trimmed) - len(text)
	word := strings.TrimRight(strings.TrimLeft(text, "*_"), "*_:")
	if level > 0 {
		word = strings.TrimLeftFunc(text, func(r rune) bool { return unicode.IsSpace(r) || r == '*' })
		word = word[:min(len(word), len("NARRATIVE"))]
	}
	for _, heading := range []string{factsHeading, narrativeHeading} {
		name := strings.TrimPrefix(heading, "## ")
		if strings.EqualFold(word, name) || level > 0 && strings.HasPrefix(strings.ToUpper(word), name) {
			return heading, max(level, 2)
		}
	}
	// An indented "# remark" or a "#12" belongs to a fact.
	if !strings.HasPrefix(line, "#") || !strings.HasPrefix(text, " ") {
		return "", 0
	}
	return "", level
}

// cutBullet returns a list item without its marker.
func cutBullet(line string) (item string, found bool) {
	trimmed := strings.TrimSpace(line)
	marker, size := utf8.DecodeRuneInString(trimmed)
	item = trimmed[size:]
	if afterNumber := strings.TrimLeft(trimmed, "0123456789"); afterNumber != trimmed {
		const longestNumber = 5
		if strings.IndexAny(afterNumber, ".)") != 0 || len(trimmed)-len(afterNumber) > longestNumber {
			return "", false
		}
		item = afterNumber[1:]
	} else if !strings.ContainsRune("-*+•–—", marker) {
		return "", false
	}
	next, _ := utf8.DecodeRuneInString(item)
	blankLeftOut := strings.HasPrefix(line, "-") && unicode.IsLetter(next)
	return item, item == "" || unicode.IsSpace(next) || blankLeftOut
}

// A note is one fact as it stands in the file.
type note struct {
	// line counts from 1.
	line int
	// parts are the fact's first line and its continuation lines.
	parts []string
}

func (n note) text() string { return cleanFact(strings.Join(n.parts, " ")) }

func cleanFact(text string) string { return untrusted.Identifier(text, FactLimit) }

// notesIn reads the FACTS sections as Markdown does: a fact goes on over the lines that follow
// it directly, and over indented ones after a gap. A paragraph with no bullet is a fact too,
// since whoever typed it there meant it to be kept.
func notesIn(text string) (notes []note) {
	lines := strings.Split(text, "\n")
	for _, s := range sections(lines, factsHeading) {
		var inFact, gap, inComment bool
		for i := s.start; i < s.end; i++ {
			line := untrusted.StripEscapes(lines[i]) // pasted from a terminal
			trimmed := strings.TrimSpace(line)
			item, isBullet := cutBullet(line)
			_, level := headingIn(line)
			switch {
			case level > 0 || isRule(trimmed):
				inFact = false
			case isBullet:
				notes = append(notes, note{i + 1, []string{strings.TrimSpace(item)}})
				inFact, inComment = true, false
			case inComment || strings.HasPrefix(trimmed, "<!--") || trimmed == "-->":
				inComment = !strings.Contains(trimmed, "-->")
			case trimmed == "":
			case inFact && (!gap || !strings.HasPrefix(line, trimmed)):
				last := &notes[len(notes)-1]
				last.parts = append(last.parts, trimmed)
			default:
				notes = append(notes, note{i + 1, []string{trimmed}})
				inFact = true
			}
			gap = trimmed == ""
		}
	}
	return notes
}

func isRule(line string) bool {
	return len(line) >= 3 && strings.Trim(line, "-=*_") == "" || line == "* * *"
}

func factsOf(notes []note) (facts []string) {
	for _, n := range notes {
		if fact := n.text(); fact != "" {
			facts = append(facts, fact)
		}
	}
	return facts
}

// addBullet adds entries at the end of a section, and the section if a person removed it.
func addBullet(text, heading string, entries ...string) string {
	bullets := "- " + strings.Join(entries, "\n- ")
	lines := strings.Split(text, "\n")
	found := sections(lines, heading)
	if found == nil {
		return strings.TrimRight(text, "\n") + "\n\n" + heading + "\n" + bullets + "\n"
	}
	last := found[len(found)-1]
	for last.end > last.start && strings.TrimSpace(lines[last.end-1]) == "" {
		last.end--
	}
	return strings.Join(slices.Insert(lines, last.end, bullets), "\n")
}
