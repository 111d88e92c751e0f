package jsonl

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Batch is what one block of lines held.
type Batch[R any] struct {
	Records []R
	// Consumed counts the bytes and Lines the whole lines, of which Damaged were skipped.
	Consumed       int64
	Lines, Damaged int
	err            error
	line           document
}

// Position is where an object is within its batch: on which line, from 1, and where that starts.
type Position struct {
	Line   int
	Offset int64
}

// Decoder turns an object into a record. It runs on several goroutines at once, and
// must not keep the Object.
type Decoder[R any] func(o Object, at Position, r *R)

// emptied keeps the batch's memory for another block.
func (d *Batch[R]) emptied() *Batch[R] {
	clear(d.Records)
	*d = Batch[R]{Records: d.Records[:0], line: d.line}
	return d
}

// decode fills an empty batch with what a block holds, and returns it.
func (d *Batch[R]) decode(b block, decode Decoder[R]) (decoded *Batch[R]) {
	// A panic on another goroutine would end the process with status 2, which a host reads as "block".
	defer func() {
		if r := recover(); r != nil {
			decoded, d.err = d, fmt.Errorf("internal error while decoding a line: %v", r)
		}
	}()
	if b.overlong > 0 {
		d.Consumed, d.Lines, d.Damaged = b.overlong, 1, 1
		return d
	}
	for text := b.text; text != ""; {
		line, after, whole := strings.Cut(text, "\n")
		rest := d.decodeLine(line, decode)
		if !whole {
			d.Consumed += int64(len(line) - len(rest))
			break
		}
		if rest != "" {
			d.Damaged++
		}
		d.Consumed += int64(len(line)) + 1
		d.Lines++
		text = after
	}
	d.Consumed = cmp.Or(b.abridged, d.Consumed)
	return d
}

// decodeLine decodes the JSON objects at the start of a line, and returns what is left.
// Both hosts sometimes write two objects with no newline between.
func (d *Batch[R]) decodeLine(line string, decode Decoder[R]) (rest string) {
	for {
		if line != "" && line[0] != '{' {
			line = strings.TrimPrefix(strings.TrimLeft(line, " \t\r\x00"), "\ufeff")
		}
		size := d.line.scan(line)
		if size == 0 {
			return line
		}
		n := len(d.Records)
		d.Records = slices.Grow(d.Records, 1)[:n+1]
		decode(Object{Value{doc: &d.line}}, Position{d.Lines + 1, d.Consumed}, &d.Records[n])
		line = line[size:]
	}
}
