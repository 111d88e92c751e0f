package jsonl

import (
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/tidwall/gjson"
)

// escapes gives what a backslash and one character stand for.
var escapes = [256]byte{'n': '\n', 't': '\t', 'r': '\r', 'b': '\b', 'f': '\f', '"': '"', '\\': '\\', '/': '/'}

// unquote decodes the escapes that source code is full of, and leaves the others to gjson.
func unquote(raw string) string {
	s := raw[1 : len(raw)-1]
	at := strings.IndexByte(s, '\\')
	if at < 0 {
		return s
	}
	out := make([]byte, 0, len(s))
	for ; at >= 0; at = strings.IndexByte(s, '\\') {
		out = append(out, s[:at]...)
		if c := escapes[s[at+1]]; c != 0 {
			out, s = append(out, c), s[at+2:]
		} else if r, ok := escapedRune(s[at:]); ok {
			out, s = utf8.AppendRune(out, r), s[at+len(`\u0000`):]
		} else {
			return gjson.Parse(raw).Str
		}
	}
	return asString(append(out, s...))
}

// escapedRune reads an escape such as \u001b, unless it is half of a pair.
func escapedRune(s string) (rune, bool) {
	if len(s) < len(`\u0000`) || s[1] != 'u' {
		return 0, false
	}
	code, err := strconv.ParseUint(s[2:6], 16, 16)
	return rune(code), err == nil && !utf16.IsSurrogate(rune(code))
}
