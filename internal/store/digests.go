package store

import (
	"fmt"
	"path/filepath"

	"sessionhealth/internal/event"
	"sessionhealth/internal/insights/digest"
	"sessionhealth/internal/plumbing/version"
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
	// Made identifies the build and the settings, either of which could make another digest.
	Made uint64
	Digested
}

func (s *Store) digestFile(path string) string {
	return filepath.Join(s.cacheDir(), fmt.Sprintf("%016x", event.Hash("digest", path))+cacheSuffix)
}

// Digest returns what SetDigest kept for a transcript, unless it was made under other settings.
func (s *Store) Digest(path, settings string) (*Digested, bool) {
	var saved savedDigest
	of, ok := readCache(s.digestFile(path), &saved)
	return &saved.Digested, ok && of == path && saved.Made == event.Hash(version.Build(), settings)
}

// SetDigest keeps a transcript's digest with the caches.
func (s *Store) SetDigest(path, settings string, d *Digested) error {
	if !filepath.IsAbs(s.Dirs.State) {
		return nil
	}
	return writeCache(s.digestFile(path), path, &savedDigest{event.Hash(version.Build(), settings), *d})
}
