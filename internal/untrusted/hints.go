package untrusted

import (
	"iter"
	"strings"
	"sync"

	"sessionhealth/internal/plumbing/strs"
)

func sieveOf(list string) func() *strs.Sieve {
	return sync.OnceValue(func() *strs.Sieve {
		sieve := new(strs.Sieve)
		sieve.Set(strings.Fields(list))
		return sieve
	})
}

// hints has a piece of each word or mark that a secret in a file or an output stands beside.
var hints = sieveOf("pass pwd _pw ecre oken key auth cred arer okie :// sudo ysql s-cl 5432 6432 :*:")

// nameHints has a piece of each word that suspectWord knows.
var nameHints = sieveOf("pass pw oken key cred ecre pat auth sig salt jwt sid onid okie arer")

// hasNameHint is false for nearly every word of a text, which then need not be taken apart.
func hasNameHint(name string) bool {
	at, _ := nameHints().Next(name, 0)
	return at >= 0
}

// hinted yields the lines of a text that have a hint, or of a long line the part around it.
// Finding them is many times faster than judging every word.
func hinted(text string) iter.Seq[span] {
	return func(yield func(span) bool) {
		for done := 0; ; {
			i, _ := hints().Next(text, done)
			if i < 0 {
				return
			}
			start, end := max(i-judgedBytes, done), min(i+judgedBytes, len(text))
			before := text[start:i]
			before = before[:strings.LastIndexByte(before, '\n')+1]
			if above := strings.LastIndexByte(strings.TrimSuffix(before, "\n"), '\n') + 1; strings.Contains(before[above:], "alue") {
				before = before[:above] // a value may stand above its name
			}
			start += len(before)
			if size := strings.IndexByte(text[i:end], '\n'); size >= 0 && !strings.Contains(text[start:i], "name: ") { // its value follows
				end = i + size
			}
			if done = max(skipWhile(text, end, isWordByte), i+1); !yield(span{start, done}) {
				return
			}
		}
	}
}
