package reader

import (
	"sessionhealth/internal/event"
	"sessionhealth/internal/plumbing/jsonl"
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

	Host string
	// Client is the version of the host that wrote the latest line.
	Client    string
	SessionID string
	// AgentID is set in a subagent's transcript.
	AgentID string
	Cwd     string
	Branch  string
	// Origin identifies the first message. A fork shares it with its parent.
	Origin uint64

	Repeats repeats
	// Codex has the name under which it was released. It serves any host whose records are Ordered.
	Codex    sequence
	Queue    queue
	Branches branches
}

func (c *Cursor) advance(f *File, d *jsonl.Batch[record], emit func(*event.Event)) {
	for i := range d.Records {
		r := &d.Records[i]
		offset := c.Offset + r.at.Offset
		if f.startsOwnFile(offset) {
			c.SessionID = "" // a fork's is not its base's
		}
		if f.narrow(r); !c.admit(r) {
			continue
		}
		if r.Ordered {
			c.Codex.link(&r.Record)
		} else {
			c.Queue.link(f, &r.Record, offset, c.Lines+r.at.Line)
		}
		f.prune(&c.Branches, r, offset)
		for j := range r.Events {
			e := &r.Events[j]
			e.Line, e.Time, e.Client = c.Lines+r.at.Line, r.Time, c.Client
			if e.Call != nil {
				e.Call.ResolvePaths(c.Cwd)
			}
			emit(e)
		}
	}
	c.Offset += d.Consumed
	c.Lines += d.Lines
	c.Skipped += d.Damaged
}

// admit notes what a record says of the session, and reports whether its events count.
func (c *Cursor) admit(r *record) bool {
	if r.host == "" {
		c.Unknown++
		return false
	}
	c.Known++
	c.Host = r.host
	if r.Malformed {
		c.Misshapen++
	}
	if c.SessionID == "" {
		keep(&c.SessionID, r.SessionID)
	}
	if c.Origin == 0 && r.ID != "" {
		c.Origin = event.Hash(r.ID)
		if r.Sidechain {
			keep(&c.AgentID, r.AgentID)
		}
	}
	// Version 1 clients wrote subagents into the main file. In a subagent's own file every
	// line is a side chain.
	if r.Sidechain && c.AgentID == "" {
		r.Events, r.Cwd, r.Branch = event.Spent(r.Events), "", ""
	}
	if len(r.Events) > 0 && r.ID != "" && c.Repeats.seen(r.ID, r.Time) {
		return false
	}
	keep(&c.Client, r.Client)
	keep(&c.Cwd, r.Cwd)
	keep(&c.Branch, r.Branch)
	return true
}

func keep(field *string, value string) {
	if value != "" && value != *field {
		*field = untrusted.Path(value, 1024)
	}
}

// Reporting returns fold, with a call to report before it whenever the cursor has moved.
func Reporting(c *Cursor, report func(offset int64), fold func(*event.Event)) func(*event.Event) {
	reported := c.Offset
	return func(e *event.Event) {
		if c.Offset != reported {
			reported = c.Offset
			report(reported)
		}
		fold(e)
	}
}
