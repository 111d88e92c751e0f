package hooks

import (
	"sessionhealth/detect"
	"sessionhealth/internal/event"
	"sessionhealth/internal/host"
	"sessionhealth/internal/monitor/watch"
)

// postToolBatch also answers PostToolUse, on a host that has nothing better: that event
// does not fire for a failed edit.
var postToolBatch = handler{answer: watching(func(w *watch.Watch, _ *event.HookInput) host.Answer {
	if brief := w.OwedBrief(); brief != "" {
		return host.Answer{Agent: brief}
	}
	return fromAlerts(w.Alerts(detect.MidTurn))
})}
