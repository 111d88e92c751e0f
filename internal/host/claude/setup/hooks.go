package setup

import (
	"context"
	"os/exec"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"sessionhealth/internal/host/files"
)

// knownEvents gives the first client that has each event. An event that a client does not
// know stops it at a warning on every start.
var knownEvents = []struct {
	name  string
	since clientVersion
	// instead is the event to use on an older client.
	instead string
}{
	{name: "SessionStart", since: clientVersion{1, 0, 62}},
	{name: "UserPromptSubmit", since: clientVersion{1, 0, 54}},
	{name: "PostToolBatch", since: clientVersion{2, 1, 118}, instead: "PostToolUse"},
	{name: "Stop", since: clientVersion{1, 0, 38}},
	{name: "PreCompact", since: clientVersion{1, 0, 48}},
	{name: "PostCompact", since: clientVersion{2, 1, 76}},
	{name: "SessionEnd", since: clientVersion{1, 0, 85}},
	{name: "SubagentStop", since: clientVersion{1, 0, 41}},
}

// execFormSince is the first client that runs a hook with no shell.
var execFormSince = clientVersion{2, 1, 139}

func hooks(j *files.Job, program string) (events []files.Hook) {
	client := parseVersion(j.Once("client version", func() string { return askVersion(j.Machine) }))
	handler := files.Handler{Type: "command", Command: files.Quote(program) + " hook", Timeout: 5}
	if runtime.GOOS == "windows" && client.has(execFormSince) { // the shell may be Git Bash or PowerShell, which quote differently
		handler.Command, handler.Args = program, []string{"hook"}
	}
	for _, e := range knownEvents {
		event := files.Hook{Event: e.name, Handler: handler}
		if e.name == "PostCompact" {
			event.Handler.Async, event.Handler.Timeout = true, 15
		}
		if !client.has(e.since) {
			j.Note("Your Claude Code is too old for %s. Install again after you update it.", e.name)
			event.Event = e.instead
		}
		if event.Event != "" {
			events = append(events, event)
		}
	}
	return events
}

// A clientVersion is that of Claude Code. It is nil if there is no client to ask.
type clientVersion []int

func askVersion(m *files.Machine) string {
	client, found := m.LookPath("claude")
	if !found {
		return ""
	}
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Second)
	defer cancel()
	command := exec.CommandContext(ctx, client, "--version")
	command.WaitDelay = time.Second
	out, _ := command.Output()
	number, _, _ := strings.Cut(strings.TrimSpace(string(out)), " ")
	return number
}

func parseVersion(number string) (v clientVersion) {
	for part := range strings.SplitSeq(number, ".") {
		n, err := strconv.Atoi(part)
		if err != nil {
			return nil
		}
		v = append(v, n)
	}
	return v
}

func (v clientVersion) has(since clientVersion) bool {
	return v == nil || slices.Compare(v, since) >= 0
}
