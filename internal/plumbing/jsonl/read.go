package jsonl

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"runtime"
	"strings"
	"unsafe"
)

const (
	blockSize = 256 << 10
	// MaxLine is the size of the longest line that is read.
	MaxLine = 64 << 20
)

// A block is a run of whole lines. Only the file's last block may end in a partial line.
type block struct {
	text string
	// overlong is the size of a line over the limit, which stands in place of text.
	overlong int64
	// abridged is the size in the file of the one line that text is abridged from.
	abridged int64
}

func (b block) size() int64 { return cmp.Or(b.overlong, b.abridged, int64(len(b.text))) }

// ReadLine decodes the one line that starts at an offset.
func ReadLine[R any](ctx context.Context, f *File, offset int64, decode Decoder[R]) ([]R, error) {
	size, _, err := f.measureLine(ctx, offset, make([]byte, 4096))
	if err != nil || size > MaxLine {
		return nil, err
	}
	line, err := f.bytesAt(offset, size)
	if err != nil {
		return nil, err
	}
	batch := new(Batch[R]).decode(block{text: asString(line)}, decode)
	return batch.Records, batch.err
}

// Read decodes the lines from an offset on, on several cores, and gives them to take in order.
// A batch is valid until take returns. If ctx ends first, Read returns its error, and the batches taken so far end at a line's end.
func Read[R any](ctx context.Context, f *File, offset int64, decode Decoder[R], take func(*Batch[R])) error {
	var queue []chan *Batch[R]
	drain := func(keep int) error {
		for ; len(queue) > keep; queue = queue[1:] {
			d := <-queue[0]
			if d.err != nil {
				return d.err
			}
			take(d)
		}
		return nil
	}
	ahead := 2 * min(runtime.GOMAXPROCS(0), 4)
	own := new(Batch[R])
	for offset < f.size {
		b, err := f.blockAt(ctx, offset, make([]byte, min(blockSize, f.size-offset)))
		if err != nil {
			return errors.Join(err, drain(0))
		}
		size := b.size()
		if size == 0 {
			break
		}
		offset += size
		done := make(chan *Batch[R], 1)
		queue = append(queue, done)
		keep := ahead
		// A hook's few new lines are not worth a thread, and huge lines are held one at a time.
		if f.OneCore || offset >= f.size || size > longString {
			done <- own.emptied().decode(b, decode)
			keep = 0
		} else {
			go func() { done <- new(Batch[R]).decode(b, decode) }()
		}
		if err := drain(keep); err != nil {
			return err
		}
	}
	return drain(0)
}

// blockAt returns the block that starts at offset, in buf if it fits. It is empty if nothing can be read yet.
func (f *File) blockAt(ctx context.Context, offset int64, buf []byte) (block, error) {
	if err := ctx.Err(); err != nil {
		return block{}, err
	}
	buf, err := f.fill(buf, offset)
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
	case size <= longString:
		buf, err = f.bytesAt(offset, size)
		return block{text: asString(buf)}, err
	case size <= MaxLine+int64(len("\r\n")):
		text, err := f.abridgedLine(offset, size, buf)
		// A last line that is still being written is left for the next read.
		var object Object
		complete := whole && strings.HasSuffix(text, "\n") || !whole && object.Scan(text) == len(strings.TrimSpace(text))
		if err != nil || complete && text != "" {
			return block{text: text, abridged: size}, err
		}
	}
	if whole {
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

func (f *File) bytesAt(offset, size int64) ([]byte, error) { return f.fill(make([]byte, size), offset) }

// fill returns buf, or nothing if the file was cut short after it was opened.
func (f *File) fill(buf []byte, offset int64) ([]byte, error) {
	if n, err := f.data.ReadAt(buf, offset); n < len(buf) {
		if errors.Is(err, io.EOF) {
			err = nil
		}
		return nil, err
	}
	return buf, nil
}

// asString saves a copy of every byte read. The buffer is never written again.
func asString(buf []byte) string { return unsafe.String(unsafe.SliceData(buf), len(buf)) }
