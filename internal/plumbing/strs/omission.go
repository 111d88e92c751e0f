package strs

import (
	"fmt"
	"strings"
)

// ShortestAbridged is the least that is left of a text whose middle was left out.
const ShortestAbridged = 8 << 10

const (
	// omissionMark is a noncharacter, which Unicode reserves for a program's own use.
	omissionMark   = "\ufdd0"
	omissionFormat = omissionMark + "[%d characters in %d bytes left out, digest %x]"
)

// An Omission stands for the middle of a very long text. Chars and Bytes count its note as what
// it stands for, and the digest keeps apart texts that differ only there.
type Omission struct {
	Chars, Bytes int
	Digest       uint64
}

// String returns the note that takes the middle's place.
func (o Omission) String() string { return fmt.Sprintf(omissionFormat, o.Chars, o.Bytes, o.Digest) }

// Bytes is len for a text that may have been abridged.
func Bytes(s string) int {
	_, bytes := omitted(s)
	return len(s) + bytes
}

// omitted returns how much longer a text was before it was abridged.
func omitted(s string) (chars, bytes int) {
	const most, longestNote = 64 << 20, 100
	for len(s) >= ShortestAbridged/2 {
		i := strings.Index(s, omissionMark)
		if i < 0 {
			break
		}
		var o Omission
		_, err := fmt.Sscanf(s[i:min(i+longestNote, len(s))], omissionFormat, &o.Chars, &o.Bytes, &o.Digest)
		if err == nil && 0 < o.Chars && o.Chars <= o.Bytes && o.Bytes <= most {
			note := o.String()
			chars, bytes = chars+o.Chars-Chars(note), bytes+o.Bytes-len(note)
		}
		// Notes are far apart, so a text that is full of the mark costs little.
		s = s[min(i+ShortestAbridged, len(s)):]
	}
	return min(chars, most), min(bytes, most)
}
