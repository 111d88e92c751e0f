package hooks

import (
	"sessionhealth/detect"
	"sessionhealth/internal/monitor"
	"sessionhealth/transcript"
)

// postToolBatch also answers PostToolUse, on a host that has nothing better: that event
// does not fire for a failed edit.
var postToolBatch = event{answer: watching(func(w *monitor.Watch, _ *transcript.HookInput) output {
	return fromAlerts(w.Alerts(detect.MidTurn))
})}
