package untrusted

import (
	"iter"
	"strings"
	"sync"
)

// Three characters are packed into five bits each, which ignores case and confuses some marks with letters.
const trigramBits = 15

func nextTrigram(trigram uint, c byte) uint { return (trigram<<5 | uint(c&31)) & (1<<trigramBits - 1) }

type trigrams [1 << trigramBits / 8]uint8

func trigramsOf(list string) *trigrams {
	set := new(trigrams)
	for hint := range strings.FieldsSeq(list) {
		trigram := nextTrigram(nextTrigram(uint(hint[0]&31), hint[1]), hint[2])
		set[trigram/8] |= 1 << (trigram % 8)
	}
	return set
}

func (set *trigrams) has(trigram uint) bool { return set[trigram/8]&(1<<(trigram%8)) != 0 }

// hints has three characters of each word or mark that a secret in a file or an output stands beside.
var hints = sync.OnceValue(func() *trigrams {
	return trigramsOf("pas pwd _pw ecr oke key uth eds tia rer oki :// udo ysq s-c 543 643 :*:")
})

// nameHints has three characters of each word that suspectWord knows, but for "pw" and "pwd".
var nameHints = sync.OnceValue(func() *trigrams { return trigramsOf("pas oke key cre pat uth sig sal jwt sid nid oki rer") })

// hasNameHint is false for nearly every word of a text, which then need not be taken apart.
func hasNameHint(name string) bool {
	const pw = ('p'&31)<<5 | 'w'&31
	set, trigram := nameHints(), uint(0)
	for i := range len(name) {
		if trigram = nextTrigram(trigram, name[i]); set.has(trigram) || trigram%(1<<10) == pw {
			return true
		}
	}
	return false
}

// hinted yields the lines of a text that have a hint, or of a long line the part around it.
// Finding them is many times faster than judging every word.
func hinted(text string) iter.Seq[span] {
	return func(yield func(span) bool) {
		set, trigram, done := hints(), uint(0), 0
		for i := 0; i < len(text); i++ {
			if trigram = nextTrigram(trigram, text[i]); !set.has(trigram) {
				continue
			}
			start, end := max(i-judgedBytes, done), min(i+judgedBytes, len(text))
			before := text[start:i]
			before = before[:strings.LastIndexByte(before, '\n')+1]
			if above := strings.LastIndexByte(strings.TrimSuffix(before, "\n"), '\n') + 1; strings.Contains(before[above:], "alue") {
				before = before[:above] // a value may stand above its name
			}
			start += len(before)
			if size := strings.IndexByte(text[i:end], '\n'); size >= 0 {
				end = i + size
			}
			done = skipWhile(text, end, isWordByte)
			if i = done; !yield(span{start, done}) {
				return
			}
		}
	}
}
