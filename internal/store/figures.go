package store

import (
	"time"

	"sessionhealth/internal/event"
)

// savedFigures are what a host last told a session's status line. No hook or transcript has them.
type savedFigures struct {
	event.Figures
	// At is when they were first seen, in Unix milliseconds.
	At int64
}

// Figures caches what the hosts last told their status lines.
type Figures struct{ s *Store }

// Figures returns that part of the store.
func (s *Store) Figures() Figures { return Figures{s} }

// The file is kept with the caches, because the next status line writes it again.
func (c Figures) file(session string) string { return c.s.cacheFile("figures", session) }

// Load returns the host's latest figures for a session, as an event.
func (c Figures) Load(session string) (event.Event, bool) {
	var saved savedFigures
	_, found := readCache(c.file(session), &saved)
	return event.Event{Kind: event.KindFigures, Time: time.UnixMilli(saved.At), Figures: &saved.Figures}, found
}

// Save keeps the host's figures for the session's hooks and tools.
func (c Figures) Save(session, transcriptPath string, f event.Figures, now time.Time) error {
	return writeCache(c.file(session), transcriptPath, &savedFigures{f, now.UnixMilli()})
}
