package transcript

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"strings"
	"unsafe"
)

const (
	blockSize = 256 << 10
	maxLine   = 64 << 20
)

// A block is a run of whole lines. Only the file's last block may end in a torn line.
type block struct {
	text string
	// overlong is the size of a line over the limit, which stands in place of text.
	overlong int64
}

// decoded is what a block held, with line numbers counted from the block's start.
type decoded struct {
	records  []record
	consumed int64
	lines    int
	damaged  int
	err      error
}

// Read passes each event after the cursor to emit, in order, and moves the cursor on.
// Blocks are decoded on several cores. If ctx ends first, Read returns its error, and the
// cursor stands exactly after the last event emitted.
func (f *File) Read(ctx context.Context, c *Cursor, emit func(*Event)) error {
	var queue []chan decoded
	drain := func(keep int) error {
		for ; len(queue) > keep; queue = queue[1:] {
			d := <-queue[0]
			if d.err != nil {
				return d.err
			}
			c.advance(d, emit)
		}
		return nil
	}
	ahead := 2 * min(runtime.GOMAXPROCS(0), 4)
	for offset := c.Offset; offset < f.size; {
		b, err := f.blockAt(ctx, offset)
		if err != nil {
			return errors.Join(err, drain(0))
		}
		size := int64(len(b.text)) + b.overlong
		if size == 0 {
			break
		}
		offset += size
		done := make(chan decoded, 1)
		queue = append(queue, done)
		keep := ahead
		// A hook's few new lines are not worth a thread, and huge lines are held one at a time.
		if offset >= f.size || size > 8*blockSize {
			done <- decodeBlock(b)
			keep = 0
		} else {
			go func() { done <- decodeBlock(b) }()
		}
		if err := drain(keep); err != nil {
			return err
		}
	}
	return drain(0)
}

// blockAt returns the block that starts at offset. It is empty if nothing can be read yet.
func (f *File) blockAt(ctx context.Context, offset int64) (block, error) {
	if err := ctx.Err(); err != nil {
		return block{}, err
	}
	buf, err := f.bytesAt(offset, min(blockSize, f.size-offset))
	if err != nil || len(buf) == 0 {
		return block{}, err
	}
	if offset+int64(len(buf)) == f.size {
		return block{text: asString(buf)}, nil
	}
	if end := bytes.LastIndexByte(buf, '\n'); end >= 0 {
		return block{text: asString(buf[:end+1])}, nil
	}
	size, whole, err := f.measureLine(ctx, offset, buf)
	switch {
	case err != nil:
		return block{}, err
	case size <= maxLine+int64(len("\r\n")):
		buf, err = f.bytesAt(offset, size)
		return block{text: asString(buf)}, err
	case whole:
		return block{overlong: size}, nil
	}
	return block{}, nil
}

// measureLine finds the end of the line at offset without holding the line.
func (f *File) measureLine(ctx context.Context, offset int64, scratch []byte) (size int64, whole bool, err error) {
	for offset+size < f.size && ctx.Err() == nil {
		n, err := f.data.ReadAt(scratch[:min(int64(len(scratch)), f.size-offset-size)], offset+size)
		if end := bytes.IndexByte(scratch[:n], '\n'); end >= 0 {
			return size + int64(end) + 1, true, nil
		}
		if size += int64(n); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return 0, false, err
		}
	}
	return size, false, ctx.Err()
}

// bytesAt returns nothing if the file was cut short after it was opened.
func (f *File) bytesAt(offset, size int64) ([]byte, error) {
	buf := make([]byte, size)
	if n, err := f.data.ReadAt(buf, offset); n < len(buf) {
		if errors.Is(err, io.EOF) {
			err = nil
		}
		return nil, err
	}
	return buf, nil
}

// asString saves a copy of every byte read. The buffer must never be written again.
func asString(buf []byte) string { return unsafe.String(unsafe.SliceData(buf), len(buf)) }

func decodeBlock(b block) (d decoded) {
	// A panic on another goroutine would end the process with status 2, which a host reads as "block".
	defer func() {
		if r := recover(); r != nil {
			d.err = fmt.Errorf("internal error while decoding a line: %v", r)
		}
	}()
	if b.overlong > 0 {
		return decoded{consumed: b.overlong, lines: 1, damaged: 1}
	}
	for text := b.text; text != ""; {
		line, after, whole := strings.Cut(text, "\n")
		rest := d.decodeLine(line)
		if !whole {
			d.consumed += int64(len(line) - len(rest))
			break
		}
		if rest != "" {
			d.damaged++
		}
		d.consumed += int64(len(line)) + 1
		d.lines++
		text = after
	}
	return d
}

// decodeLine decodes the JSON objects at the start of a line, and returns what is left.
// Both hosts sometimes write two objects with no newline between.
func (d *decoded) decodeLine(line string) (rest string) {
	for {
		line = strings.TrimPrefix(strings.TrimLeft(line, " \t\r\x00"), "\ufeff")
		r, size := decodeRecord(line)
		if size == 0 {
			return line
		}
		r.line = d.lines + 1
		d.records = append(d.records, r)
		line = line[size:]
	}
}
