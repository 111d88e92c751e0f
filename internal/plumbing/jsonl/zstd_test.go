package jsonl

import (
	"bytes"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
)

func pack(t testing.TB, text []byte) []byte {
	var packed bytes.Buffer
	w, err := zstd.NewWriter(&packed, zstd.WithEncoderLevel(zstd.SpeedFastest))
	if err == nil {
		_, err = w.Write(text)
	}
	if err != nil || w.Close() != nil {
		t.Fatal(err)
	}
	return packed.Bytes()
}

func fileOf(t *testing.T, data []byte) string {
	path := filepath.Join(t.TempDir(), "lines")
	if err := os.WriteFile(path, data, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// mixedLines has lines on both sides of every size at which reading changes.
func mixedLines() (text []byte) {
	for i := range 60 {
		size := []int{10, 100_000, 3000, blockSize + 5, 50, 3 * longString / 2}[i%6]
		text = fmt.Appendf(text, "{\"n\":%d,\"text\":%q}\n", i, strings.Repeat(fmt.Sprint(i%10), size))
	}
	return text
}

type counted struct {
	io.ReaderAt
	bytes int
}

func (c *counted) ReadAt(p []byte, offset int64) (int, error) {
	n, err := c.ReaderAt.ReadAt(p, offset)
	c.bytes += n
	return n, err
}

func linesOf(t *testing.T, f *File) (lines []string) {
	decode := func(o Object, _ Position, line *string) { *line = fmt.Sprint(o.Get("n").Int(), len(o.Get("text").Str)) }
	if err := Read(t.Context(), f, 0, decode, func(b *Batch[string]) { lines = append(lines, b.Records...) }); err != nil {
		t.Fatal(err)
	}
	return lines
}

func mustOpen(t *testing.T, path string, sizes Sizes) *File {
	f, err := OpenWith(path, sizes)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { f.Close() })
	return f
}

func TestACompressedFileReadsLikeAPlainOneInTwoPassesAtMost(t *testing.T) {
	text := mixedLines()
	// Frames may follow each other in one file.
	packed := slices.Concat(pack(t, text[:len(text)/3]), pack(t, text[len(text)/3:]))
	f, source := mustOpen(t, fileOf(t, packed), nil), &counted{ReaderAt: bytes.NewReader(packed)}
	f.data = &unpacked{packed: io.NewSectionReader(source, 0, int64(len(packed)))}
	got, want := linesOf(t, f), linesOf(t, mustOpen(t, fileOf(t, text), nil))
	if !slices.Equal(got, want) || len(got) != 60 || f.Size() != int64(len(text)) || source.bytes > 2*len(packed) {
		t.Errorf("read %d bytes of %d, and got\n%q, not\n%q", source.bytes, len(packed), got, want)
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 40 {
		part := make([]byte, random.IntN(2*blockSize))
		offset := random.IntN(len(text) - len(part))
		if n, err := f.data.ReadAt(part, int64(offset)); !bytes.Equal(part[:n], text[offset:offset+len(part)]) {
			t.Fatalf("%d bytes at %d are wrong (%v)", len(part), offset, err)
		}
	}
}

type sizeMap map[uint64]int64

func (m sizeMap) Size(_ string, id uint64) (int64, bool)  { return m[id], m[id] > 0 }
func (m sizeMap) SetSize(_ string, id uint64, size int64) { m[id] = size }

func TestAFileOfAKnownSizeIsNotUnpacked(t *testing.T) {
	text, sizes := mixedLines(), sizeMap{}
	path := fileOf(t, pack(t, text))
	first, again := mustOpen(t, path, sizes), mustOpen(t, path, sizes)
	mark := again.Fingerprint(again.Size())
	if mark != first.Fingerprint(int64(len(text))) || mark == 0 || len(again.data.(*unpacked).streams) > 0 {
		t.Errorf("got the size %d and the fingerprint %d", again.Size(), mark)
	}
	if err := os.WriteFile(path, pack(t, append(text, "{}\n"...)), 0o600); err != nil {
		t.Fatal(err)
	}
	if other := mustOpen(t, path, sizes); other.Size() != again.Size()+3 || other.Fingerprint(again.Size()) == mark {
		t.Error("another file was taken for the same")
	}
}

// FuzzCompressed checks that a damaged file is refused when it is opened, or else can be read to its end.
func FuzzCompressed(f *testing.F) {
	whole := pack(f, []byte(strings.Repeat("{\"a\":1}\n", 50)))
	f.Add(whole[4:])
	f.Add(whole[4 : len(whole)-5])
	f.Fuzz(func(t *testing.T, rest []byte) {
		file, err := Open(fileOf(t, slices.Concat(whole[:4], rest)))
		if err != nil {
			if !strings.Contains(err.Error(), "zstd -d") {
				t.Error(err)
			}
			return
		}
		defer file.Close()
		linesOf(t, file)
	})
}
