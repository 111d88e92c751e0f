package strs

import (
	"iter"
	"unicode"
	"unicode/utf8"
)

// NameParts yields the words of a name in snake, kebab or camel case, such as parseHTTPHeader.
// Digits stay with the word before them.
func NameParts(name string) iter.Seq[string] {
	return func(yield func(string) bool) {
		start, before := 0, ' '
		for i, r := range name {
			if !InWord(r) {
				if i > start && !yield(name[start:i]) {
					return
				}
				_, size := utf8.DecodeRuneInString(name[i:])
				start = i + size
			} else if i > start && unicode.IsUpper(r) {
				if next, _ := utf8.DecodeRuneInString(name[i+utf8.RuneLen(r):]); !unicode.IsUpper(before) || unicode.IsLower(next) {
					if !yield(name[start:i]) {
						return
					}
					start = i
				}
			}
			before = r
		}
		if start < len(name) {
			yield(name[start:])
		}
	}
}

// InWord reports whether a character is a letter, a digit or an accent, in any script.
func InWord(r rune) bool {
	if r < utf8.RuneSelf {
		return 'a' <= r|' ' && r|' ' <= 'z' || '0' <= r && r <= '9'
	}
	return unicode.IsLetter(r) || unicode.IsNumber(r) || unicode.IsMark(r)
}
