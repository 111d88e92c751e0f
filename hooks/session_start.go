package hooks

import (
	"sessionhealth/detect"
	"sessionhealth/internal/monitor"
	"sessionhealth/transcript"
)

var sessionStart = event{answer: watching(func(w *monitor.Watch, in *transcript.HookInput) output {
	switch in.Source {
	case "compact":
		return output{agent: w.AfterCompaction()}
	case "resume":
		return fromAlerts(w.Alerts(detect.AtResume), w.SettingsNotice())
	case "fork":
		return output{}
	}
	return fromAlerts(nil, w.CheckpointNotice(), w.SettingsNotice())
})}
