package sessionstate

import (
	"slices"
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
	if !strings.ContainsAny(text[start:], questionMarks) && !wording.AsksToChoose(text[start:]) {
		return ""
	}
	lines := strings.Split(strings.TrimRightFunc(text[start:], unicode.IsSpace), "\n")
	at := askingLine(lines)
	if at < 0 {
		at = askingInWords(lines)
	}
	if at < 0 {
		return ""
	}
	line := lines[at]
	if at == 0 { // a cut line may have lost the name that marks its secret
		line = text[strings.LastIndexByte(text[:start], '\n')+1 : start+len(line)]
	}
	return fromLastQuestion(untrusted.Text(wording.Plain(strings.TrimSpace(line))))
}

// askingLine returns the index of that line, or -1. The line that leads into a list wins over its last item.
func askingLine(lines []string) int {
	found, inList := -1, false
	for i, raw := range slices.Backward(lines) {
		line := strings.TrimSpace(raw)
		_, item := wording.CutListMarker(strings.TrimLeft(line, "*_"))
		item = item || strings.HasPrefix(line, "* ") || strings.HasPrefix(raw, "  ")
		switch {
		case line == "" && inList:
			continue
		case line == "", strings.HasPrefix(line, "```"), line[0] == '>', line[0] == '|', line[0] == '#':
			return found
		case !item && holdsQuestion(line):
			return i
		case !item && inList:
			return found
		// In a list, a question with words after it is one that the item answers.
		case item && !inList && endsInQuestion(line):
			found = i
		}
		inList = item
	}
	return found
}

// askingInWords finds what the layout does not show, in English: a last line that asks with no
// question mark, or an offer that one more line follows.
func askingInWords(lines []string) int {
	const followedBy = 2 // a blank line and a remark
	for i := len(lines) - 1; i >= max(len(lines)-1-followedBy, 0); i-- {
		if i == len(lines)-1 && wording.AsksToChoose(lines[i]) || slices.ContainsFunc(wording.Sentences(lines[i]), wording.OffersNextStep) {
			return i
		}
	}
	return -1
}

func endsInQuestion(line string) bool {
	last, _ := utf8.DecodeLastRuneInString(strings.TrimRight(line, "*_) "))
	return strings.ContainsRune(questionMarks, last)
}

// holdsQuestion looks for a question mark that ends a sentence, outside code and quotations.
func holdsQuestion(line string) bool {
	if strings.HasPrefix(strings.TrimLeft(line, "*"), "Why ") { // the agent answers that one itself
		if _, answer, _ := strings.Cut(line, "?"); strings.Trim(answer, "* ") != "" {
			line = answer
		}
	}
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
	for from > 0 && !holdsQuestion(sentences[from]) && !wording.AsksToChoose(sentences[from]) {
		from--
	}
	return untrusted.Line(strings.Join(sentences[max(from, 0):], " "), questionLimit)
}
