package host

import "sessionhealth/internal/event"

// Completer is a host whose hooks are told too little to work with.
type Completer interface {
	// CompleteHook fills in the rest from the host's files, and may wait for them for under a second. It reports false if
	// this run has nothing to do.
	CompleteHook(env Env, in *event.HookInput) (serve bool)
}

// SilentCompactor is a host that runs no hook after a compaction, so that the brief goes with the
// next one that the agent hears.
type SilentCompactor interface{ CompactsSilently() }

// Interleaver is a host that writes a subagent's lines into the session's own transcript.
type Interleaver interface{ SharesFiles() }
