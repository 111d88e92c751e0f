package install

import (
	"context"
	"os"
	"slices"

	"sessionhealth/internal/host/files"
	"sessionhealth/internal/monitor/overview"
)

type doctor struct {
	*Installer
	files.Report
	machine *files.Machine
	// registered holds the scopes that have something of ours.
	registered []files.Registration
}

// Doctor checks the registration, the settings, the folders, the transcripts and the last hook runs.
func (i *Installer) Doctor(ctx context.Context) (*files.Report, error) {
	const recent = 5
	sessions, err := overview.Latest(ctx, i.Monitor, false, recent)
	if err != nil {
		return nil, err
	}
	d := &doctor{Installer: i, Report: files.Report{Healthy: true}, machine: i.machine()}
	all := registrations(d.machine)
	d.registered = slices.DeleteFunc(slices.Clone(all), func(r files.Registration) bool { return !r.Found() })
	d.checkHostFiles(all)
	d.checkRegistration()
	d.checkBinaries()
	d.checkSettings()
	d.checkFolders()
	d.checkRuns(sessions)
	d.checkTrust()
	d.checkOpinionWait()
	d.checkOpinion(sessions)
	d.checkTranscripts(sessions)
	d.checkWindow(sessions)
	d.nameDebugLog()
	return &d.Report, nil
}

// nameDebugLog points to the answer to what doctor cannot see: why one hook said nothing.
func (d *doctor) nameDebugLog() {
	path := d.Store.Diagnostics().DebugFile()
	if info, err := os.Stat(path); err == nil {
		d.Otherwise("debug log", "%s, last written at %s; hooks add to it while SESSION_HEALTH_DEBUG=1", path, info.ModTime().Format(timeLayout))
		return
	}
	d.Otherwise("debug log", "to see why a hook was silent, start the host with SESSION_HEALTH_DEBUG=1 and read %s", path)
}

func (d *doctor) checkSettings() {
	for _, w := range d.Settings.Warnings {
		d.Add(files.StatusFault, "settings", w.Mend, "%s: %s", w.Source, w.Cause)
	}
	d.Otherwise("settings", "all valid")
}
