package sessionstate

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"sessionhealth/internal/untrusted"
	"sessionhealth/internal/wording"
)

const (
	// tailSize is how much of a message's end is looked at.
	tailSize      = 1500
	questionLimit = 160
	questionMarks = "?？؟"
)

// closingQuestion returns the line that asks something at the end of a message, or nothing. It goes
// by the question mark and the layout, so that it holds in any language. The end is the last
// paragraph or, if that is a list of choices, the list with the line that leads into it.
func closingQuestion(text string) string {
	start := max(len(text)-tailSize, 0)
	if !strings.ContainsAny(text[start:], questionMarks) {
		return ""
	}
	lines := strings.Split(strings.TrimRightFunc(text[start:], unicode.IsSpace), "\n")
	inList := false
	for i := len(lines) - 1; i >= 0; i-- {
		line := strings.TrimSpace(lines[i])
		_, item := wording.CutListMarker(strings.TrimLeft(line, "*_"))
		item = item || strings.HasPrefix(line, "* ") || strings.HasPrefix(lines[i], "  ")
		switch {
		case line == "" && inList:
			continue
		case line == "", strings.HasPrefix(line, "```"), line[0] == '>', line[0] == '|', line[0] == '#':
			return ""
		// In a list, a question with words after it is one that the item answers.
		case item && endsInQuestion(line) && !inList, !item && holdsQuestion(line):
			// A cut line may have lost the name that marks its secret.
			if i == 0 && start > 0 {
				line = text[strings.LastIndexByte(text[:start], '\n')+1 : start+len(lines[0])]
			}
			return fromLastQuestion(untrusted.Text(wording.Plain(line)))
		case inList && !item:
			return ""
		}
		inList = item
	}
	return ""
}

func endsInQuestion(line string) bool {
	last, _ := utf8.DecodeLastRuneInString(strings.TrimRight(line, "*_) "))
	return strings.ContainsRune(questionMarks, last)
}

// holdsQuestion looks for a question mark that ends a sentence, outside code and quotations.
func holdsQuestion(line string) bool {
	for word := range strings.FieldsSeq(wording.Unquoted(line)) {
		if endsInQuestion(word) || strings.Contains(word, "？") {
			return true
		}
	}
	return false
}

// fromLastQuestion drops the sentences that come before a line's last question.
func fromLastQuestion(line string) string {
	sentences := wording.Sentences(strings.TrimSpace(line))
	from := len(sentences) - 1
	for from > 0 && !holdsQuestion(sentences[from]) {
		from--
	}
	return untrusted.Line(strings.Join(sentences[max(from, 0):], " "), questionLimit)
}
