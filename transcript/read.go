package transcript

import (
	"sessionhealth/internal/event"
	hosts "sessionhealth/internal/host/all"
	"sessionhealth/internal/host/claude"
	"sessionhealth/internal/host/codex"
	"sessionhealth/internal/reader"
)

// The hosts, as Cursor.Host names them.
const (
	HostClaude = claude.Name
	HostCodex  = codex.Name
)

// File is an open transcript. Its Read passes on the events after a Cursor.
type File = reader.File

// Cursor is a place in a transcript, with what the reader must remember to go on from there.
// The zero value is the start. It is bounded, and survives a trip through JSON.
type Cursor = reader.Cursor

// Open opens a transcript of either host.
func Open(path string) (*File, error) { return reader.Open(path) }

// HookInput is what a host gives to a hook or to a status line.
type HookInput = event.HookInput

// ParseHookInput decodes the JSON that a host wrote to a hook's standard input.
func ParseHookInput(input string) (HookInput, error) { return hosts.DecodeHook(input) }
