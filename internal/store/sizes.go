package store

// SizeCache keeps with the caches how much each compressed transcript holds. It implements jsonl.Sizes.
type SizeCache struct{ s *Store }

// Sizes returns that cache.
func (s *Store) Sizes() SizeCache { return SizeCache{s} }

type savedSize struct {
	ID   uint64
	Size int64
}

// Size returns what SetSize kept, unless the file has changed.
func (c SizeCache) Size(path string, id uint64) (size int64, known bool) {
	var saved savedSize
	_, ok := readCache(c.s.cacheFile("size", path), &saved)
	return saved.Size, ok && saved.ID == id
}

// SetSize keeps a size. If it cannot, the next reader counts again.
func (c SizeCache) SetSize(path string, id uint64, size int64) {
	_ = writeCache(c.s.cacheFile("size", path), path, &savedSize{id, size})
}
