package watch

import (
	"bytes"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/rs/zerolog"

	"sessionhealth/detect"
	"sessionhealth/internal/event"
	"sessionhealth/internal/monitor"
	"sessionhealth/internal/untrusted"
)

// debugging reports whether SESSION_HEALTH_DEBUG asks for the debug log.
func debugging(m *monitor.Monitor) bool {
	return !slices.Contains([]string{"", "0", "false", "off", "no"}, strings.ToLower(strings.TrimSpace(m.Env().Getenv("SESSION_HEALTH_DEBUG"))))
}

// debug writes one record about a run of a hook. s is nil if no transcript was read. The record
// holds names, numbers and fixed phrases, and never text from the session.
func debug(m *monitor.Monitor, in *event.HookInput, s *monitor.Session, outcome string, reasons []detect.Reason) {
	if !debugging(m) {
		return
	}
	var buf bytes.Buffer
	logger := zerolog.New(&buf)
	e := logger.Debug().Time("time", time.Now().UTC()).Str("event", untrusted.Line(in.Event, 40)).Str("host", in.Host).
		Str("session", untrusted.Identifier(in.SessionID, 200)).Str("alerts", string(m.Settings.Alerts))
	if in.AgentID != "" {
		e.Str("subagent", untrusted.Identifier(in.AgentID, 100))
	}
	if s != nil {
		e.Dict("read", zerolog.Dict().Str("transcript", untrusted.Path(s.Envelope.Session.TranscriptPath, 500)).
			Int64("from", s.ResumedAt).Int64("to", s.Cursor.Offset).Int("lines", s.Cursor.Lines).
			Int("skipped", s.Cursor.Skipped).Int("unknown", s.Cursor.Unknown).Int("events_in_input", len(in.Events)))
	}
	if len(m.Settings.Disabled) > 0 {
		e.Strs("disabled", slices.Sorted(maps.Keys(m.Settings.Disabled)))
	}
	findings := zerolog.Arr()
	for _, r := range reasons {
		findings.Dict(zerolog.Dict().Str("pattern", r.Pattern).Str("evidence", r.Evidence).Int("line", r.Line).Int("count", r.Count).
			Str("agent", r.Agent).Str("person", r.Person))
	}
	e.Array("findings", findings).Msg(outcome)
	m.Store.Diagnostics().AppendDebug(buf.Bytes())
}

// Ignore notes in the debug log that a hook was run for an event that it has no answer to.
func Ignore(m *monitor.Monitor, in *event.HookInput) {
	debug(m, in, nil, "this event is not one that is answered", nil)
}

func readOutcome(err error) string {
	if errors.Is(err, context.DeadlineExceeded) {
		return "the first read ran out of time; the next hook goes on from here"
	}
	return "the transcript could not be read; `session-health doctor` has the fault"
}

func (w *Watch) outcome() string {
	switch {
	case w.ledger == nil:
		return "the ledger could not be locked, so nothing was raised; `session-health doctor` has the fault"
	case len(w.faults) > 0:
		return "something could not be written, and an alert that is not on record is not raised; `session-health doctor` has the fault"
	case w.reasons == nil:
		return "done; this event raises no alerts"
	}
	return "done"
}
