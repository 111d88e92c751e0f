package untrusted

import (
	"math"
	"strings"
	"unicode"
	"unicode/utf8"

	"sessionhealth/internal/plumbing/memo"
)

const ellipsis = "…"

// lookahead is how far past the limit masking looks, so that a cut cannot hide the
// shape of a secret.
const lookahead = 200

// Line returns s as one clean, masked line of at most limit bytes.
func Line(s string, limit int) string { return line(s, limit, true) }

// Identifier is Line for text that is known to hold an id. Secrets of a known shape are
// masked, but a word is not masked merely for looking random.
func Identifier(s string, limit int) string {
	if len(s) >= limit+lookahead {
		return line(s, limit, false)
	}
	return Cut(identifiers.Get(s, cleanIdentifier), limit)
}

var identifiers memo.Table[string]

func cleanIdentifier(s string) string {
	flat, _ := flatten(s, utf8.UTFMax*len(s))
	return maskSecrets(flat, len(flat), false)
}

func line(s string, limit int, random bool) string {
	flat, whole := flatten(s, limit+lookahead)
	masked := maskSecrets(flat, limit, random)
	// Masking shortens the text, which can bring into view a last word that was cut in two,
	// and so was not known for a secret.
	if !whole && masked != flat && len(masked) < limit+lookahead/2 {
		masked = masked[:strings.LastIndexAny(masked, " *")+1] + ellipsis
	}
	return Cut(masked, limit)
}

// Text returns all of s, clean and masked as by Line, with its lines and indentation kept.
// Every line ends in a plain newline. The time is linear in the size of s.
func Text(s string) string { return maskSecrets(clean(s), math.MaxInt, true) }

func clean(s string) string {
	s = strings.ReplaceAll(StripEscapes(s), "\r\n", "\n")
	return strings.Map(func(r rune) rune {
		switch {
		case ' ' <= r && r <= '~', r == '\n', r == '\t':
			return r
		case r == '\r', r == '\u2028', r == '\u2029':
			return '\n'
		case unicode.IsSpace(r):
			return ' '
		case invisible(r):
			return -1
		}
		return r
	}, s)
}

// Masked reports whether a secret was masked in cleaned, which Line, Identifier or Text made of given.
func Masked(given, cleaned string) bool {
	if !strings.Contains(cleaned, mask) {
		return false
	}
	given, _ = flatten(given, len(given))
	cleaned, _ = flatten(strings.TrimSuffix(cleaned, ellipsis), len(cleaned))
	return !strings.HasPrefix(given, cleaned)
}

// Path is Identifier for a file path. It keeps the end, where the file's name is.
func Path(s string, limit int) string {
	s = Identifier(s, 4096)
	if len(s) <= limit {
		return s
	}
	start := len(s) - limit + len(ellipsis)
	for start < len(s) && !utf8.RuneStart(s[start]) {
		start++
	}
	if i := strings.IndexAny(s[start:], `/\`); i >= 0 && i < limit/3 { // no half of a folder's name
		start += i
	}
	return ellipsis + s[start:]
}

// Cut shortens s to at most limit bytes, between characters, and marks the cut.
func Cut(s string, limit int) string {
	if len(s) <= limit {
		return s
	}
	end := max(limit-len(ellipsis), 0)
	for end > 0 && !utf8.RuneStart(s[end]) {
		end--
	}
	return s[:end] + ellipsis
}

// flatten copies about limit bytes of s, with runs of white space as one blank, and
// without escape sequences and invisible characters. It reports whether that is all of s.
func flatten(s string, limit int) (flat string, whole bool) {
	whole = len(s) <= 8*limit
	s = StripEscapes(s[:min(len(s), 8*limit)])
	var b strings.Builder
	b.Grow(min(len(s), limit))
	plain := plainStart(s[:min(len(s), limit)])
	b.WriteString(plain)
	gap := false
	for _, r := range s[len(plain):] {
		switch {
		case b.Len() >= limit:
			return b.String(), false
		case unicode.IsSpace(r):
			gap = b.Len() > 0
		case !invisible(r):
			if gap {
				b.WriteByte(' ')
				gap = false
			}
			b.WriteRune(r)
		}
	}
	return b.String(), whole
}

// plainStart returns the words of printable ASCII, with single blanks between, that s starts with.
func plainStart(s string) string {
	end := 0
	for last := byte(' '); end < len(s) && s[end]-' ' <= '~'-' ' && s[end]|last != ' '; end++ {
		last = s[end]
	}
	return strings.TrimSuffix(s[:end], " ")
}

func invisible(r rune) bool {
	const nonJoiner, joiner = 0x200c, 0x200d // part of the spelling in several scripts
	if r < utf8.RuneSelf || r == nonJoiner || r == joiner {
		return r < ' ' || r == 0x7f
	}
	return unicode.IsControl(r) || unicode.Is(unicode.Cf, r)
}
