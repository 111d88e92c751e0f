package jsonl

import (
	"bytes"
	"io"

	"github.com/klauspost/compress/zstd"
)

func isCompressed(head []byte) bool { return bytes.HasPrefix(head, []byte("\x28\xb5\x2f\xfd")) }

// decompress returns up to limit bytes of what a zstd stream holds.
func decompress(r io.Reader, limit int64) ([]byte, error) {
	decoder, err := zstd.NewReader(r, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxInMemory))
	if err != nil {
		return nil, err
	}
	defer decoder.Close()
	return io.ReadAll(io.LimitReader(decoder, limit))
}
