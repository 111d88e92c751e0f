package wording

import (
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
	"unsafe"

	"sessionhealth/internal/plumbing/strs"
)

// Phrase is text as its words in lower case, with one blank on both sides of each, so
// that looking for words is looking for a substring. The rules about wording use it where
// they could use regular expressions, which a hook would have to compile on every run.
type Phrase string

// inPhrase gives what each ASCII character becomes in a Phrase.
const inPhrase = "                                                0123456789      " +
	" abcdefghijklmnopqrstuvwxyz      abcdefghijklmnopqrstuvwxyz     "

// WordsOf returns a text as a Phrase.
func WordsOf(text string) Phrase {
	b := append(make([]byte, 0, len(text)+2), ' ')
	for {
		if b, text = appendASCII(b, text); text == "" {
			break
		}
		r, size := utf8.DecodeRuneInString(text)
		switch inWord := b[len(b)-1] != ' '; {
		case unicode.IsLetter(r), unicode.IsDigit(r):
			b = utf8.AppendRune(b, unicode.ToLower(r))
		case inWord && (r == '\'' || r == '’'):
			b = append(b, '\'')
		case inWord:
			b = append(b, ' ')
		}
		text = text[size:]
	}
	if b[len(b)-1] != ' ' {
		b = append(b, ' ')
	}
	return Phrase(unsafe.String(&b[0], len(b))) // saves a copy, as nothing else has b
}

// appendASCII adds text to a phrase, up to the first character that needs more thought. It has no
// branch at the end of a word, which a processor could not foresee.
func appendASCII(b []byte, text string) (phrase []byte, rest string) {
	size, last, i := len(b), b[len(b)-1], 0
	b = slices.Grow(b, len(text))[:size+len(text)]
	for ; i < len(text) && text[i] < utf8.RuneSelf && text[i] != '\''; i++ {
		c, step := inPhrase[text[i]], 1
		if c|last == ' ' {
			step = 0
		}
		b[size], last = c, c
		size += step
	}
	return b[:size], text[i:]
}

// Has reports whether one of the options occurs as whole words.
func (p Phrase) Has(options ...string) bool { return p.find(options, false) > 0 }

// After returns what follows the first of the options that occurs.
func (p Phrase) After(options ...string) (Phrase, bool) {
	if end := p.find(options, true); end > 0 {
		return p[end:], true
	}
	return "", false
}

// find returns where an option ends, or 0. It passes over the phrase once, however many options
// there are, and compares them only with the words that start like one.
func (p Phrase) find(options []string, inOrder bool) int {
	var sieve strs.Sieve
	sieve.SetWords(options)
	return p.sift(&sieve, options, inOrder)
}

// anyOf returns Has for a list so long that it is worth preparing once.
func anyOf(lists ...[]string) func(Phrase) bool {
	var options []string
	sieve := sync.OnceValue(func() *strs.Sieve {
		options = slices.Concat(lists...)
		sieve := new(strs.Sieve)
		sieve.SetWords(options)
		return sieve
	})
	return func(p Phrase) bool {
		prepared := sieve()
		return p.sift(prepared, options, false) > 0
	}
}

func (p Phrase) sift(sieve *strs.Sieve, options []string, inOrder bool) (end int) {
	for at, c := sieve.Next(string(p), 0); at >= 0; at, c = sieve.Next(string(p), at+1) {
		if i := c.First(options, p[at:].opensWith); i >= 0 {
			if end, options = at+1+len(options[i]), options[:i]; !inOrder || i == 0 {
				return end
			}
		}
	}
	return end
}

func (p Phrase) opensWith(words string) bool {
	end := 1 + len(words)
	return len(p) > end && p[end] == ' ' && end > 1 && p[1] == words[0] && p[0] == ' ' && string(p[1:end]) == words
}

// Cut returns what follows the first of the options with which the phrase starts.
func (p Phrase) Cut(options ...string) (Phrase, bool) {
	for _, words := range options {
		if p.opensWith(words) {
			return p[1+len(words):], true
		}
	}
	return p, false
}

// Starts reports whether the phrase starts with one of the options.
func (p Phrase) Starts(options ...string) bool {
	_, found := p.Cut(options...)
	return found
}

// Without drops the options from the start of the phrase, as often as they occur.
func (p Phrase) Without(options ...string) Phrase {
	for found := true; found; {
		p, found = p.Cut(options...)
	}
	return p
}

// Count returns the number of words.
func (p Phrase) Count() int { return strings.Count(string(p), " ") - 1 }
