package hooks

import (
	"time"

	"sessionhealth/detect"
	"sessionhealth/internal/monitor"
	"sessionhealth/transcript"
)

// sessionEnd makes a last scan into the log. The host cancels it after a second and a half.
var sessionEnd = event{limit: 900 * time.Millisecond, answer: watching(func(w *monitor.Watch, _ *transcript.HookInput) output {
	w.Alerts(detect.AtEnd)
	return output{}
})}
