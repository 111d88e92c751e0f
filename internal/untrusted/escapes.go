package untrusted

import "strings"

const escape = "\x1b"

// StripEscapes removes a terminal's control sequences, such as colours and window titles.
func StripEscapes(s string) string {
	before, rest, found := strings.Cut(s, escape)
	if !found {
		return s
	}
	var b strings.Builder
	for ; found; before, rest, found = strings.Cut(rest, escape) {
		b.WriteString(before)
		rest = rest[sequenceSize(rest):]
	}
	return b.String() + before
}

// sequenceSize measures the sequence that follows an escape character.
func sequenceSize(s string) int {
	switch {
	case strings.HasPrefix(s, "["): // parameters, and then one letter
		return 2 + strings.IndexFunc(s[1:], func(r rune) bool { return '@' <= r && r <= '~' })
	case strings.IndexAny(s, "]P_^X") == 0: // a string, up to a bell or the next escape
		return max(strings.IndexAny(s, "\a\n"+escape), 1)
	case s != "" && ' ' < s[0] && s[0] <= '~':
		return 1
	}
	return 0
}
