package claude

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"sessionhealth/internal/event"
	"sessionhealth/internal/host"
	"sessionhealth/internal/plumbing/textfile"
)

// OpenSessions implements host.Observer. Each client keeps a file named by its process id, and
// removes it when it exits, unless it is killed.
func (Host) OpenSessions(env host.Env) (map[string]event.Presence, bool) {
	dir := filepath.Join(env.Claude, "sessions")
	files, err := os.ReadDir(dir)
	open := map[string]event.Presence{}
	for _, file := range files {
		if !strings.HasSuffix(file.Name(), ".json") {
			continue
		}
		text, _, _ := textfile.Read(filepath.Join(dir, file.Name()), 1<<20)
		record := gjson.ParseBytes(text)
		if !host.Running(int(record.Get("pid").Int()), record.Get("procStart").Str) {
			continue
		}
		p := event.Presence{Reason: record.Get("waitingFor").Str}
		if record.Get("nameSource").Str != "derived" { // such a name is the folder's with two random characters
			p.Name = record.Get("name").Str
		}
		switch record.Get("status").Str {
		case "idle":
			p.Activity = event.ActivityIdle
		case "busy":
			p.Activity = event.ActivityBusy
		case "waiting":
			p.Activity = event.ActivityWaiting
		}
		// Two terminals may have one session open, and the one that waits matters most.
		if id := record.Get("sessionId").Str; p.Activity >= open[id].Activity {
			open[id] = p
		}
	}
	return open, err == nil
}
