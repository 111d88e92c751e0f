package install

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"time"

	"sessionhealth/internal/host/files"
	"sessionhealth/internal/monitor/overview"
	"sessionhealth/internal/plumbing/problem"
	"sessionhealth/internal/plumbing/textfile"
	"sessionhealth/internal/store"
)

func (d *doctor) checkFolders() {
	s := &d.Settings
	for _, folder := range []struct{ what, dir, setting string }{
		{"state", s.Dirs.State, "SESSION_HEALTH_HOME"},
		{"notes", s.Dirs.Notes, "SHOULD_COMPACT_HOME"},
		{"history", filepath.Dir(string(d.Store.History())), "CLAUDE_CONFIG_DIR"},
		{"log", filepath.Dir(s.LogPath), "log_path"},
		{"checkpoint", s.CheckpointDir, "checkpoint_dir"},
	} {
		if filepath.IsAbs(folder.dir) && !writable(folder.dir) {
			d.Add(files.StatusFault, "folders", "make it a writable folder, or set "+folder.setting, "the %s folder %s is not writable", folder.what, folder.dir)
		}
	}
	if err := store.CheckLog(s.LogPath); err != nil {
		cause, hint := problem.Split(err)
		d.Add(files.StatusFault, "folders", hint, "%s", cause)
	}
	d.Otherwise("folders", "all writable")
}

// writable tries a write in the folder, or in the nearest one above it that exists.
func writable(dir string) bool {
	if _, err := os.Stat(dir); textfile.Missing(err) && dir != filepath.Dir(dir) {
		return writable(filepath.Dir(dir))
	}
	f, err := os.CreateTemp(dir, ".*"+textfile.TempSuffix)
	if err != nil {
		return false
	}
	defer os.Remove(f.Name())
	_, err = f.WriteString("x")
	return f.Close() == nil && err == nil
}

const timeLayout = "2006-01-02 15:04"

func (d *doctor) checkRuns(sessions []overview.Summary) {
	const check = "hooks"
	var reported []string
	for _, f := range slices.Backward(d.Store.Diagnostics().Faults()) {
		if time.Since(f.Time) > 7*24*time.Hour || slices.Contains(reported, f.Host+f.Event) {
			continue
		}
		reported = append(reported, f.Host+f.Event)
		status, since := files.StatusFault, ""
		if d.lastRun(f.Host, f.Event).After(f.Time) {
			status, since = files.StatusWarn, " (it has worked since)"
		}
		cause, fix := f.Message, cmp.Or(f.Hint, "see "+d.Store.Diagnostics().FaultsFile())
		d.Add(status, check, fix, "a hook failed at %s %s%s: %s", f.Time.Local().Format(timeLayout), f.Event, since, cause)
	}
	if len(d.registered) == 0 {
		return
	}
	for _, s := range sessions {
		isItsHost := func(r files.Registration) bool { return r.Host == s.Host }
		if setup := setupOf(s.Host); setup != nil && !slices.ContainsFunc(d.registered, isItsHost) {
			d.Add(files.StatusWarn, files.CheckCoverage, "run "+setup.About().Install, "%s is used in this project, and session-health is not installed for it", setup.About().Title)
		}
	}
	// A session that went on well after the hooks were registered and last ran should have run them.
	const slack = 10 * time.Minute
	var newest time.Time // of the registered hosts only, as Copilot CLI also runs another host's hooks
	for _, r := range d.registered {
		fix, latest := about(r.Host).HooksFix, d.lastRun(r.Host, "")
		if latest.After(newest) {
			newest = latest
		}
		i := slices.IndexFunc(sessions, func(s overview.Summary) bool { return s.Host == r.Host && s.Prompts > 0 && s.Modified.After(r.Since) })
		if i >= 0 && latest.IsZero() {
			d.Add(files.StatusFault, check, fix, "the hooks never ran, though a session was active after they were registered")
		} else if i >= 0 && sessions[i].Modified.Sub(latest) > slack {
			d.Add(files.StatusWarn, check, fix, "the hooks last ran at %s, and a session has been active since", latest.Format(timeLayout))
		}
	}
	if !newest.IsZero() {
		d.Otherwise(check, "last ran at %s", newest.Format(timeLayout))
	} else if !d.Reported(check) {
		d.Add(files.StatusWarn, check, "start a session in this project, and run doctor again", "the hooks never ran here yet")
	}
}

// checkTrust finds a Stop hook that ran once, and has not since it was changed. Other hooks may
// run all the while, as a host that asks for trust does so for each by itself.
func (d *doctor) checkTrust() {
	for _, r := range d.registered {
		if trust, ran := about(r.Host).Trust, d.lastRun(r.Host, "Stop"); trust != "" && !ran.IsZero() && ran.Before(r.Since) {
			d.Add(files.StatusWarn, "trust", trust+", if you have not yet", "the Stop hook has not run since the hooks were changed at %s (%s)", r.Since.Format(timeLayout), &r)
		}
	}
}

// lastRun returns when a host's hook for an event last did its work. Either may be empty, for any.
func (d *doctor) lastRun(host, event string) (latest time.Time) {
	for name, at := range d.Store.Diagnostics().LastRuns(host) {
		if (event == "" || name == event) && at.After(latest) {
			latest = at
		}
	}
	return latest
}

func (d *doctor) checkTranscripts(sessions []overview.Summary) {
	const check, fix = "transcripts", "upgrade session-health; if that does not help, report it with the host's version"
	for _, s := range sessions {
		// New kinds of bookkeeping line appear with most releases of a host, and do no harm.
		// A reply that names its model was understood, even if its provider reports no usage.
		blind := s.Unknown > 10 && s.ContextTokens == nil && s.Compactions == 0 && s.Pressure.Model == ""
		switch {
		case s.Error != "":
			d.Add(files.StatusFault, check, fix, "%s", s.Cause)
		case blind || s.Unreadable > max(s.Lines/20, 1) || s.Unknown > max(s.Lines/2, 10):
			d.Add(files.StatusFault, check, fix, "%d of the %d lines of %s are not understood", s.Unreadable+s.Unknown, s.Lines, s.Session.TranscriptPath)
		case s.Unreadable > 0:
			d.Add(files.StatusWarn, check, "nothing, unless the number grows", "%d of the %d lines of %s are not understood, and were skipped", s.Unreadable, s.Lines, s.Session.TranscriptPath)
		}
	}
	if len(sessions) == 0 {
		d.Add(files.StatusWarn, check, "start a session here; if you have, check "+eachHost(", ", func(a files.About) string { return a.HomeVariable }), "none found for %s", d.Settings.Dirs.Project)
	}
	d.Otherwise(check, "the latest %d read well", len(sessions))
}

func (d *doctor) checkWindow(sessions []overview.Summary) {
	i := slices.IndexFunc(sessions, func(s overview.Summary) bool { return s.Pressure.Model != "" })
	if i < 0 {
		return
	}
	p := &sessions[i].Pressure
	if p.Unmetered {
		d.Add(files.StatusWarn, "window", "have the provider or gateway pass token counts on; patterns and checkpoints work without them",
			"the provider of %s reports no usage, so the context cannot be measured", p.Model)
	} else if p.WindowGuessed() {
		d.Add(files.StatusWarn, "window", "run `session-health install --statusline`, or set advertised_tokens",
			"the window of %s is guessed to be the default, %d tokens", p.Model, p.Window)
	}
	d.Otherwise("window", "%d tokens for %s (source: %s)", p.Window, p.Model, p.WindowSource)
}
