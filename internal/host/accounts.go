package host

import (
	"math"
	"strings"

	"github.com/tidwall/gjson"

	"sessionhealth/internal/event"
	"sessionhealth/internal/plumbing/strs"
)

// Delegator is a host that keeps each subagent's transcript in a file of its own.
type Delegator interface {
	// Subagents lists the transcripts of a session's subagents, theirs included.
	Subagents(env Env, transcript string) []Entry
}

// Observer is a host that keeps a record of its open sessions.
type Observer interface {
	// OpenSessions returns them by id. It reports false if the client keeps no such record, so
	// that a session's absence says nothing.
	OpenSessions(env Env) (open map[string]event.Presence, recorded bool)
}

// NanoUSD reads an amount of dollars, within bounds that cannot overflow.
func NanoUSD(v gjson.Result) int64 { return int64(math.Round(min(max(v.Float(), 0), 1e9) * 1e9)) }

// UnixSeconds reads a time that is given as Unix seconds or as RFC 3339 text.
func UnixSeconds(v gjson.Result) int64 {
	if t := v.Time(); v.Type == gjson.String && !t.IsZero() {
		return t.Unix()
	}
	const year9999 = 253_370_764_800
	return int64(min(max(v.Float(), 0), year9999))
}

// NewAllowance reads the percentage used of a usage limit, and the time of its reset.
func NewAllowance(used, resetsAt gjson.Result, minutes int) event.Allowance {
	if used.Type != gjson.Number {
		return event.Allowance{}
	}
	return event.Allowance{Known: true, Hundredths: int(math.Round(100 * min(max(used.Num, 0), 1000))), ResetsAt: UnixSeconds(resetsAt), Minutes: minutes}
}

// ErrorText returns the message of an API error, without the JSON that a host may leave it in.
func ErrorText(text string) string {
	lead, body, found := strings.Cut(text, "{")
	if message := gjson.Get("{"+body[:min(len(body), 4096)], "error.message").Str; found && message != "" {
		return lead + message
	}
	return text
}

// ToolPart says whom the definition of a tool, or of a group of tools, is charged to.
func ToolPart(name string, chars int) event.Part {
	if rest, found := strings.CutPrefix(name, "mcp__"); found {
		server, _, _ := strings.Cut(rest, "__")
		return event.Part{Kind: event.PartServer, Name: server, Chars: chars}
	}
	return event.Part{Kind: event.PartTools, Chars: chars}
}

// SkillParts splits a list whose entries read "- name: description". A description may take
// several lines, and a name may hold a colon. If names are given, only they start an entry.
func SkillParts(list string, names map[string]bool) (parts []event.Part) {
	for line := range strings.Lines(list) {
		entry, listed := strings.CutPrefix(strings.TrimRight(line, "\r\n"), "- ")
		name, _, _ := strings.Cut(entry, ": ")
		if listed && name != "" && (names[name] || len(names) == 0 && !strings.Contains(name, " ")) {
			parts = append(parts, event.Part{Kind: event.PartSkill, Name: name})
		}
		if len(parts) > 0 {
			parts[len(parts)-1].Chars += strs.Chars(line)
		}
	}
	return parts
}

// Load returns parts in the form that an event holds them.
func Load(parts ...event.Part) *event.Loaded {
	if len(parts) == 0 {
		return nil
	}
	return &event.Loaded{Parts: parts}
}
