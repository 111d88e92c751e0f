package untrusted

import (
	"strings"
	"unicode/utf8"
)

const mask = "***"

// A span is the part of a text that is to be masked. The zero value is none.
type span struct{ start, end int }

func (sp span) found() bool { return sp.end > sp.start }

// A scanner finds the secrets of a text in one pass over its words. It uses no regular
// expression, since a hook cannot afford to compile one. Every rule looks only a bounded
// way ahead before it decides, so that the time is linear for any text.
type scanner struct {
	text string
	// random is set if a word may be masked merely for looking random.
	random bool
	// program is the last one named in the current command that takes a password by a short flag.
	program program
	// plainUntil is the end of the last run of characters that was found not to be random.
	plainUntil int
	// issued is set if the name of the last secret says that a machine made it.
	issued bool
}

// maskSecrets is for a caller that will show so many bytes of the result. If the words among those
// are no secrets, it spares itself the others.
func maskSecrets(text string, shown int, random bool) string {
	s := scanner{text: text, random: random}
	var out strings.Builder
	copied := 0
	for secret := s.next(0, shown); secret.found(); secret = s.next(copied, len(text)) {
		out.WriteString(text[copied:secret.start])
		out.WriteString(mask)
		copied = secret.end
	}
	if copied == 0 {
		return text
	}
	out.WriteString(text[copied:])
	return out.String()
}

// next returns the first secret that is, or is announced by, a word between two positions.
func (s *scanner) next(from, to int) span {
	s.issued = false
	for i := from; i < min(to, len(s.text)); {
		var secret span
		if c := s.text[i]; isWordByte(c) {
			end := skipWhile(s.text, i, isWordByte)
			secret, i = s.secretAt(i, end), end
		} else {
			if c == ':' {
				secret = s.pgpass(i)
			}
			i = s.skip(i)
		}
		if secret.found() && secret.start >= from {
			return secret
		}
	}
	return span{}
}

// skip steps over a character that is part of no word.
func (s *scanner) skip(i int) int {
	switch s.text[i] {
	case '|', ';', '&', '\n':
		s.program = noProgram
	case '\\':
		if next := s.at(i + 1); next == '\n' || next == 'n' && !isLower(s.at(i+2)) || next == 'n' && hasKeyPrefix(s.text[i+2:]) {
			return i + 2
		}
	}
	return i + 1
}

// secretAt returns the secret that a word is, or that it announces.
func (s *scanner) secretAt(start, end int) span {
	// Most words are short and stand alone, and so are no key themselves.
	mayBeKey := end-start >= shortestKey || isDottedKeyByte(s.at(end)) || s.at(end) == '/'
	if mayBeKey {
		if sp := s.knownKey(start, end); sp.found() {
			return sp
		}
	}
	if sp := s.announced(start, end); sp.found() {
		return sp
	}
	if s.random && mayBeKey {
		if sp := s.randomRun(start); sp.found() {
			return sp
		}
	}
	return s.named(start, end)
}

// at returns 0 outside the text.
func (s *scanner) at(i int) byte {
	if i < 0 || i >= len(s.text) {
		return 0
	}
	return s.text[i]
}

// ahead returns at most n bytes from i on.
func (s *scanner) ahead(i, n int) string { return s.text[min(i, len(s.text)):min(i+n, len(s.text))] }

// behind returns the few bytes before i.
func (s *scanner) behind(i int) string { return s.text[max(i-longestWord, 0):i] }

func skipWhile(text string, i int, test func(byte) bool) int {
	for i < len(text) && test(text[i]) {
		i++
	}
	return i
}

func all(text string, test func(byte) bool) bool { return skipWhile(text, 0, test) == len(text) }

func count(text string, test func(byte) bool) (n int) {
	for i := range len(text) {
		if test(text[i]) {
			n++
		}
	}
	return n
}

// The classes of bytes that are looked up for nearly every byte of a text.
const (
	alnum = 1 << iota
	joiner
	keyMark
)

var classes = func() (table [256]uint8) {
	for c := range byte(utf8.RuneSelf) {
		if isLetter(c) || isDigit(c) {
			table[c] = alnum
		}
	}
	table['_'], table['-'] = joiner, joiner
	table['.'], table['+'], table['~'], table['='] = keyMark, keyMark, keyMark, keyMark
	return table
}()

func isLower(c byte) bool    { return 'a' <= c && c <= 'z' }
func isUpper(c byte) bool    { return 'A' <= c && c <= 'Z' }
func isDigit(c byte) bool    { return '0' <= c && c <= '9' }
func isLetter(c byte) bool   { return isLower(c | 0x20) }
func isAlnum(c byte) bool    { return classes[c]&alnum != 0 }
func isHex(c byte) bool      { return isDigit(c) || 'a' <= c|0x20 && c|0x20 <= 'f' }
func isWordByte(c byte) bool { return classes[c]&(alnum|joiner) != 0 }
func isBlank(c byte) bool    { return c == ' ' || c == '\t' }
func isQuote(c byte) bool    { return c == '"' || c == '\'' || c == '`' }

// isKeyByte covers hexadecimal and both alphabets of base64.
func isKeyByte(c byte) bool { return isWordByte(c) || c == '+' || c == '/' }

// isUnquoted reports whether a character continues a value that may stand inside quotes.
func isUnquoted(c byte) bool { return c > ' ' && !isQuote(c) && c != '\\' }
