package hooks

import (
	"context"

	"sessionhealth/internal/event"
	"sessionhealth/internal/host"
	"sessionhealth/internal/monitor"
	"sessionhealth/internal/monitor/watch"
)

// subagentStop only catches a compaction's summary on its way to the transcript. It never answers,
// since an answer would make the subagent go on.
var subagentStop = handler{answer: func(ctx context.Context, m *monitor.Monitor, in *event.HookInput) (host.Answer, error) {
	if in.Summary == "" || in.SessionID == "" {
		return host.Answer{}, nil
	}
	return host.Answer{}, watch.NoteSummary(ctx, m, in)
}}
