package hooks

import (
	"sessionhealth/detect"
	"sessionhealth/internal/event"
	"sessionhealth/internal/host"
	"sessionhealth/internal/monitor/watch"
)

var sessionStart = handler{answer: watching(func(w *watch.Watch, in *event.HookInput) host.Answer {
	switch in.Source {
	case "compact":
		return host.Answer{Agent: w.AfterCompaction()}
	case "resume":
		return fromAlerts(w.Alerts(detect.AtResume), w.SettingsNotice())
	case "fork":
		return host.Answer{}
	}
	return fromAlerts(nil, w.StartNotice(), w.SettingsNotice())
})}
