package runners

import (
	"strings"
	"unicode/utf8"
)

// match reports whether a line has a form, and returns what its % stands for. Each * or % takes as
// little as it can, which bounds the work on any line.
func match(form, line string) (name string, ok bool) {
	for wildcard := byte(0); ; {
		piece, rest, next := form, "", byte(0)
		if i := strings.IndexAny(form, "*%"); i >= 0 {
			piece, rest, next = form[:i], form[i+1:], form[i]
		}
		start, end := 0, fits(piece, line)
		for end < 0 || next == 0 && start+end < len(line) {
			if start++; wildcard == 0 || start > len(line) {
				return "", false
			}
			if piece == "" {
				start = len(line)
			} else if piece[0] != '#' && piece[0] != '?' {
				skip := strings.IndexByte(line[start:], piece[0])
				if start += skip; skip < 0 {
					return "", false
				}
			}
			end = fits(piece, line[start:])
		}
		if wildcard == '%' {
			name = line[:start]
		}
		if next == 0 {
			return name, true
		}
		form, line, wildcard = rest, line[start+end:], next
	}
}

// fits returns how much of the start of a text a form with no * or % matches, or -1.
func fits(form, text string) (n int) {
	for i := range len(form) {
		switch {
		case n == len(text):
			return -1
		case form[i] == '?':
			_, size := utf8.DecodeRuneInString(text[n:])
			n += size
		case form[i] == '#' && isDigit(text[n]):
			for n < len(text) && isDigit(text[n]) {
				n++
			}
		case form[i] == text[n] && form[i] != '#':
			n++
		default:
			return -1
		}
	}
	return n
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// mayStart compares the first bytes of a form and of a line.
func mayStart(form, line byte) bool {
	return form == line || form == '#' && isDigit(line) || form == '*' || form == '%' || form == '?'
}

// longestFixed returns the longest piece of a form that stands for itself.
func longestFixed(form string) (longest string) {
	for piece := range strings.FieldsFuncSeq(form, func(r rune) bool { return strings.ContainsRune("#?*%", r) }) {
		if len(piece) > len(longest) {
			longest = piece
		}
	}
	return longest
}

// matchAny is match for the first of the forms that a line has. The line is not empty.
func matchAny(forms []string, line string) (name string, ok bool) {
	for _, form := range forms {
		if mayStart(form[0], line[0]) {
			if name, ok = match(form, line); ok {
				return name, true
			}
		}
	}
	return "", false
}

// withoutLabel drops what a task runner, a container or a pager puts in front of a tool's line, such
// as "[lint] ", "web-1 | " or "web:test: ".
func withoutLabel(line string) (rest string, found bool) {
	first, rest, _ := strings.Cut(line, " ")
	second, afterSecond, _ := strings.Cut(rest, " ")
	switch {
	case rest == "" || first == "":
		return "", false
	case second == "|", second == "test:", second == "lint:", second == "build:":
		return afterSecond, afterSecond != ""
	}
	return rest, first[0] == '[' && strings.HasSuffix(first, "]") || strings.Count(first, ":") > 1 && strings.HasSuffix(first, ":")
}
