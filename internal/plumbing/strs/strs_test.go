package strs

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

// FuzzSearches holds the quick searches to the plain ones.
func FuzzSearches(f *testing.F) {
	f.Add("npm ERR! code ELIFECYCLE, and a tail that is longer than sixty-four bytes, so that it is cut", "fail,ERR!,x,panic,✗")
	f.Add("1→naïve 😀 text, 日本語のテキスト é", "a")
	f.Add("ends in x", "aa,bb,cc,dd,x")
	f.Add("Error  !", "error,bb,cc,dd,ee")
	f.Add("", "a,b,c,d,")
	f.Add("the job is PENDING", "a1,a2,a3,a4,a5,a6,a7,a8,a9,b1,b2,b3,b4,b5,b6,b7,b8,pending")
	f.Fuzz(func(t *testing.T, s, list string) {
		parts := strings.Split(list, ",")
		if ContainsAny(s, parts...) != slices.ContainsFunc(parts, func(p string) bool { return strings.Contains(s, p) }) {
			t.Error("ContainsAny differs")
		}
		if lower := strings.Split(strings.ToLower(list), ","); Chars(s+list) == len(s+list) && utf8.ValidString(s+list) && !slices.Contains(lower, "") &&
			ContainsAnyFold(s, lower...) != ContainsAny(strings.ToLower(s), lower...) {
			t.Error("ContainsAnyFold differs")
		}
		if HasAnyPrefix(s, parts...) != slices.ContainsFunc(parts, func(p string) bool { return strings.HasPrefix(s, p) }) {
			t.Error("HasAnyPrefix differs")
		}
		if utf8.ValidString(s) && Chars(s) != utf8.RuneCountInString(s) {
			t.Error("Chars differs")
		}
	})
}
