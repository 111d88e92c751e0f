package files

import (
	"slices"
	"strconv"
)

// stopEvent is what every host's files call the hook at the end of a turn.
const stopEvent = "Stop"

// StopTimeout returns the shortest timeout, in seconds, that some files give our Stop hook. It is
// 0 if none of them gives one.
func (m *Machine) StopTimeout(paths ...string) int {
	var timeouts []int
	for _, path := range paths {
		root, _ := Peek(path)
		for _, h := range m.OurHandlers(root, stopEvent) {
			if seconds, _ := strconv.ParseFloat(h.Get("timeout").Text(), 64); seconds >= 1 && seconds < 1e6 {
				timeouts = append(timeouts, int(seconds))
			}
		}
	}
	if len(timeouts) == 0 {
		return 0
	}
	return slices.Min(timeouts)
}

// withRoomToWait raises the Stop hook's timeout to what the job asks for, and never lowers it: a
// shared file may serve someone who waits longer, and a host may want a changed hook trusted again.
func (j *Job) withRoomToWait(e *JSONEdit, hook Hook) Hook {
	if hook.Event == stopEvent {
		hook.Handler.Timeout = max(hook.Handler.Timeout, j.StopSeconds, j.StopTimeout(e.path))
	}
	return hook
}
