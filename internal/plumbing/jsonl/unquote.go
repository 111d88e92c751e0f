package jsonl

import (
	"encoding/binary"
	"math/bits"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"sessionhealth/internal/plumbing/strs"
)

// escapes gives what a backslash and one character stand for.
var escapes = [256]byte{'n': '\n', 't': '\t', 'r': '\r', 'b': '\b', 'f': '\f', '"': '"', '\\': '\\', '/': '/'}

const (
	// stride is how many bytes are searched for backslashes at once.
	stride = 64
	// short is the longest run between two escapes that is copied with no call.
	short = 16
)

// unquote decodes the escapes that source code is full of, and leaves the others to gjson.
func (d *document) unquote(raw string) string {
	s := raw[1 : len(raw)-1]
	if strings.IndexByte(s, '\\') < 0 {
		return s
	}
	out := d.spare
	if len(out) < len(s)+short {
		out = make([]byte, len(s)+short)
	}
	from, size := 0, 0
	for from < len(s) {
		start := from
		for backslashes := strs.Places(s[start:], '\\'); backslashes != 0; backslashes &= backslashes - 1 {
			at := start + bits.TrailingZeros64(backslashes)
			if at < from { // it was escaped itself
				continue
			}
			// A fixed size is quicker to copy than the right one, and the surplus is written over.
			if at-from <= short && from+short <= len(s) {
				binary.LittleEndian.PutUint64(out[size:], strs.Eight(s, from))
				binary.LittleEndian.PutUint64(out[size+8:], strs.Eight(s, from+8))
			} else {
				copy(out[size:], s[from:at])
			}
			size += at - from
			if out[size] = escapes[s[at+1]]; out[size] != 0 {
				from, size = at+2, size+1
			} else if r, ok := escapedRune(s[at:]); ok {
				from, size = at+len(`\u0000`), size+utf8.EncodeRune(out[size:], r)
			} else {
				return gjson.Parse(raw).Str
			}
		}
		end := max(min(start+stride, len(s)), from)
		from, size = end, size+copy(out[size:], s[from:end])
	}
	if len(d.spare) >= len(s)+short {
		d.spare = d.spare[size:]
	}
	return asString(out[:size])
}

// escapedRune reads an escape such as \u001b, unless it is half of a pair.
func escapedRune(s string) (rune, bool) {
	if len(s) < len(`\u0000`) || s[1] != 'u' {
		return 0, false
	}
	code, err := strconv.ParseUint(s[2:6], 16, 16)
	return rune(code), err == nil && !utf16.IsSurrogate(rune(code))
}
