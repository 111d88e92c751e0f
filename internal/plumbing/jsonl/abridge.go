package jsonl

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/cespare/xxhash/v2"

	"sessionhealth/internal/plumbing/strs"
)

// A line or a hook's input may be 64 MiB, and decoding makes several copies of it. So a large
// value is abridged as it is read. The rules look only at the two ends of a text, at its size
// and at its digest, and all of those survive.
const (
	// longString is the size up to which a string is kept whole. Of a longer one, half as much
	// is kept at each end.
	longString = 1 << 20
	// Once ample bytes are kept, strings are cut to shortString and lists end early.
	ample       = 4 << 20
	shortString = 2 * strs.ShortestAbridged
	// maxKept can be passed only by a value that is nearly all keys.
	maxKept = 8 << 20
	// maxItems bounds a list or an object, since each item may become an event.
	maxItems = 10_000
)

// ReadObject reads JSON up to the end of its first object, and abridges what is large. It checks
// only the nesting, so the result must still be scanned.
func ReadObject(r io.Reader) (string, error) {
	a := abridger{stopAtEnd: true}
	buf := make([]byte, 4096)
	for !a.ended {
		n, err := r.Read(buf)
		a.add(buf[:n])
		if errors.Is(err, io.EOF) && len(a.kept) > 0 {
			err = io.ErrUnexpectedEOF
		}
		if a.err != nil || err != nil && !a.ended {
			return "", cmp.Or(a.err, err)
		}
		if n == len(buf) && n < blockSize {
			buf = make([]byte, 4*n)
		}
	}
	return asString(a.kept), nil
}

// An abridger copies JSON that comes in pieces. Where the pieces end makes no difference.
type abridger struct {
	kept []byte
	open []container
	// skipping is the depth of the list or object whose remaining items are left out, or 0.
	skipping          int
	inString, escaped bool
	stopAtEnd, ended  bool
	err               error

	// The current string starts at start, and may have room bytes. If it is cut, that is at cut.
	start, room, cut int
	omission         strs.Omission
	digest           xxhash.Digest
}

// A container is a list or an object that is not closed yet.
type container struct {
	isList bool
	items  int
}

func (a *abridger) add(p []byte) {
	for len(p) > 0 && !a.ended && a.err == nil {
		if a.inString {
			p = a.addToString(p)
		} else {
			a.addStructure(p[0])
			p = p[1:]
		}
		if len(a.open) > maxDepth+1 {
			a.err = errors.New("exceeded max depth")
		} else if len(a.kept) > maxKept {
			a.err = errors.New("too many members")
		}
	}
}

func (a *abridger) keep(p ...byte) {
	if a.skipping == 0 {
		a.kept = append(a.kept, p...)
	}
}

func (a *abridger) addStructure(c byte) {
	depth := len(a.open)
	switch {
	case c == '"':
		a.inString, a.start, a.room, a.cut = true, len(a.kept)+1, longString, 0
		if len(a.kept) > ample {
			a.room = shortString
		}
	case c == '{' || c == '[':
		a.open = append(a.open, container{isList: c == '['})
	case c <= ' ':
		if len(a.kept) > 0 && a.kept[len(a.kept)-1] == c {
			return
		}
	case depth == 0:
		if a.stopAtEnd {
			a.err = fmt.Errorf("invalid character %q where an object should start", c)
		}
	case c == '}' || c == ']':
		if a.skipping == depth {
			a.skipping = 0
		}
		a.open, a.ended = a.open[:depth-1], a.stopAtEnd && depth == 1
	case c == ',' && a.skipping == 0:
		inner := &a.open[depth-1]
		inner.items++
		if inner.items >= maxItems || inner.isList && len(a.kept) > ample {
			a.skipping = depth
		}
	}
	a.keep(c)
}

// addToString takes in p as far as the string goes, and returns the rest.
func (a *abridger) addToString(p []byte) (rest []byte) {
	end := bytes.IndexByte(p, '"')
	part := p
	if end >= 0 {
		part = p[:end]
	}
	backslashes := len(part) - len(bytes.TrimRight(part, `\`))
	a.escaped = (backslashes%2 == 1) != (a.escaped && backslashes == len(part))
	a.keep(part...)
	closed := end >= 0 && !a.escaped
	size := len(a.kept) - a.start
	if a.skipping == 0 && (size > 2*a.room || closed && (size > a.room || a.cut > 0)) {
		a.dropMiddle()
	}
	if end < 0 {
		return nil
	}
	if closed && a.cut > 0 {
		a.omission.Digest = a.digest.Sum64()
		a.kept = slices.Insert(a.kept, a.cut, []byte(a.omission.String())...)
	}
	a.inString, a.escaped = !closed, false
	a.keep('"')
	return p[end+1:]
}

// dropMiddle leaves only the two ends of the current string.
func (a *abridger) dropMiddle() {
	if a.cut == 0 {
		a.cut = a.start + measure(a.kept[a.start:], a.room/2, &strs.Omission{})
		a.omission = strs.Omission{}
		a.digest.Reset()
	}
	middle := a.kept[a.cut:]
	size := measure(middle, len(middle)-a.room/2, &a.omission)
	_, _ = a.digest.Write(middle[:size])
	a.kept = slices.Delete(a.kept, a.cut, a.cut+size)
}

// measure takes whole characters from the inside of a JSON string until it has at least so many
// bytes, and counts them in decoded. The text must go on well past that.
func measure(text []byte, atLeast int, decoded *strs.Omission) (size int) {
	const unicodeEscape = len(`\u0000`)
	for size < atLeast {
		written, meant := 1, 1
		switch c := text[size]; {
		case c >= utf8.RuneSelf:
			_, written = utf8.DecodeRune(text[size:])
			meant = written
		case c != '\\':
		case text[size+1] != 'u':
			written = 2
		default:
			unit, _ := strconv.ParseUint(asString(text[size+2:size+unicodeEscape]), 16, 16)
			written, meant = unicodeEscape, max(utf8.RuneLen(rune(unit)), 1)
			if startsPair := unit&0xfc00 == 0xd800; startsPair && bytes.HasPrefix(text[size+written:], []byte(`\u`)) {
				written, meant = 2*unicodeEscape, utf8.UTFMax
			}
		}
		size += written
		decoded.Chars++
		decoded.Bytes += meant
	}
	return size
}

// abridgedLine reads a long line of a known size. The text is empty if it cannot be abridged.
func (f *File) abridgedLine(offset, size int64, scratch []byte) (string, error) {
	var a abridger
	for line := io.NewSectionReader(f.data, offset, size); a.err == nil; {
		n, err := line.Read(scratch)
		a.add(scratch[:n])
		if errors.Is(err, io.EOF) && a.err == nil {
			return asString(a.kept), nil
		} else if err != nil && a.err == nil {
			return "", err
		}
	}
	return "", nil
}
