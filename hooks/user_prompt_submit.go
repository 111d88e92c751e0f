package hooks

import (
	"cmp"

	"sessionhealth/detect"
	"sessionhealth/internal/event"
	"sessionhealth/internal/host"
	"sessionhealth/internal/monitor/watch"
)

var userPromptSubmit = handler{answer: watching(func(w *watch.Watch, _ *event.HookInput) host.Answer {
	if brief := cmp.Or(w.CorrectedBrief(), w.OwedBrief()); brief != "" {
		return host.Answer{Agent: brief}
	}
	return fromAlerts(w.Alerts(detect.AtPrompt), w.SettingsNotice(), w.OpinionNotice())
})}
