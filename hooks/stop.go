package hooks

import (
	"time"

	"sessionhealth/detect"
	"sessionhealth/internal/event"
	"sessionhealth/internal/host"
	hosts "sessionhealth/internal/host/all"
	"sessionhealth/internal/monitor"
	"sessionhealth/internal/monitor/watch"
	"sessionhealth/internal/opinion/consult"
)

// At a turn's end, anything said to the agent starts another turn. The policy says something to it
// only to send the work back.
var stop = handler{answer: watching(func(w *watch.Watch, _ *event.HookInput) host.Answer {
	out := fromAlerts(w.Alerts(detect.AtStop), w.SettingsNotice(), w.OpinionNotice())
	return host.Answer{Person: out.Person, Block: out.Agent}
})}

// awaitOpinion starts the second opinion, if it is on, and waits for as long as the person allows.
// A later answer is left to the next hook.
func (r *run) awaitOpinion(m *monitor.Monitor, in *event.HookInput) {
	job, due := consult.JobOf(m, in)
	if !due || in.ModFollows && consult.ModServes(&m.Settings) {
		return
	}
	wait := time.Duration(m.Settings.SecondOpinion.WaitSeconds * float64(time.Second))
	if registered, found := host.StopTimeout(hosts.Named(in.Host), m.Env()); found {
		wait = min(wait, max(registered-2*time.Second-time.Since(r.start), 0)) // the rest of the hook may take two
	}
	job.Awaited = time.Now().Add(wait)
	done, err := job.Start()
	if err != nil {
		r.fault(err)
		return
	}
	r.timer.Reset(wait + timeLimit)
	select {
	case <-done:
	case <-time.After(time.Until(job.Awaited)):
	}
	r.start = time.Now()
}
