package jsonl

import (
	"context"
	"sync"
)

// A workspace is the memory that readLent uses again for each block, and for each file.
type workspace[R any] struct {
	block, decoded [blockSize]byte
	batch          Batch[R]
}

var workspaces sync.Pool

// readLent is Read for a File that Lends.
func readLent[R any](ctx context.Context, f *File, offset int64, decode Decoder[R], take func(*Batch[R])) error {
	w, found := workspaces.Get().(*workspace[R])
	if !found {
		w = new(workspace[R])
	}
	defer workspaces.Put(w)
	for offset < f.size {
		b, err := f.blockAt(ctx, offset, w.block[:min(blockSize, f.size-offset)])
		if err != nil || b.size() == 0 {
			return err
		}
		w.batch.line.spare = w.decoded[:]
		if err := w.batch.decode(b, decode).err; err != nil {
			return err
		}
		take(&w.batch)
		offset += b.size()
	}
	return nil
}
