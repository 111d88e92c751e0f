package hooks

import (
	"context"
	"time"

	"sessionhealth/internal/event"
	"sessionhealth/internal/host"
	hosts "sessionhealth/internal/host/all"
	"sessionhealth/internal/monitor"
	"sessionhealth/internal/monitor/watch"
)

var preCompact = handler{answer: func(ctx context.Context, m *monitor.Monitor, in *event.HookInput) (host.Answer, error) {
	// This is the one place where a hook waits. The input says nothing of the reply that set
	// the compaction off, and a gate that judged by the reply before could block at the context limit.
	if gater, canGate := hosts.Named(in.Host).(host.Gater); canGate && m.Settings.Gate && in.Trigger != "manual" {
		time.Sleep(gater.FlushTime())
	}
	return instruct(ctx, m, in)
}}

var instruct = watching(func(w *watch.Watch, _ *event.HookInput) host.Answer {
	instructions, blocked := w.BeforeCompaction()
	return host.Answer{Summariser: instructions, Block: blocked}
})
