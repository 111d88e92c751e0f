package install

import (
	"cmp"
	"os/exec"
	"time"

	"sessionhealth/internal/cost"
	"sessionhealth/internal/host/files"
	"sessionhealth/internal/monitor/overview"
	"sessionhealth/internal/opinion"
	"sessionhealth/internal/opinion/ask"
	"sessionhealth/internal/store"
	"sessionhealth/internal/untrusted"
)

// checkOpinion says why the second opinion gives no answers. Each cause is only a warning, as the
// session goes on without them and most causes pass by themselves.
func (d *doctor) checkOpinion(sessions []overview.Summary) {
	const check = "second opinion"
	o, now := &d.Settings.SecondOpinion, time.Now()
	if !o.Enabled {
		return
	}
	warn := func(f store.Failure, when string) {
		d.Add(files.StatusWarn, check, cmp.Or(f.Hint, "run `session-health second-opinion` to try again"), "%s%s", when, f.Cause)
	}
	tab := d.Store.Tab().Read(now)
	if err := opinion.Capped(o, &tab); err != nil {
		warn(opinion.Describe(err), "")
	}
	failures := opinion.Desk{Settings: &d.Settings}.Failures(&tab)
	for _, p := range failures {
		warn(p.Failure, "the last request failed at "+p.Time.Local().Format(timeLayout)+": ")
	}
	if len(o.Command) > 0 && len(failures) == 0 {
		if _, err := exec.LookPath(o.Command[0]); err != nil {
			d.Add(files.StatusWarn, check, `write second_opinion.command as ["program", "argument"], with the program's full path`,
				"the command's program %q cannot be run", untrusted.Path(o.Command[0], 200))
		}
	}
	if last, found := d.lastOpinion(sessions); found && len(o.Command) == 0 && now.Sub(last.Time) < 24*time.Hour {
		// These hold for one session and start no pause, so the tab does not know of them.
		if last.Fault == opinion.ErrNearLimit.Error() || last.Fault == ask.ErrProvider.Error() {
			warn(last.Failure, "nothing was asked at "+last.Time.Local().Format(timeLayout)+": ")
		}
	}
	d.Otherwise(check, "on; today %d of %d requests, and %s of %s", tab.Started, o.DailyRequests, cost.Dollars(tab.Today.USD), cost.Dollars(o.DailyUSD))
}

// lastOpinion returns the latest line that any of the sessions has stored.
func (d *doctor) lastOpinion(sessions []overview.Summary) (last store.Opinion, found bool) {
	for i := range sessions {
		if list := d.Store.Opinions(sessions[i].Session.Key()).Recent(); len(list) > 0 && list[len(list)-1].Time.After(last.Time) {
			last, found = list[len(list)-1], true
		}
	}
	return last, found
}
