package copilot

import (
	"context"
	"iter"
	"os"
	"slices"
	"strings"
	"time"

	"sessionhealth/internal/event"
	"sessionhealth/internal/host"
	"sessionhealth/internal/plumbing/jsonl"
)

// A tail is the end of a session's file.
type tail string

// anyAgent stands for whichever agent wrote last.
const anyAgent = "*"

// await returns the tail once it passes a test, or when the time is up. The host writes its lines
// about 100 ms after the last thing that happened.
func await(ctx context.Context, path string, limit time.Duration, test func(tail) bool) (t tail) {
	size := int64(-1)
	host.Poll(ctx, limit, func() bool {
		info, err := os.Stat(path)
		if err != nil || info.Size() == size {
			return false
		}
		size, t = info.Size(), tail(host.TailOf(path, tailSize))
		return test(t)
	})
	return t
}

// tailSize covers a reply with its calls, and the outputs that the host repeats in a hook's line.
const tailSize = 256 << 10

// backward yields the type and the data of one agent's lines, from the last on. The data is good only
// until the next.
func (t tail) backward(agent string) iter.Seq2[string, jsonl.Value] {
	return func(yield func(string, jsonl.Value) bool) {
		var o jsonl.Object
		for rest := string(t); rest != ""; {
			start := strings.LastIndexByte(rest[:len(rest)-1], '\n') + 1
			line := rest[start:]
			rest = rest[:start]
			if o.Scan(line) == 0 || agent != anyAgent && o.Member("agentId").Text() != agent {
				continue
			}
			if !yield(o.Member("type").Text(), o.Member("data")) {
				return
			}
		}
	}
}

// openCalls returns the calls of an agent's latest reply that have no result yet.
func (t tail) openCalls(agent string) (calls []event.Event) {
	var answered []string
	for kind, data := range t.backward(agent) {
		if kind == "tool.execution_complete" {
			answered = append(answered, data.Member("toolCallId").Text())
		} else if kind == "assistant.message" {
			for request := range data.Member("toolRequests").Elements() {
				if !slices.Contains(answered, request.Member("toolCallId").Text()) {
					calls = append(calls, decodeRequest(request))
				}
			}
			break
		}
	}
	return calls
}

// sentBackWith returns the reason with which a Stop hook has just sent the main agent back, or "".
func (t tail) sentBackWith() string {
	for kind, data := range t.backward("") {
		if kind == "user.message" || kind == "assistant.message" {
			break
		} else if reason := blockReason(data); kind == "hook.end" && reason != "" {
			return reason
		}
	}
	return ""
}

// awaitsPermission reports whether the last thing that happened is a question whether a call may run.
func (t tail) awaitsPermission() bool {
	var answered []string
	for kind, data := range t.backward(anyAgent) {
		switch id := data.Member("requestId").Text(); kind {
		case "permission.completed":
			answered = append(answered, id)
		case "permission.requested":
			if !slices.Contains(answered, id) {
				return true
			}
		case "assistant.message", "abort", "session.resume":
			return false
		}
	}
	return false
}
