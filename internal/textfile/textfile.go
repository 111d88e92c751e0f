// Package textfile reads and writes text files as people and their editors save them.
// It knows nothing of what they hold.
package textfile

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"syscall"
	"unicode/utf16"
)

// Encoding is how a file's characters are stored. The zero value is plain UTF-8.
type Encoding struct {
	bom       bool
	wide      bool
	bigEndian bool
}

const bom = "\ufeff"

// Detect tells the encoding from the first four bytes. UTF-16 with no byte-order mark is
// recognised by its zero bytes.
func Detect(head []byte) Encoding {
	switch {
	case bytes.HasPrefix(head, []byte(bom)):
		return Encoding{bom: true}
	case bytes.HasPrefix(head, []byte{0xff, 0xfe}):
		return Encoding{bom: true, wide: true}
	case bytes.HasPrefix(head, []byte{0xfe, 0xff}):
		return Encoding{bom: true, wide: true, bigEndian: true}
	case len(head) >= 4 && head[0] != 0 && head[1] == 0 && head[2] != 0 && head[3] == 0:
		return Encoding{wide: true}
	case len(head) >= 4 && head[0] == 0 && head[1] != 0 && head[2] == 0 && head[3] != 0:
		return Encoding{wide: true, bigEndian: true}
	}
	return Encoding{}
}

// Wide reports whether the encoding is UTF-16.
func (e Encoding) Wide() bool { return e.wide }

func (e Encoding) order() binary.ByteOrder {
	if e.bigEndian {
		return binary.BigEndian
	}
	return binary.LittleEndian
}

// Decode returns data as UTF-8 with no byte-order mark.
func Decode(data []byte) ([]byte, Encoding) {
	e := Detect(data)
	if e.wide {
		units := make([]uint16, len(data)/2)
		for i := range units {
			units[i] = e.order().Uint16(data[2*i:])
		}
		data = []byte(string(utf16.Decode(units)))
	}
	return bytes.TrimPrefix(data, []byte(bom)), e
}

// Encode is the reverse of Decode.
func (e Encoding) Encode(text []byte) []byte {
	if e.bom {
		text = append([]byte(bom), text...)
	}
	if !e.wide {
		return text
	}
	units := utf16.Encode([]rune(string(text)))
	data := make([]byte, 2*len(units))
	for i, u := range units {
		e.order().PutUint16(data[2*i:], u)
	}
	return data
}

// Newline returns the line end that text uses.
func Newline(text []byte) string {
	if bytes.Contains(text, []byte("\r\n")) {
		return "\r\n"
	}
	return "\n"
}

// ErrNotRegular is the cause when a path names a folder, a pipe or a device.
var ErrNotRegular = errors.New("not a regular file")

// Open opens a regular file and returns its size. It never blocks on a pipe.
func Open(path string) (*os.File, int64, error) {
	f, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, 0, err
	}
	info, err := f.Stat()
	if err == nil && !info.Mode().IsRegular() {
		err = &fs.PathError{Op: "open", Path: path, Err: ErrNotRegular}
	}
	if err != nil {
		return nil, 0, errors.Join(err, f.Close())
	}
	return f, info.Size(), nil
}

// Read returns the decoded text of a regular file of at most limit bytes.
func Read(path string, limit int64) ([]byte, Encoding, error) {
	f, size, err := Open(path)
	if err != nil {
		return nil, Encoding{}, err
	}
	defer f.Close()
	if size > limit {
		return nil, Encoding{}, &fs.PathError{Op: "read", Path: path, Err: fmt.Errorf("larger than %d MiB", limit>>20)}
	}
	data := make([]byte, size)
	n, err := io.ReadFull(f, data)
	if err != nil && !errors.Is(err, io.ErrUnexpectedEOF) && !errors.Is(err, io.EOF) {
		return nil, Encoding{}, err
	}
	text, e := Decode(data[:n])
	return text, e, nil
}

// Missing reports whether err says that a file, or a folder on the way to it, is not there.
func Missing(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}
