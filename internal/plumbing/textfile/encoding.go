package textfile

import (
	"bytes"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Encoding is how a file's characters are stored, so that an edit can store them the same way.
// The zero value is plain UTF-8.
type Encoding struct {
	// mark is the byte-order mark that the file starts with, if it has one.
	mark string
	// wide is nil for UTF-8, which is passed through so that no byte of it changes.
	wide encoding.Encoding
}

// Detect tells the encoding from the first four bytes. UTF-16 with no byte-order mark is
// recognised by its zero bytes.
func Detect(head []byte) Encoding {
	switch {
	case bytes.HasPrefix(head, []byte("\ufeff")):
		return Encoding{mark: "\ufeff"}
	case bytes.HasPrefix(head, []byte("\xff\xfe")):
		return Encoding{"\xff\xfe", utf16(unicode.LittleEndian)}
	case bytes.HasPrefix(head, []byte("\xfe\xff")):
		return Encoding{"\xfe\xff", utf16(unicode.BigEndian)}
	case len(head) >= 4 && head[0] != 0 && head[1] == 0 && head[2] != 0 && head[3] == 0:
		return Encoding{wide: utf16(unicode.LittleEndian)}
	case len(head) >= 4 && head[0] == 0 && head[1] != 0 && head[2] == 0 && head[3] != 0:
		return Encoding{wide: utf16(unicode.BigEndian)}
	}
	return Encoding{}
}

func utf16(order unicode.Endianness) encoding.Encoding {
	return unicode.UTF16(order, unicode.IgnoreBOM)
}

// Mark returns the byte-order mark that the file starts with, or "".
func (e Encoding) Mark() string { return e.mark }

// Wide reports whether the encoding is UTF-16.
func (e Encoding) Wide() bool { return e.wide != nil }

// Decode returns data as UTF-8 with no byte-order mark.
func Decode(data []byte) ([]byte, Encoding) {
	e := Detect(data)
	if !e.Wide() {
		return data[len(e.mark):], e
	}
	// The decoder replaces what is malformed, so it cannot fail.
	text, _, _ := transform.Bytes(unicode.BOMOverride(e.wide.NewDecoder()), data)
	return text, e
}

// Encode is the reverse of Decode.
func (e Encoding) Encode(text []byte) []byte {
	if e.Wide() {
		// The encoder replaces what is malformed, so it cannot fail.
		text, _ = e.wide.NewEncoder().Bytes(text)
	}
	if e.mark == "" {
		return text
	}
	return append([]byte(e.mark), text...)
}
