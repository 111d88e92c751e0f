package hooks

import (
	"context"
	"time"

	"sessionhealth/internal/monitor"
	"sessionhealth/transcript"
)

// postCompact reads the whole transcript. It is installed as async, so it may take longer.
var postCompact = event{limit: 10 * time.Second, answer: func(ctx context.Context, m *monitor.Monitor, in *transcript.HookInput) (output, error) {
	return output{}, m.RecordCompaction(ctx, in)
}}
