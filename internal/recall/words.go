package recall

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"sessionhealth/internal/plumbing/strs"
)

// maxTerms bounds the work of one search.
const maxTerms = 40

// unspaced reports whether a character is of a script that puts no blank after each word. Korean
// has blanks, but joins its particles to the word.
func unspaced(r rune) bool {
	// Unicode gives these letters to no script, as the two kinds of kana share them.
	const sharedByKana = "ーｰﾞﾟ〆〼〱〲〳〴〵"
	return r >= 0x0e00 && (strings.ContainsRune(sharedByKana, r) ||
		unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar))
}

func notInWord(r rune) bool { return !strs.InWord(r) }

// indexed returns a passage as SQLite's tokenizer must see it: each character of an unspaced
// script is a word, and the parts of each camelCase name follow at the end.
func indexed(passage string) string {
	passage = strings.ToValidUTF8(passage, " ")
	var text, parts strings.Builder
	copied, start, humps := 0, 0, false
	for i, r := range passage + " " {
		switch {
		case 'a' <= r && r <= 'z':
		case unspaced(r):
			end := i + utf8.RuneLen(r)
			text.WriteString(passage[copied:i] + " " + passage[i:end] + " ")
			copied = end
			fallthrough
		case notInWord(r):
			if humps {
				for part := range strs.NameParts(passage[start:i]) {
					if len(part) < i-start {
						parts.WriteString(" " + part)
					}
				}
			}
			start, humps = i+utf8.RuneLen(r), false
		case i > start && unicode.IsUpper(r):
			humps = true
		}
	}
	return text.String() + passage[copied:] + parts.String()
}

// A term is one thing to look for.
type term struct {
	// match is an FTS5 phrase. It holds only letters and digits, so no query is read as syntax.
	match string
	// word is the index of the query's word that it stands for, and share how much of that word.
	word  int
	share float64
	// whole is set if the term stands for all of the word, so that it does not add to the parts.
	whole bool
}

// The shares of a query's word that its weaker forms stand for.
const (
	prefixShare = 0.7
	partsShare  = 0.6
	// shortestPrefix keeps a short word from matching half of the index.
	shortestPrefix = 4
)

// termsOf returns the terms of a query. A word such as a path counts in full where it occurs
// whole, and for less where only some of its parts do.
func termsOf(query string) []term {
	var terms, parts []term
	add := func(list *[]term, t term) {
		if !slices.ContainsFunc(*list, func(other term) bool { return strings.EqualFold(other.match, t.match) }) {
			*list = append(*list, t)
		}
	}
	words := queryWords(query)
	for i, word := range words[:min(len(words), maxTerms)] {
		tokens := strings.FieldsFunc(word, notInWord)
		add(&terms, term{phrase(tokens...), i, 1, true})
		if len(tokens) == 1 {
			if len(tokens[0]) >= shortestPrefix {
				add(&parts, term{phrase(tokens...) + "*", i, prefixShare, true})
			}
			tokens = slices.Collect(strs.NameParts(tokens[0]))
		}
		if first, _ := utf8.DecodeRuneInString(word); !unspaced(first) && len(tokens) > 1 {
			for _, token := range tokens {
				add(&parts, term{phrase(token), i, partsShare / float64(len(tokens)), false})
			}
		}
	}
	terms = append(terms, parts...)
	return terms[:min(len(terms), maxTerms)]
}

func phrase(tokens ...string) string { return `"` + strings.Join(tokens, " ") + `"` }

// queryWords splits a query at blanks. A run of an unspaced script gives each pair of neighbouring
// characters as a word, which needs no dictionary.
func queryWords(query string) (words []string) {
	for field := range strings.FieldsSeq(query) {
		for field != "" {
			run, spaced := cutRun(field)
			field = field[len(run):]
			switch characters := strings.Split(run, ""); {
			case !strings.ContainsFunc(run, strs.InWord):
			case spaced || len(characters) == 1:
				words = append(words, run)
			default:
				for i := range characters[1:] {
					words = append(words, characters[i]+" "+characters[i+1])
				}
			}
		}
	}
	return words
}

// cutRun returns the start of a text, up to where it changes between a spaced and an unspaced script.
func cutRun(text string) (run string, spaced bool) {
	first, _ := utf8.DecodeRuneInString(text)
	spaced = !unspaced(first)
	if end := strings.IndexFunc(text, func(r rune) bool { return unspaced(r) == spaced }); end > 0 {
		return text[:end], spaced
	}
	return text, spaced
}
