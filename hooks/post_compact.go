package hooks

import (
	"context"
	"time"

	"sessionhealth/internal/event"
	"sessionhealth/internal/host"
	"sessionhealth/internal/monitor"
	"sessionhealth/internal/monitor/watch"
)

// postCompact reads the whole transcript. It is installed as async, so it may take longer.
var postCompact = handler{limit: 10 * time.Second, answer: func(ctx context.Context, m *monitor.Monitor, in *event.HookInput) (host.Answer, error) {
	return host.Answer{}, watch.RecordCompaction(ctx, m, in)
}}
