package render

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rivo/uniseg"

	"sessionhealth/internal/untrusted"
)

// The usual libraries for this build tables when they start, which every hook would pay for.

// columns returns how wide a text is on a terminal.
func columns(text string) int { return uniseg.StringWidth(untrusted.StripEscapes(text)) }

// splitAt cuts a text, which may be painted, after that many columns.
func splitAt(text string, width int) (head, rest string) {
	for rest = text; rest != ""; {
		if strings.HasPrefix(rest, "\x1b[") {
			_, rest, _ = strings.Cut(rest, "m")
			continue
		}
		_, after, w, _ := uniseg.FirstGraphemeClusterInString(rest, -1)
		if width -= w; width < 0 {
			break
		}
		rest = after
	}
	return text[:len(text)-len(rest)], rest
}

func truncate(text string, width int) string {
	if columns(text) <= width {
		return text
	}
	head, rest := splitAt(text, width-1)
	if strings.Contains(rest, reset) {
		return head + "…" + reset
	}
	return head + "…"
}

// breaksWithin reports whether a word that does not fit in some columns may be broken where they end.
// Chinese and Japanese have no blanks, and may be broken between any two characters.
func breaksWithin(word string, room int) bool {
	head, rest := splitAt(word, room)
	last, _ := utf8.DecodeLastRuneInString(untrusted.StripEscapes(head))
	next, _ := utf8.DecodeRuneInString(untrusted.StripEscapes(rest))
	isUnspaced := func(r rune) bool { return unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana) }
	return columns(head) > 0 && (isUnspaced(last) || isUnspaced(next))
}

// wrap breaks only at blanks, so that a name or a flag can be copied, unless a word is too long.
func wrap(text string, width int) string {
	var lines []string
	for paragraph := range strings.SplitSeq(text, "\n") {
		line := ""
		for i, word := range strings.Split(paragraph, " ") {
			if i > 0 && columns(line+" "+word) > width && !breaksWithin(word, width-columns(line)-1) {
				lines, line = append(lines, line), ""
			} else if i > 0 {
				line += " "
			}
			for line += word; columns(line) > width; {
				head, rest := splitAt(line, width)
				lines, line = append(lines, head), rest
			}
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n")
}
