package strs

import (
	"math/bits"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

// FuzzSearches holds the quick searches to the plain ones.
func FuzzSearches(f *testing.F) {
	f.Add("npm ERR! code ELIFECYCLE, and a tail that is longer than sixty-four bytes, so that it is cut", "fail,ERR!,x,panic,✗", byte(' '))
	f.Add("1→naïve 😀 text, 日本語のテキスト é", "a", byte(0xe2))
	f.Add("ends in x", "aa,bb,cc,dd,x", byte('!'))
	f.Add("Error  !", "error,bb,cc,dd,ee", byte(' '))
	f.Add("", "a,b,c,d,", byte(0))
	f.Fuzz(func(t *testing.T, s, list string, c byte) {
		parts := strings.Split(list, ",")
		if ContainsAny(s, parts...) != slices.ContainsFunc(parts, func(p string) bool { return strings.Contains(s, p) }) {
			t.Error("ContainsAny differs")
		}
		if HasAnyPrefix(s, parts...) != slices.ContainsFunc(parts, func(p string) bool { return strings.HasPrefix(s, p) }) {
			t.Error("HasAnyPrefix differs")
		}
		if utf8.ValidString(s) && Chars(s) != utf8.RuneCountInString(s) {
			t.Error("Chars differs")
		}
		places := Places(s, c)
		for i := range 64 {
			if (places>>i&1 == 1) != (i < len(s) && s[i] == c) {
				t.Errorf("Places is wrong at %d", i)
			}
		}
		if len(s) >= 8 && bits.TrailingZeros64(Matches(Eight(s, 0), c))/8 != min(bits.TrailingZeros64(places), 8) {
			t.Error("Matches differs")
		}
	})
}
