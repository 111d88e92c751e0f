package claude

import (
	"strconv"
	"strings"

	"sessionhealth/internal/event"
	"sessionhealth/internal/host"
	"sessionhealth/internal/host/claude/limits"
	"sessionhealth/internal/plumbing/jsonl"
)

// announcedWindow reads a notice such as "compacts near 400k tokens instead of 1m" or "Raised …
// from 400k to 725k tokens". The new size is the one that "tokens" follows.
func announcedWindow(notice string) int {
	before, _, found := strings.Cut(strings.ToLower(notice), " tokens")
	size := strings.ReplaceAll(before[strings.LastIndexByte(before, ' ')+1:], ",", "")
	n, err := strconv.ParseFloat(strings.NewReplacer("k", "e3", "m", "e6").Replace(size), 64)
	if plausible := n >= 10_000 && n <= 1e8; !found || err != nil || !plausible {
		return 0
	}
	return int(n)
}

// readStatusLine works out the window that the host compacts by. Newer clients give the context
// as a whole percentage of it, and older ones as a percentage of the full window.
func readStatusLine(in *event.HookInput, o jsonl.Object) {
	context := o.Get("context_window")
	usage := context.Get("current_usage")
	in.Tokens = host.Count(usage.Get("input_tokens")) + host.Count(usage.Get("cache_read_input_tokens")) + host.Count(usage.Get("cache_creation_input_tokens"))
	tokens := in.Tokens
	if tokens == 0 {
		tokens = host.Count(context.Get("total_input_tokens"))
	}
	percent := context.Get("used_percentage").Float()
	if tokens == 0 || percent < 2 || percent >= 100 {
		return
	}
	r := event.Range{Least: int(100 * float64(tokens) / (percent + 0.5)), Most: int(100*float64(tokens)/(percent-0.5)) + 1}
	if client := o.Get("version").Str; limits.ChoosesItsWindow(client) || client == "" && r.Most < in.Window {
		in.CompactWindow = r
	}
}
