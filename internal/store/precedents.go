package store

import (
	"sessionhealth/detect"
)

// Precedents caches where recent sessions compacted early.
type Precedents struct{ s *Store }

// Precedents returns that part of the store.
func (s *Store) Precedents() Precedents { return Precedents{s} }

func (p Precedents) file() string { return p.s.cacheFile("precedents") }

// Load returns where recent sessions compacted early.
func (p Precedents) Load() (list []detect.Precedent) {
	readCache(p.file(), &list)
	return list
}

// Save replaces the list. It takes no lock: a session whose entry was lost adds it again.
func (p Precedents) Save(list []detect.Precedent) error {
	return writeCache(p.file(), p.s.Dirs.State, &list)
}
