package hooks

import (
	"sessionhealth/detect"
	"sessionhealth/internal/monitor"
	"sessionhealth/transcript"
)

var userPromptSubmit = event{answer: watching(func(w *monitor.Watch, _ *transcript.HookInput) output {
	return fromAlerts(w.Alerts(detect.AtPrompt), w.SettingsNotice())
})}
