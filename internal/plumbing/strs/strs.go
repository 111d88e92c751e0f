// Package strs has the few operations on strings that the standard library lacks.
package strs

import (
	"encoding/binary"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/dustin/go-humanize"
)

// HasAnyPrefix reports whether s starts with one of the prefixes.
func HasAnyPrefix(s string, prefixes ...string) bool {
	for _, p := range prefixes {
		if len(p) <= len(s) && (p == "" || p[0] == s[0] && s[:len(p)] == p) {
			return true
		}
	}
	return false
}

// ContainsAny reports whether s holds one of the parts.
func ContainsAny(s string, parts ...string) bool {
	const few = 2
	if len(parts) <= few || s == "" {
		return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(s, part) })
	}
	return contains(s, parts, strings.HasPrefix)
}

// ContainsAnyFold is ContainsAny that ignores the case of ASCII letters, for parts in lower case.
func ContainsAnyFold(s string, parts ...string) bool { return contains(s, parts, HasPrefixFold) }

// contains passes over s once, which is quicker than a search for each part.
func contains(s string, parts []string, hasPrefix func(s, part string) bool) bool {
	var sieve Sieve
	sieve.Set(parts)
	for at, c := sieve.Next(s, 0); at >= 0; at, c = sieve.Next(s, at+1) {
		if c.First(parts, func(part string) bool { return hasPrefix(s[at:], part) }) >= 0 {
			return true
		}
	}
	return false
}

// HasPrefixFold is strings.HasPrefix that ignores case.
func HasPrefixFold(s, prefix string) bool {
	return len(s) >= len(prefix) && strings.EqualFold(s[:len(prefix)], prefix)
}

// HasWord reports whether a list with a blank on both sides of each word has one.
func HasWord(list, word string) bool {
	for i := 0; word != "" && i+len(word) < len(list); i++ {
		next := strings.IndexByte(list[i:], word[0])
		if i += next; next < 0 {
			break
		}
		if end := i + len(word); i > 0 && end < len(list) && list[i-1] == ' ' && list[end] == ' ' && list[i:end] == word {
			return true
		}
	}
	return false
}

// IsNumber reports whether s is one or more digits.
func IsNumber(s string) bool {
	for i := range len(s) {
		if s[i] < '0' || s[i] > '9' {
			return false
		}
	}
	return s != ""
}

// Chars counts characters. It includes those that an Omission stands for.
func Chars(s string) int {
	n, _ := omitted(s)
	// Nearly all of a transcript is ASCII, which can be counted eight bytes at a time.
	const word, highBits = 8, 0x8080808080808080
	for s != "" {
		if len(s) >= word && binary.LittleEndian.Uint64([]byte(s[:word]))&highBits == 0 {
			n, s = n+word, s[word:]
		} else {
			_, size := utf8.DecodeRuneInString(s)
			n, s = n+1, s[size:]
		}
	}
	return n
}

// Number writes a number with commas between its thousands.
func Number(n int) string { return humanize.Comma(int64(n)) }

// Count writes a number with its noun, which takes an s unless there is one.
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

// BaseName returns what follows a path's last slash of either kind, since a transcript may come
// from another system.
func BaseName(path string) string { return path[strings.LastIndexAny(path, `/\`)+1:] }
