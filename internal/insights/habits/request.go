package habits

import (
	"cmp"
	_ "embed" // for the prompt
	"fmt"
	"slices"
	"strings"
	"time"

	"sessionhealth/internal/event"
	"sessionhealth/internal/untrusted"
)

// System is the system prompt of every request.
//
//go:embed prompt.md
var System string

// Schema is the form of an answer.
const Schema = `{"type":"object","required":["habits"],"properties":{"habits":{"type":"array","items":` +
	`{"type":"object","required":["title","rule","evidence"],"properties":{` +
	`"title":{"type":"string"},"rule":{"type":"string"},"written":{"type":"string"},"enforce":{"type":"string"},` +
	`"evidence":{"type":"array","items":{"type":"object","required":["session_id","line","quote"],"properties":{` +
	`"session_id":{"type":"string"},"line":{"type":"integer"},"quote":{"type":"string"}}}}}}}}}`

// These are in bytes. A request has room for several pieces, since a habit takes three sessions to show.
const (
	mostOfSessions     = 160_000
	mostOfPiece        = mostOfSessions / 6
	mostOfInstructions = 30_000
)

// Project is what one model may be shown of one project.
type Project struct {
	Instructions  []Instructions
	Conversations []*Conversation
}

// Instructions is a project's instructions file, as it is now.
type Instructions struct {
	Name, Text string
	Modified   time.Time
	// Added gives the time at which each line came, by its LineKey, where that is known.
	Added map[uint32]time.Time
}

// LineKey identifies a line of an instructions file.
func LineKey(line string) uint32 { return event.Digest(normal(line)) }

// A piece is a session, or a stretch of a long one.
type piece struct {
	*Conversation
	nth  int
	text string
}

// Requests returns the text of each request.
func (p *Project) Requests() (requests []untrusted.Sendable) {
	var pieces []piece
	for _, c := range p.Conversations {
		pieces = append(pieces, c.pieces()...)
	}
	// Every session's start comes before any session's rest, so that a few long ones cannot fill a request.
	slices.SortFunc(pieces, func(a, b piece) int { return cmp.Or(a.nth-b.nth, inOrder(a, b)) })
	instructions := p.instructions()
	for _, part := range split(pieces) {
		var text strings.Builder
		text.WriteString(instructions)
		for _, one := range slices.SortedFunc(slices.Values(part), inOrder) {
			text.WriteString(one.text)
		}
		requests = append(requests, (*untrusted.Known)(nil).Mask(text.String()))
	}
	return requests
}

func inOrder(a, b piece) int {
	return cmp.Or(a.Started.Compare(b.Started), cmp.Compare(a.ID, b.ID), a.nth-b.nth)
}

func (p *Project) instructions() string {
	var text strings.Builder
	// The short files come first, so that the long ones get the room that those leave.
	for i, file := range slices.SortedStableFunc(slices.Values(p.Instructions), func(a, b Instructions) int { return len(a.Text) - len(b.Text) }) {
		masked := untrusted.Text(file.Text)
		for _, c := range p.Conversations {
			masked = c.secrets.Known.Hide(masked)
		}
		fmt.Fprintf(&text, "=== instructions file %s\n", file.Name)
		quoted := "> " + strings.ReplaceAll(strings.TrimSpace(masked), "\n", "\n> ")
		text.WriteString(untrusted.Cut(quoted, max(mostOfInstructions-text.Len(), 0)/(len(p.Instructions)-i)) + "\n")
	}
	return cmp.Or(text.String(), "=== no instructions file\n")
}

func (c *Conversation) pieces() (list []piece) {
	for entries := c.entries; len(entries) > 0; {
		var text strings.Builder
		fmt.Fprintf(&text, "\n=== session %s", c.ID)
		if len(list) > 0 {
			text.WriteString(" (continued)")
		} else if !c.Started.IsZero() {
			fmt.Fprintf(&text, " (%s)", c.Started.UTC().Format(time.DateOnly))
		}
		text.WriteString("\n")
		for ; len(entries) > 0 && text.Len() < mostOfPiece; entries = entries[1:] {
			text.WriteString(entries[0].String())
		}
		list = append(list, piece{c, len(list), text.String()})
	}
	return list
}

// split fills each request to at least half. Where it ends depends on the sessions there and not on
// where it began, so when old sessions leave the period and new ones come, the requests between
// stay the same, and their answers still serve.
func split(pieces []piece) (parts [][]piece) {
	rank := func(p piece) uint64 { return event.Hash(p.ID, fmt.Sprint(p.nth)) }
	for start := 0; start < len(pieces); {
		size, end, cut := 0, start, 0
		for ; end < len(pieces) && size+len(pieces[end].text) <= mostOfSessions; end++ {
			if size += len(pieces[end].text); size >= mostOfSessions/2 && (cut == 0 || rank(pieces[end]) < rank(pieces[cut-1])) {
				cut = end + 1
			}
		}
		if end == len(pieces) {
			// A short remainder could show nothing by itself, so it is given the pieces before it again.
			for cut = end; start > 0 && size < mostOfSessions/2; start-- {
				size += len(pieces[start-1].text)
			}
		}
		parts, start = append(parts, pieces[start:cut]), cut
	}
	return parts
}
