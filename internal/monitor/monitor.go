package monitor

import (
	"cmp"
	"fmt"
	"path/filepath"
	"time"

	"sessionhealth/config"
	"sessionhealth/detect"
	"sessionhealth/internal/event"
	"sessionhealth/internal/host"
	"sessionhealth/internal/plumbing/bounded"
	"sessionhealth/internal/plumbing/problem"
	"sessionhealth/internal/source"
	"sessionhealth/internal/store"
	"sessionhealth/internal/untrusted"
)

// Monitor answers for the sessions of one project, under the settings as they are now.
type Monitor struct {
	Settings config.Settings
	Store    store.Store
	// Progress, if set, hears how far a long read has got.
	Progress func(done, total int64)

	env host.Env
}

// New loads the settings. The project is CLAUDE_PROJECT_DIR, or else dir, or else the
// working directory.
func New(dir string, getenv func(string) string) *Monitor {
	s := config.LoadFor(cmp.Or(getenv("CLAUDE_PROJECT_DIR"), dir, "."), getenv, detect.Rules())
	return &Monitor{
		Settings: s, env: host.Env{Dirs: s.Dirs, Getenv: getenv},
		Store: store.Store{Dirs: s.Dirs, LockWait: 10 * time.Second},
	}
}

// Query is what is known of which session is meant.
type Query = source.Query

// Ref names a session, and says how it was found.
type Ref = source.Ref

// Sources finds and opens transcripts.
func (m *Monitor) Sources() source.Finder { return source.Finder{Env: m.env, Sizes: m.Store.Sizes()} }

// PatternNames lists what can be turned on and off.
func PatternNames() (names []string) {
	for _, p := range detect.Patterns() {
		names = append(names, p.Name)
	}
	return names
}

// Envelope is the part that every tool's result has.
type Envelope struct {
	Session      Ref      `json:"session"`
	SkippedLines int      `json:"skipped_lines"`
	Warnings     []string `json:"warnings"`

	troubles []string
}

// Envelope starts a result about a session, with what is wrong with the settings.
func (m *Monitor) Envelope(ref Ref) Envelope {
	const most = 3
	e := Envelope{Session: ref, Warnings: []string{}}
	for i, w := range m.Settings.Warnings {
		if i == most {
			e.Warnings = append(e.Warnings, fmt.Sprintf("%d more settings are wrong; `session-health doctor` lists them", len(m.Settings.Warnings)-most))
			break
		}
		e.Warnings = append(e.Warnings, w.String())
	}
	return e
}

// Warn reports trouble that did not stop the answer.
func (e *Envelope) Warn(err error) {
	if err != nil {
		text := untrusted.Identifier(problem.Inline(err), 400)
		e.Warnings, e.troubles = append(e.Warnings, text), append(e.troubles, text)
	}
}

// Troubles returns the warnings that are not about a setting.
func (e *Envelope) Troubles() []string { return e.troubles }

// Env returns where the hosts keep their files.
func (m *Monitor) Env() host.Env { return m.env }

// RefOf names the session that a hook was called for.
func RefOf(in *event.HookInput) Ref {
	ref := Ref{ID: in.SessionID, AgentID: in.AgentID, TranscriptPath: in.TranscriptPath, ResolvedBy: "host", MayBeNew: true, Host: in.Host}
	if absolute, err := filepath.Abs(ref.TranscriptPath); err == nil && ref.TranscriptPath != "" {
		ref.TranscriptPath = absolute
	}
	return ref
}

// HookLockWait is short: a hook that cannot have the lock leaves the alert to the next.
const HookLockWait = 400 * time.Millisecond

// Shrink drops the last warning.
func (e *Envelope) Shrink() bool { return bounded.DropLast(&e.Warnings, 1) }
