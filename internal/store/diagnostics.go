package store

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/rs/zerolog"

	"sessionhealth/internal/plumbing/problem"
	"sessionhealth/internal/plumbing/textfile"
	"sessionhealth/internal/untrusted"
)

// maxFaultBytes bounds the record of faults. It is a diagnostic, so the oldest are dropped.
const maxFaultBytes = 64 << 10

// Fault is something that went wrong in a hook, which had to keep quiet about it.
type Fault struct {
	Time  time.Time `json:"time"`
	Event string    `json:"event"`
	// Host is empty if the input was not understood, and in a record from the first release.
	Host    string `json:"host"`
	Message string `json:"message"`
	// Hint is empty in a record from the first release, whose Message ends with it.
	Hint string `json:"hint"`
}

// Diagnostics is what hooks note of their own runs, for `doctor`.
type Diagnostics struct{ s *Store }

// Diagnostics returns that part of the store.
func (s *Store) Diagnostics() Diagnostics { return Diagnostics{s} }

// NoteRun records that a hook did its work.
func (d Diagnostics) NoteRun(host, event string, now time.Time) {
	if filepath.IsAbs(d.s.Dirs.State) {
		_ = touch(d.s.projectFile("runs", fileName(event)+"."+host), now)
	}
}

// LastRuns returns when each event's hook last did its work in this project, under one host or,
// if that is empty, under any. The first release did not record the host.
func (d Diagnostics) LastRuns(host string) map[string]time.Time {
	runs := map[string]time.Time{}
	entries, _ := os.ReadDir(d.s.projectFile("runs"))
	for _, entry := range entries {
		event, of, _ := strings.Cut(entry.Name(), ".")
		if info, err := entry.Info(); err == nil && (host == "" || of == "" || of == host) && info.ModTime().After(runs[event]) {
			runs[event] = info.ModTime()
		}
	}
	return runs
}

// FaultsFile returns where this project's faults are recorded.
func (d Diagnostics) FaultsFile() string { return d.s.projectFile("faults.jsonl") }

// NoteFault records a fault if it can.
func (d Diagnostics) NoteFault(host, event string, fault error, now time.Time) {
	cause, hint := problem.Split(fault)
	var buf bytes.Buffer
	logger := zerolog.New(&buf)
	logger.Error().Int("v", 1).Str("time", now.UTC().Format(time.RFC3339Nano)).Str("event", untrusted.Line(event, 40)).
		Str("host", host).Str("hint", untrusted.Identifier(hint, 300)).Msg(untrusted.Identifier(cause, 600))
	appendDiagnostic(d.FaultsFile(), maxFaultBytes, buf.Bytes())
}

// Faults returns this project's recorded faults, oldest first.
func (d Diagnostics) Faults() (faults []Fault) {
	data, _, _ := textfile.Read(d.FaultsFile(), maxFile)
	for line := range bytes.Lines(data) {
		var f Fault
		if json.Unmarshal(line, &f) == nil {
			faults = append(faults, f)
		}
	}
	return faults
}
