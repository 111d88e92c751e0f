package pattern

import (
	"fmt"
	"slices"

	"sessionhealth/config"
	"sessionhealth/detect/internal/track"
	"sessionhealth/internal/event"
)

var callCycle = Detector{
	Name:    "call-cycle",
	Doc:     "A round of several calls was made again and again, with the same results.",
	Rank:    85,
	Flags:   Loop | SelfHelp,
	Options: []config.Option{cycleRounds},
	Find:    findCallCycle,
}

var cycleRounds = config.Option{Key: "call_cycle_count", Default: 3, Low: 2, High: 20, Unit: "rounds"}

const longestCycle = 8

func findCallCycle(in *Input) (findings []Finding) {
	calls, rounds := in.sinceCompaction(), in.Option(cycleRounds)
	for start := 0; start < len(calls); start++ {
		for length := 2; length <= longestCycle && start+length < len(calls); length++ {
			end := start + length
			if calls[end].Input != calls[start].Input {
				continue
			}
			for end < len(calls) && sameCall(&calls[end], &calls[end-length]) {
				end++
			}
			if end-start < length*rounds || !isCycle(calls[start:start+length]) {
				continue
			}
			f := in.ofCalls(track.Pick(calls[start:end], func(*track.Call) bool { return true }), true)
			f.Count = (end - start) / length
			f.Detail = fmt.Sprintf("a round of %d calls, from %s on, was made %d times with the same results", length, calls[start].Name(), f.Count)
			f.Recipe = "These calls will tell you nothing new. Say what you are trying to find out, then take another approach or ask the user."
			findings, start = append(findings, f), end-1
			break
		}
	}
	return findings
}

func sameCall(a, b *track.Call) bool {
	return a.Input == b.Input && a.Turn == b.Turn && a.Reply != b.Reply && !a.Open() && sameResult(a, b)
}

func sameResult(a, b *track.Call) bool {
	return a.Output == b.Output || a.Failed() && a.SameError(b) || a.Outcome == event.OutcomeUnchanged
}

// isCycle is false for one call made over and over, and for a round that waits for something.
func isCycle(round []track.Call) bool {
	return slices.ContainsFunc(round, func(c track.Call) bool { return c.Input != round[0].Input }) &&
		!slices.ContainsFunc(round, func(c track.Call) bool { return c.Waits() })
}
