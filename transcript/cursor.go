package transcript

import (
	"path"
	"strings"

	"sessionhealth/internal/untrusted"
)

// Cursor is a place in a transcript, with what the reader must remember to go on from
// there. The zero value is the start. It is bounded, and survives a trip through JSON.
type Cursor struct {
	Offset int64
	Lines  int
	// Skipped counts damaged and overlong lines.
	Skipped int
	// Known and Unknown count records by whether a reader knows their type. Misshapen
	// counts messages that lack what the reader needs.
	Known, Unknown, Misshapen int

	Host      string
	SessionID string
	// AgentID is set in a subagent's transcript.
	AgentID string
	Cwd     string
	Branch  string
	// Origin identifies the first message. A fork shares it with its parent.
	Origin uint64

	Repeats repeats
	Codex   codexSequence
}

func (c *Cursor) advance(d decoded, emit func(*Event)) {
	for i := range d.records {
		r := &d.records[i]
		if !c.admit(r) {
			continue
		}
		for j := range r.events {
			e := &r.events[j]
			e.Line, e.Time = c.Lines+r.line, r.time
			if r.host == HostCodex {
				c.Codex.link(e)
			}
			if e.Call != nil {
				e.Call.resolvePaths(c.Cwd)
			}
			emit(e)
		}
	}
	c.Offset += d.consumed
	c.Lines += d.lines
	c.Skipped += d.damaged
}

// admit notes what a record says of the session, and reports whether its events count.
func (c *Cursor) admit(r *record) bool {
	if r.host == "" {
		c.Unknown++
		return false
	}
	c.Known++
	c.Host = r.host
	if r.misshapen {
		c.Misshapen++
	}
	if c.SessionID == "" {
		keep(&c.SessionID, r.sessionID)
	}
	if c.Origin == 0 && r.uuid != "" {
		c.Origin = Hash(r.uuid)
		if r.sidechain {
			keep(&c.AgentID, r.agentID)
		}
	}
	// Version 1 clients wrote subagents into the main file. In a subagent's own file every
	// line is a side chain.
	if r.sidechain && c.AgentID == "" {
		return false
	}
	if len(r.events) > 0 && r.uuid != "" && c.Repeats.seen(r.uuid, r.time) {
		return false
	}
	keep(&c.Cwd, r.cwd)
	keep(&c.Branch, r.branch)
	return true
}

func keep(field *string, value string) {
	if value != "" && value != *field {
		*field = untrusted.Path(value, 1024)
	}
}

func (c *Call) resolvePaths(dir string) {
	for i, p := range c.Paths {
		c.Paths[i] = resolvePath(dir, p)
	}
}

// resolvePath works on text alone: the transcript may come from another system.
func resolvePath(dir, p string) string {
	switch {
	case dir == "" || hasAnyPrefix(p, "/", `\`, "~") || (len(p) > 1 && p[1] == ':'):
		return p
	case strings.Contains(dir, `\`):
		return dir + `\` + strings.ReplaceAll(path.Clean(p), "/", `\`)
	}
	return path.Join(dir, p)
}
