package store

import (
	"sessionhealth/internal/event"
	"sessionhealth/internal/insights/digest"
	"sessionhealth/internal/reader"
)

// Digested is the digest of a transcript, with what tells whether it is still current.
type Digested struct {
	digest.Digest
	// Size and Modified are the file's when it was read. Modified is in Unix nanoseconds.
	Size, Modified int64
	Fingerprint    uint64
	Cursor         reader.Cursor
	// Rest is what digest.Resume needs.
	Rest []byte
}

type savedDigest struct {
	// Settings identifies those that could make another digest.
	Settings uint64
	Digested
}

// Digests caches what `insights` has made of each transcript.
type Digests struct{ s *Store }

// Digests returns that part of the store.
func (s *Store) Digests() Digests { return Digests{s} }

func (c Digests) file(path string) string { return c.s.cacheFile("digest", path) }

// Load returns what Save kept for a transcript, unless it was made under other settings.
func (c Digests) Load(path, settings string) (*Digested, bool) {
	var saved savedDigest
	of, ok := readCache(c.file(path), &saved)
	return &saved.Digested, ok && of == path && saved.Settings == event.Hash(settings)
}

// Save keeps a transcript's digest with the caches.
func (c Digests) Save(path, settings string, d *Digested) error {
	return writeCache(c.file(path), path, &savedDigest{event.Hash(settings), *d})
}
