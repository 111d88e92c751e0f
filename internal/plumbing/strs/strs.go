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
	const few = 4
	if len(parts) <= few || len(s) < 2 {
		return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(s, part) })
	}
	// One pass over s is quicker than a search for each part.
	var starts Starts
	starts.Add(parts)
	for i := range len(s) - 2 {
		if starts.Has(s[i], s[i+1], s[i+2]) && HasAnyPrefix(s[i:], parts...) {
			return true
		}
	}
	return HasAnyPrefix(s[len(s)-2:], parts...) || HasAnyPrefix(s[len(s)-1:], parts...)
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
