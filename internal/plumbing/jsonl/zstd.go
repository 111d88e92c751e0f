package jsonl

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"os"
	"slices"

	"github.com/cespare/xxhash/v2"
	"github.com/klauspost/compress/zstd"
)

const (
	// maxUnpacked bounds the work that a small file can ask for.
	maxUnpacked = 2 << 30
	// maxWindow bounds what a decoder holds. zstd's own levels use 8 MiB at most.
	maxWindow = 256 << 20
)

// Sizes remembers how much compressed files hold, which takes a pass over all of one to find out.
// An id changes with the file.
type Sizes interface {
	Size(path string, id uint64) (size int64, known bool)
	SetSize(path string, id uint64, size int64)
}

// OnCompressed is called whenever a compressed file is opened, perhaps on several goroutines at once.
// Its decoder will be most of the heap, so a program may want to collect garbage sooner.
var OnCompressed = func() {}

func isCompressed(head []byte) bool { return bytes.HasPrefix(head, []byte("\x28\xb5\x2f\xfd")) }

// unpacked is the text of a compressed file, of which it holds only a little. A stream cannot go back,
// and a long line is read twice, once to find its end. So there may be two streams, one behind the other.
type unpacked struct {
	packed *io.SectionReader
	// streams has the one that was used last at the end.
	streams []*stream
}

type stream struct {
	*zstd.Decoder
	// recent is the text before offset, so that a read may start a little way back.
	recent []byte
	offset int64
}

func newUnpacked(f *os.File, size int64) *unpacked {
	return &unpacked{packed: io.NewSectionReader(f, 0, size)}
}

// openCompressed unpacks nothing if the size is known.
func openCompressed(f *os.File, path string, sizes Sizes) (*File, error) {
	OnCompressed()
	info, err := f.Stat()
	if err != nil {
		return nil, err
	}
	text := newUnpacked(f, info.Size())
	id := (&File{marks: f, size: info.Size()}).Fingerprint(info.Size()) ^ xxhash.Sum64(binary.AppendVarint(binary.AppendVarint(nil, info.Size()), info.ModTime().UnixNano()))
	file, known := &File{files: []*os.File{f}, data: text, marks: identity(id)}, false
	if sizes != nil {
		file.size, known = sizes.Size(path, id)
	}
	if known {
		return file, nil
	}
	s, err := text.streamFor(0)
	if err != nil {
		return nil, err
	}
	if err := s.skipTo(maxUnpacked + 1); err == nil {
		return nil, errors.New("it holds over 2 GiB")
	} else if err != io.EOF { //nolint:errorlint // a file that was cut short gives another error, which may wrap this one
		return nil, err
	}
	if file.size = s.offset; sizes != nil {
		sizes.SetSize(path, id, file.size)
	}
	return file, s.restart(text.packed)
}

// ReadAt implements io.ReaderAt, but for one caller at a time.
func (u *unpacked) ReadAt(p []byte, offset int64) (int, error) {
	s, err := u.streamFor(offset)
	if err == nil {
		err = s.skipTo(offset)
	}
	if err != nil {
		return 0, err
	}
	n := copy(p, s.recent[int64(len(s.recent))-(s.offset-offset):])
	for n < len(p) && err == nil {
		var more int
		more, err = s.Read(p[n:])
		s.remember(p[n : n+more])
		n += more
	}
	return n, err
}

// streamFor returns the stream that has the least to unpack to get to an offset.
func (u *unpacked) streamFor(offset int64) (best *stream, err error) {
	const most = 2
	for _, s := range u.streams {
		if s.offset-int64(len(s.recent)) <= offset && (best == nil || s.offset >= best.offset) {
			best = s
		}
	}
	if best == nil {
		if len(u.streams) == most {
			best = u.streams[0]
		} else {
			// With no concurrency it starts no goroutine, and so needs no closing.
			best = new(stream)
			if best.Decoder, err = zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxWindow)); err != nil {
				return nil, err
			}
		}
		err = best.restart(u.packed)
	}
	u.streams = append(slices.DeleteFunc(u.streams, func(s *stream) bool { return s == best }), best)
	return best, err
}

func (s *stream) restart(packed *io.SectionReader) error {
	s.recent, s.offset = s.recent[:0], 0
	return s.Reset(io.NewSectionReader(packed, 0, packed.Size()))
}

func (s *stream) skipTo(offset int64) error {
	if offset <= s.offset {
		return nil
	}
	n, err := io.CopyN(io.Discard, s.Decoder, offset-s.offset)
	s.recent, s.offset = s.recent[:0], s.offset+n
	return err
}

// remember keeps at least a block, as the next block starts where this one's last line does.
func (s *stream) remember(text []byte) {
	s.offset += int64(len(text))
	if len(s.recent) > 4*blockSize {
		s.recent = append(s.recent[:0], s.recent[len(s.recent)-blockSize:]...)
	}
	if len(text) > blockSize {
		s.recent, text = s.recent[:0], text[len(text)-blockSize:]
	}
	s.recent = append(s.recent, text...)
}

// identity stands in for the text of a compressed file in a fingerprint. Such a file never grows, so it
// is either the same file or another.
type identity uint64

func (id identity) ReadAt(p []byte, offset int64) (int, error) {
	for i := range p {
		p[i] = byte(id >> (8 * ((offset + int64(i)) % 8)))
	}
	return len(p), nil
}
