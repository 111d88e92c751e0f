// Package all lists the hosts, and asks each in turn where the caller does not know which one
// it is dealing with.
package all

import (
	"errors"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"sessionhealth/internal/event"
	"sessionhealth/internal/host"
	"sessionhealth/internal/host/claude"
	"sessionhealth/internal/host/codex"
	"sessionhealth/internal/host/copilot"
	"sessionhealth/internal/plumbing/jsonl"
)

// All lists the hosts. The first is the default, and is asked last about a hook's input, as
// other clients copy its format.
var All = []host.Host{
	claude.Host{},
	codex.Host{},
	copilot.Host{},
}

// Named returns the host of that name, or else the default.
func Named(name string) host.Host {
	return All[max(slices.IndexFunc(All, func(h host.Host) bool { return h.Name() == name }), 0)]
}

// Titles names all the hosts, as in "a transcript of A or B".
func Titles() string {
	var titles []string
	for _, h := range All {
		titles = append(titles, h.Title())
	}
	return english.WordSeries(titles, "or")
}

// DecodeHook decodes the JSON that a host wrote to a hook's standard input.
func DecodeHook(input string) (event.HookInput, error) {
	var o jsonl.Object
	if o.Scan(strings.TrimSpace(input)) == 0 {
		return event.HookInput{}, errors.New("the input is not a JSON object")
	}
	for _, h := range slices.Backward(All) {
		if in, ok := h.DecodeHook(o); ok {
			return in, nil
		}
	}
	return event.HookInput{}, errors.New("the input is from no host that is supported")
}
