package jsonl

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math/bits"
	"os"

	"github.com/cespare/xxhash/v2"

	"sessionhealth/internal/plumbing/textfile"
)

// maxInMemory bounds a file in UTF-16, which is converted in memory.
const maxInMemory = 256 << 20

// File is an open file of JSON lines. It reads no further than the size it had when opened.
type File struct {
	// OneCore keeps Read from decoding ahead, for a caller that reads many files at once.
	OneCore bool

	files []*os.File
	// marks is what a fingerprint is taken of: the data, unless that would have to be unpacked.
	data, marks io.ReaderAt
	size        int64
}

// Open opens a regular file.
func Open(path string) (*File, error) { return OpenWith(path, nil) }

// OpenWith is Open with a memory of sizes, which may be nil.
func OpenWith(path string, sizes Sizes) (*File, error) {
	f, size, err := textfile.Open(path)
	if err != nil {
		return nil, err
	}
	head := make([]byte, 4)
	n, _ := f.ReadAt(head, 0)
	if isCompressed(head[:n]) {
		file, err := openCompressed(f, path, sizes)
		if err != nil {
			return nil, errors.Join(fmt.Errorf("unpack this file with `zstd -d`: %w", err), f.Close())
		}
		return file, nil
	}
	if !textfile.Detect(head[:n]).Wide() {
		return &File{files: []*os.File{f}, data: f, marks: f, size: size}, nil
	}
	// No host writes UTF-16, but a copy made with PowerShell is.
	text, _, err := textfile.Read(path, maxInMemory)
	if err != nil {
		return nil, errors.Join(fmt.Errorf("convert this UTF-16 file to UTF-8: %w", err), f.Close())
	}
	return &File{files: []*os.File{f}, data: bytes.NewReader(text), marks: bytes.NewReader(text), size: int64(len(text))}, nil
}

// Close closes the file.
func (f *File) Close() (err error) {
	for _, file := range f.files {
		err = errors.Join(err, file.Close())
	}
	return err
}

// Head returns up to size bytes from the start.
func (f *File) Head(size int) []byte {
	head, _ := f.bytesAt(0, min(int64(size), f.size))
	return head
}

// Head returns up to size bytes from the start of a file, and unpacks no more of it than that.
func Head(path string, size int) []byte {
	f, length, err := textfile.Open(path)
	if err != nil {
		return nil
	}
	defer f.Close()
	head := (&File{data: f, size: length}).Head(size)
	if isCompressed(head) {
		head = make([]byte, size)
		n, _ := newUnpacked(f, length).ReadAt(head, 0) // a damaged file is reported when it is opened
		return head[:n]
	}
	return head
}

// Prepend makes the first size bytes of another file the start of this one, which then closes both.
func (f *File) Prepend(before *File, size int64) {
	f.files, f.size = append(f.files, before.files...), size+f.size
	f.data, f.marks = joined{before.data, f.data, size}, joined{before.marks, f.marks, size}
}

type joined struct {
	first, second io.ReaderAt
	firstSize     int64
}

func (j joined) ReadAt(p []byte, offset int64) (n int, err error) {
	if offset < j.firstSize {
		part := p[:min(int64(len(p)), j.firstSize-offset)]
		if n, err = j.first.ReadAt(part, offset); n < len(part) || n == len(p) {
			return n, err
		}
	}
	more, err := j.second.ReadAt(p[n:], offset+int64(n)-j.firstSize)
	return n + more, err
}

// Size returns the number of bytes that there are to read.
func (f *File) Size() int64 { return f.size }

// Fingerprint digests the first 4 KB of the file and the 4 KB before offset, to tell
// whether it is still the file that was read up to there. It is 0 past the end.
func (f *File) Fingerprint(offset int64) uint64 {
	if offset < 0 || offset > f.size {
		return 0
	}
	n := min(offset, 4096)
	head, tail := make([]byte, n), make([]byte, n)
	_, _ = f.marks.ReadAt(head, 0) // a short read gives another digest, which is the right answer
	_, _ = f.marks.ReadAt(tail, offset-n)
	return bits.RotateLeft64(xxhash.Sum64(head), 21) ^ xxhash.Sum64(tail) // this is stored, so it must not change
}
