package host

import (
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"sessionhealth/internal/event"
	"sessionhealth/internal/plumbing/jsonl"
)

// Record is one JSON object of a transcript, decoded with no knowledge of the others.
type Record struct {
	Events []event.Event
	// Malformed is set for a known type of line that lacks what the reader needs.
	Malformed bool
	// Ordered is set if only the order of the lines says which running command, and perhaps which
	// reply, an event belongs to. The reader then fills those in.
	Ordered bool
	// Role is set for a line whose meaning depends on other lines.
	Role Role
	// ListsInnerCalls is set if the line shows that this transcript has a line for each call that
	// a script makes.
	ListsInnerCalls bool

	// ID is the line's own, by which one that is written twice is known.
	ID   string
	Time time.Time
	// Sidechain is set for a line of a subagent.
	Sidechain          bool
	SessionID, AgentID string
	Cwd, Branch        string
	// Client is the version of the host.
	Client string
}

// Role says how a line bears on the lines around it.
type Role uint8

// The roles.
const (
	// RoleScript is a call that runs a script. Its event says what the script's text suggests.
	RoleScript Role = iota + 1
	// RoleInnerCall is a call that a script made, with its result.
	RoleInnerCall
	// RoleTurnStart and RoleTurnEnd enclose a turn. Its second prompt was typed in mid-turn.
	RoleTurnStart
	RoleTurnEnd
	// RoleQueued is a message that waits for the agent. Its event counts only if RoleDelivered
	// hands it over in mid-turn. After RoleDequeued it starts a turn and has a line of its own,
	// and RoleWithdrawn takes back all that wait.
	RoleQueued
	RoleDelivered
	RoleDequeued
	RoleWithdrawn
	// RoleSentBack is a Stop hook giving the agent another turn. The host then writes the text of the
	// line's event as a prompt, though nobody typed it.
	RoleSentBack
)

// Add appends an event.
func (r *Record) Add(e event.Event) { r.Events = append(r.Events, e) }

// Count reads a number of tokens, within bounds that no sum can overflow.
func Count(v gjson.Result) int { return int(min(max(v.Float(), 0), 1<<29)) }

// PlainText is TextOf for a value that has been decoded.
func PlainText(content gjson.Result) (text string, images int) {
	if !content.IsArray() {
		return content.Str, 0
	}
	return TextOf(jsonl.Index(content))
}

// TextOf joins the text of a string or of a list of blocks, and counts its images.
func TextOf(content jsonl.Value) (text string, images int) {
	if !content.IsArray() {
		return content.Text(), 0
	}
	var parts []string
	for block := range content.Elements() {
		for key, v := range block.Members() {
			switch {
			case key == "text":
				parts = append(parts, v.Text())
			case key == "type" && strings.HasSuffix(v.Text(), "image"):
				images++
			}
		}
	}
	return strings.Join(parts, "\n"), images
}

// IsSlashCommand recognises a command as a hook gets it, with no tags. A path is not one.
func IsSlashCommand(text string) bool {
	name, ok := strings.CutPrefix(text, "/")
	if end := strings.IndexAny(name, " \n"); end >= 0 {
		name = name[:end]
	}
	return ok && name != "" && !strings.ContainsAny(name, "/.")
}
