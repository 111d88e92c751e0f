package untrusted

import (
	"iter"
	"strings"
	"sync"
)

// Three characters are packed into five bits each, which ignores case and confuses some marks with letters.
const trigramBits = 15

func nextTrigram(trigram uint, c byte) uint { return (trigram<<5 | uint(c&31)) & (1<<trigramBits - 1) }

// hints has three characters of each word or mark that a secret in a file or an output stands beside.
var hints = sync.OnceValue(func() (set *[1 << trigramBits / 8]uint8) {
	set = new([1 << trigramBits / 8]uint8)
	for hint := range strings.FieldsSeq("pas pwd _pw ecr oke key uth eds tia rer oki :// udo ysq s-c 543 643 :*:") {
		trigram := nextTrigram(nextTrigram(uint(hint[0]&31), hint[1]), hint[2])
		set[trigram/8] |= 1 << (trigram % 8)
	}
	return set
})

// hinted yields the lines of a text that have a hint, or of a long line the part around it.
// Finding them is many times faster than judging every word.
func hinted(text string) iter.Seq[span] {
	return func(yield func(span) bool) {
		set, trigram, done := hints(), uint(0), 0
		for i := 0; i < len(text); i++ {
			if trigram = nextTrigram(trigram, text[i]); set[trigram/8]&(1<<(trigram%8)) == 0 {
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
