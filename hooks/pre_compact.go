package hooks

import (
	"context"
	"time"

	"sessionhealth/internal/monitor"
	"sessionhealth/transcript"
)

// flushTime is how long Claude Code takes to write out the lines that it holds.
const flushTime = 200 * time.Millisecond

var preCompact = event{answer: func(ctx context.Context, m *monitor.Monitor, in *transcript.HookInput) (output, error) {
	// This is the one place where a hook waits. The input says nothing of the reply that set
	// the compaction off, and a gate that judged by the reply before could block at the wall.
	if m.Settings.Gate && in.Trigger != "manual" {
		time.Sleep(flushTime)
	}
	return instruct(ctx, m, in)
}}

// The host pastes whatever PreCompact prints into the summariser's prompt, so it is plain text.
var instruct = watching(func(w *monitor.Watch, _ *transcript.HookInput) output {
	instructions, blocked := w.BeforeCompaction()
	return output{plain: instructions, block: blocked}
})
