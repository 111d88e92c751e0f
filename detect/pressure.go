package detect

import (
	"time"

	"sessionhealth/detect/internal/pressure"
	"sessionhealth/internal/event"
	"sessionhealth/internal/host/all/limits"
)

// The values of Pressure.Level and Pressure.Capacity.
const (
	Unknown          = pressure.Unknown
	LevelOK          = pressure.LevelOK
	LevelWarn        = pressure.LevelWarn
	LevelStrong      = pressure.LevelStrong
	CapacitySafe     = pressure.CapacitySafe
	CapacityWarning  = pressure.CapacityWarning
	CapacityCritical = pressure.CapacityCritical
	CapacityFull     = pressure.CapacityFull
)

// Pressure says how full the context is. What is not known is nil.
type Pressure = pressure.Pressure

func (s Session) gauge() pressure.Gauge {
	c := &s.State.saved.Context
	allowed := limits.Of(event.Model{Host: c.Host, ID: c.Model, Requested: c.Requested, Client: c.Client}, &s.Settings.Host)
	return pressure.Gauge{Context: c, Limits: allowed, Settings: s.Settings, Ledger: s.Ledger, Precedents: s.Precedents}
}

// Pressure measures the context.
func (s Session) Pressure() Pressure { return s.gauge().Pressure() }

// NoteWindow returns the mark that remembers the window a host gave for a model, if it is news.
func (s Session) NoteWindow(model string, tokens int, now time.Time) []Mark {
	return s.gauge().NoteWindow(model, tokens, now)
}

// NoteHost returns the marks that remember what a hook or the status line was told, if it is news.
func (s Session) NoteHost(in *event.HookInput, now time.Time) []Mark {
	return s.gauge().NoteHost(in, now)
}

// Precedent is where a session compacted earlier than its model and its settings would have it.
type Precedent = pressure.Precedent

// NewPrecedents returns the precedents with this session's among them, if it has one that is news.
func (s Session) NewPrecedents() (list []Precedent, changed bool) { return s.gauge().NewPrecedents() }

// RewindPending reports whether the host has shown a rewind that the transcript does not have yet.
func (s Session) RewindPending() bool { return s.gauge().RewindPending() }

// BriefIsStale reports whether the agent's last brief was made before a rewind could be seen.
func (s Session) BriefIsStale() bool { return s.gauge().BriefIsStale() }
