package jsonl

import (
	"encoding/binary"
	"math/bits"
	"strings"

	"github.com/tidwall/gjson"

	"sessionhealth/internal/strs"
)

// escapes gives what a backslash and one character stand for.
var escapes = [256]byte{'n': '\n', 't': '\t', 'r': '\r', 'b': '\b', 'f': '\f', '"': '"', '\\': '\\', '/': '/'}

// unquote decodes the escapes that source code is full of, and leaves the others to gjson.
func unquote(raw string) string {
	s := raw[1 : len(raw)-1]
	i := strings.IndexByte(s, '\\')
	if i < 0 {
		return s
	}
	out := make([]byte, len(s))
	size := copy(out, s[:i])
	for i < len(s) {
		if s[i] == '\\' {
			if out[size] = escapes[s[i+1]]; out[size] == 0 {
				return gjson.Parse(raw).Str
			}
			i, size = i+2, size+1
		} else if i+8 > len(s) {
			out[size] = s[i]
			i, size = i+1, size+1
		}
		// The escapes are a few words apart, so copy eight bytes at a time, and keep those before the next.
		for ; i+8 <= len(s); i, size = i+8, size+8 {
			eight := strs.Eight(s, i)
			binary.LittleEndian.PutUint64(out[size:], eight)
			if backslashes := strs.Matches(eight, '\\'); backslashes != 0 {
				plain := bits.TrailingZeros64(backslashes) / 8
				i, size = i+plain, size+plain
				break
			}
		}
	}
	return asString(out[:size])
}
