package hooks

import (
	"sessionhealth/detect"
	"sessionhealth/internal/monitor"
	"sessionhealth/transcript"
)

// stop speaks only to the person: context for the agent would force another turn.
var stop = event{answer: watching(func(w *monitor.Watch, _ *transcript.HookInput) output {
	return output{person: fromAlerts(w.Alerts(detect.AtStop), w.SettingsNotice()).person}
})}
