package hooks

import (
	"time"

	"sessionhealth/detect"
	"sessionhealth/internal/event"
	"sessionhealth/internal/host"
	"sessionhealth/internal/monitor/watch"
)

// sessionEnd makes a last scan into the log. The host cancels it after a second and a half.
var sessionEnd = handler{limit: 900 * time.Millisecond, answer: watching(func(w *watch.Watch, _ *event.HookInput) host.Answer {
	w.HandOver()
	w.Alerts(detect.AtEnd)
	return host.Answer{}
})}
