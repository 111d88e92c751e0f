package wording

import (
	"regexp"
	"strings"
	"testing"
)

// FuzzPhrase holds the quick ways to split and search a text to plain ones.
func FuzzPhrase(f *testing.F) {
	f.Add("It’s DONE: 'all' 42 tests pass, I think — Ⱥ naïve `x_y` check, which goes on past sixty-four bytes.", "goes on,tests,i,it's")
	f.Add("no i", "a,i")
	f.Add("retested", "tested,re,")
	f.Add("", "")
	word := regexp.MustCompile(`[\pL\p{Nd}][\pL\p{Nd}']*`)
	f.Fuzz(func(t *testing.T, text, list string) {
		words := append(word.FindAllString(strings.ReplaceAll(text, "’", "'"), -1), "")
		p := WordsOf(text)
		if plain := " " + strings.ToLower(strings.Join(words, " ")); string(p) != plain {
			t.Fatalf("got %q, want %q", p, plain)
		}
		options := strings.Split(list, ",")
		var expected Phrase
		for _, option := range options {
			if _, rest, found := strings.Cut(string(p), " "+option+" "); found && expected == "" {
				expected = Phrase(" " + rest)
			}
		}
		if rest, found := p.After(options...); rest != expected || found != (expected != "") || p.Has(options...) != found {
			t.Errorf("got %q, want %q", rest, expected)
		}
	})
}
