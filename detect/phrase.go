package detect

import (
	"strconv"
	"strings"
	"unicode"
)

// A phrase is text as its words in lower case, with one blank on both sides of each, so
// that looking for words is looking for a substring. The rules about wording use it where
// they could use regular expressions, which a hook would have to compile on every run.
type phrase string

func wordsOf(text string) phrase {
	var b strings.Builder
	b.Grow(len(text) + 2)
	inWord := false
	for _, r := range text {
		if 'a' <= r && r <= 'z' && inWord { // most of any text
			b.WriteByte(byte(r))
			continue
		}
		if r == '’' {
			r = '\''
		}
		if !unicode.IsLetter(r) && !unicode.IsDigit(r) && (r != '\'' || !inWord) {
			inWord = false
			continue
		}
		if !inWord {
			b.WriteByte(' ')
			inWord = true
		}
		b.WriteRune(unicode.ToLower(r))
	}
	b.WriteByte(' ')
	return phrase(b.String())
}

// has reports whether one of the options occurs as whole words.
func (p phrase) has(options ...string) bool {
	_, found := p.after(options...)
	return found
}

// after returns what follows the first of the options that occurs.
func (p phrase) after(options ...string) (phrase, bool) {
	for _, words := range options {
		for rest := string(p); words != "" && len(rest) > len(words); {
			i := strings.Index(rest[1:], words) + 1
			if i == 0 {
				break
			}
			if end := i + len(words); rest[i-1] == ' ' && rest[end] == ' ' {
				return phrase(rest[end:]), true
			}
			rest = rest[i:]
		}
	}
	return "", false
}

// cut returns what follows the first of the options with which the phrase starts.
func (p phrase) cut(options ...string) (phrase, bool) {
	for _, words := range options {
		if end := 1 + len(words); len(p) > end && string(p[1:end]) == words && p[end] == ' ' {
			return p[end:], true
		}
	}
	return p, false
}

func (p phrase) starts(options ...string) bool {
	_, found := p.cut(options...)
	return found
}

// without drops the options from the start of the phrase, as often as they occur.
func (p phrase) without(options ...string) phrase {
	for found := true; found; {
		p, found = p.cut(options...)
	}
	return p
}

func (p phrase) count() int { return strings.Count(string(p), " ") - 1 }

func containsAny(s string, parts ...string) bool {
	for _, part := range parts {
		if strings.Contains(s, part) {
			return true
		}
	}
	return false
}

// thousands writes a number that is not negative with commas.
func thousands(n int) string {
	digits := strconv.Itoa(n)
	for i := len(digits) - 3; i > 0; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}
