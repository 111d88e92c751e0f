package store

import (
	"fmt"
	"path/filepath"

	"sessionhealth/internal/event"
)

// SizeCache keeps with the caches how much each compressed transcript holds. It implements jsonl.Sizes.
type SizeCache struct{ s *Store }

// Sizes returns that cache.
func (s *Store) Sizes() SizeCache { return SizeCache{s} }

type savedSize struct {
	ID   uint64
	Size int64
}

func (c SizeCache) file(path string) string {
	return filepath.Join(c.s.cacheDir(), fmt.Sprintf("%016x", event.Hash("size", path))+cacheSuffix)
}

// Size returns what SetSize kept, unless the file has changed.
func (c SizeCache) Size(path string, id uint64) (size int64, known bool) {
	var saved savedSize
	_, ok := readCache(c.file(path), &saved)
	return saved.Size, ok && saved.ID == id
}

// SetSize keeps a size. If it cannot, the next reader counts again.
func (c SizeCache) SetSize(path string, id uint64, size int64) {
	if filepath.IsAbs(c.s.Dirs.State) {
		_ = writeCache(c.file(path), path, &savedSize{id, size})
	}
}
