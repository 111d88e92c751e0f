package wording

import (
	"strings"
	"unicode"

	"sessionhealth/internal/event"
)

// ProseLimit bounds how much of one message is examined.
const ProseLimit = 16 << 10

// ProseLines returns the lines in which a message speaks for itself: those outside code
// blocks, quotations, tables and marked pastes.
func ProseLines(text string) []string {
	lines, _ := splitProse(text)
	return lines
}

func splitProse(text string) (lines, rows []string) {
	fenced, pasted := false, false
	for line := range strings.Lines(text[:min(len(text), ProseLimit)]) {
		trimmed := strings.TrimSpace(line)
		switch {
		case pasted || trimmed == event.PasteStart:
			pasted = trimmed != event.PasteEnd
		case strings.Count(line, "```")%2 == 1 || strings.HasPrefix(trimmed, "~~~"):
			fenced = !fenced
		case fenced, trimmed == "", trimmed[0] == '>':
		case trimmed[0] == '|':
			rows = append(rows, trimmed)
		default:
			lines = append(lines, strings.TrimRightFunc(line, func(r rune) bool { return r == ' ' || r == '\t' || r == '\r' || r == '\n' }))
		}
	}
	return lines, rows
}

// Sentences splits a line, less its list marker, and keeps each sentence as it was written.
func Sentences(line string) (list []string) {
	line, _ = CutListMarker(line)
	start, inCode := 0, false
	for i := range len(line) {
		c := line[i]
		if c != '.' && c != '!' && c != '?' && c != '`' {
			continue
		}
		if inCode = inCode != (c == '`'); inCode || c == '`' || i+1 == len(line) || line[i+1] != ' ' {
			continue
		}
		if word := line[strings.LastIndexAny(line[:i], " (")+1 : i]; len(word) != 1 && word != "e.g" && word != "i.e" && word != "vs" && word != "etc" {
			list = append(list, strings.TrimSpace(line[start:i+1]))
			start = i + 1
		}
	}
	if rest := strings.TrimSpace(line[start:]); rest != "" {
		list = append(list, rest)
	}
	return list
}

// clauses splits a sentence wherever a new statement or order may start.
func clauses(sentence string) (list []Phrase) {
	for _, joint := range []string{" and ", " but ", " so ", " - ", ".."} {
		sentence = strings.ReplaceAll(sentence, joint, ",")
	}
	for clause := range strings.FieldsFuncSeq(sentence, func(r rune) bool { return r == ',' || r == ';' || r == ':' || r == '(' || r == '—' }) {
		list = append(list, WordsOf(clause))
	}
	return list
}

// CutListMarker removes a leading bullet or number, and reports whether there was one.
func CutListMarker(line string) (string, bool) {
	line = strings.TrimSpace(line)
	marker, rest, _ := strings.Cut(line, " ")
	if marker == "-" || marker == "*" || marker == "•" || isOrdinal(marker) {
		return strings.TrimSpace(rest), true
	}
	return line, false
}

func isOrdinal(marker string) bool {
	suffix := strings.TrimLeftFunc(marker, unicode.IsDigit)
	return suffix != marker && (suffix == "." || suffix == ")")
}

// Unquoted returns a sentence without what it puts in quotation marks or backticks.
func Unquoted(sentence string) string {
	var b strings.Builder
	for {
		start, closing := firstQuote(sentence)
		if start < 0 {
			if b.Len() == 0 {
				return sentence
			}
			b.WriteString(sentence)
			return b.String()
		}
		b.Grow(len(sentence))
		b.WriteString(sentence[:start])
		b.WriteByte('x')
		_, sentence, _ = strings.Cut(sentence[start+len(closing):], closing)
	}
}

// firstQuote returns the place of the first opening mark, or -1, and the mark that closes it.
func firstQuote(text string) (start int, closing string) {
	// The text is searched a piece at a time, or a missing mark would be sought again after each quotation.
	const piece = 256
	for from := 0; from < len(text); from += piece {
		part := text[from:min(from+piece+len("“")-1, len(text))]
		for _, marks := range [...][2]string{{`"`, `"`}, {"`", "`"}, {"“", "”"}} {
			if i := strings.Index(part, marks[0]); i >= 0 {
				start, closing, part = from+i, marks[1], part[:i]
			}
		}
		if closing != "" {
			return start, closing
		}
	}
	return -1, ""
}

// Plain removes Markdown's emphasis and heading marks.
func Plain(text string) string {
	return strings.TrimSpace(strings.ReplaceAll(strings.TrimLeft(text, "# "), "**", ""))
}

// Message is something that the agent said, read once for all the rules.
type Message struct {
	// Lines are its ProseLines, and Words their words, less what they quote.
	Lines []string
	Words Phrase
	// rows are those of its tables.
	rows []string
}

// ReadMessage reads a text of the agent's.
func ReadMessage(text string) Message {
	lines, rows := splitProse(text)
	return Message{lines, WordsOf(Unquoted(strings.Join(lines, " "))), rows}
}
