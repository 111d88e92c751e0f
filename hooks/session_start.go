package hooks

import (
	"context"
	"time"

	"sessionhealth/detect"
	"sessionhealth/internal/monitor"
	"sessionhealth/transcript"
)

var sessionStart = event{answer: func(ctx context.Context, m *monitor.Monitor, in *transcript.HookInput) (output, error) {
	defer m.Store.Sweep(time.Now()) // SessionEnd does not run when the host is killed
	return greet(ctx, m, in)
}}

var greet = watching(func(w *monitor.Watch, in *transcript.HookInput) output {
	switch in.Source {
	case "compact":
		return output{agent: w.AfterCompaction()}
	case "resume":
		return fromAlerts(w.Alerts(detect.AtResume), w.SettingsNotice())
	case "fork":
		return output{}
	}
	return fromAlerts(nil, w.CheckpointNotice(), w.SettingsNotice())
})
