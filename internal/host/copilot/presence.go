package copilot

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"sessionhealth/internal/event"
	"sessionhealth/internal/host"
	"sessionhealth/internal/plumbing/textfile"
)

// OpenSessions implements host.Observer. A client leaves inuse.<pid>.lock in the folder of each
// session that it has open.
func (h Host) OpenSessions(env host.Env) (map[string]event.Presence, bool) {
	open := map[string]event.Presence{}
	sessions := h.Sessions(env, "")
	for _, s := range sessions {
		if folder := filepath.Dir(s.Path); isInUse(folder) {
			p := event.Presence{Name: chosenName(folder)}
			if tail(host.TailOf(s.Path, tailSize)).awaitsPermission() {
				p.Activity, p.Reason = event.ActivityWaiting, "permission prompt"
			}
			open[s.ID] = p
		}
	}
	return open, len(sessions) > 0
}

func isInUse(folder string) bool {
	children, _ := os.ReadDir(folder)
	for _, child := range children {
		number, isLock := strings.CutPrefix(strings.TrimSuffix(child.Name(), ".lock"), "inuse.")
		if pid, _ := strconv.Atoi(number); isLock && host.Running(pid, "") {
			return true
		}
	}
	return false
}

// chosenName returns the name that the person gave to a session. The host's own is the first prompt.
func chosenName(folder string) string {
	text, _, _ := textfile.Read(filepath.Join(folder, "workspace.yaml"), 1<<20)
	_, name, _ := strings.Cut(string(text), "\nname: ")
	name, rest, _ := strings.Cut(name, "\n")
	if !strings.Contains(rest, "user_named: true") {
		return ""
	}
	return strings.Trim(name, "\"'\r")
}
