package pressure

import (
	"cmp"
	"strings"

	"sessionhealth/internal/event"
	"sessionhealth/internal/plumbing/bounded"
	"sessionhealth/internal/untrusted"
)

// growthTurns is how many turns the rate of growth is taken over.
const growthTurns = 5

const nameLimit = 120

// Context follows the size of the context.
type Context struct {
	// Tokens is 0 before the first reply since a compaction, and First is that reply's.
	Tokens, First int
	Output        int
	Reply         uint32
	// RepliedAt is when the latest reply came, in Unix seconds.
	RepliedAt int64
	// Unsent counts the characters that came after the last reply.
	Unsent int
	// TurnStarts holds Tokens at the start of each recent turn.
	TurnStarts []int
	// Unmeasured is set once a reply has begun with no token counts, and Unmetered once it has
	// ended without them.
	Unmeasured, Unmetered bool

	// Epoch identifies the last compaction or rewind. Levels are announced once in each epoch.
	Epoch       uint32
	Compactions int
	Refused     bool
	// Kept is the size that a rewind went back to, if one started the epoch. RewindLine is where
	// that was.
	Kept, RewindLine int
	// RewoundUnseen is set until the next reply if a compaction was the first sign of a rewind.
	// The hooks of that compaction took the abandoned branch for the live one.
	RewoundUnseen bool

	Host, Client, Model, Requested string
	// Switches counts the changes of model.
	Switches          int
	Window, CompactAt int
	Observed
}

// Fold takes in an event.
func (c *Context) Fold(e *event.Event) {
	switch e.Kind {
	case event.KindUsage:
		c.noteUsage(e)
	case event.KindModel:
		c.noteModel(e.Usage)
	case event.KindUnmetered:
		c.noteModel(e.Usage)
		c.Unmetered = true
	case event.KindText, event.KindCall:
		c.Unmeasured = c.Tokens == 0 && !e.FromHook()
	case event.KindTurnEnd, event.KindPrompt:
		c.Unmetered = c.Unmetered || c.Unmeasured
	case event.KindRefusal:
		c.Refused = true
	case event.KindCompactWindow:
		c.noteAnnouncement(e.Tokens)
	case event.KindCompaction:
		c.noteCompaction(e)
	case event.KindRewind:
		c.noteRewind(e)
	}
	if e.Reply == "" && !e.FromHook() {
		c.Unsent += e.Chars
	}
}

func (c *Context) noteUsage(e *event.Event) {
	c.noteModel(e.Usage)
	if c.Tokens == 0 {
		c.First = e.Usage.Context()
		c.TurnStarts = []int{c.First}
	}
	if reply := event.Digest(e.Reply); reply != c.Reply {
		c.Reply, c.Unsent = reply, 0
	}
	c.Tokens, c.Output, c.RepliedAt = e.Usage.Context(), e.Usage.Output, e.Time.Unix()
	c.Refused, c.RewoundUnseen, c.Unmeasured, c.Unmetered = false, false, false, false
	if e.Client != c.Client {
		c.Client = untrusted.Identifier(e.Client, nameLimit)
	}
	c.noteSize(c.Tokens)
}

// noteModel takes in what the host says of the model and its window.
func (c *Context) noteModel(u *event.Usage) {
	c.Host = cmp.Or(u.Host, c.Host)
	switched := false
	if u.Model != "" && u.Model != c.Model {
		// An alias is requested once, and the replies then name a dated model.
		if c.Model == "" || !strings.HasPrefix(u.Model, c.Model) {
			switched, c.Requested = c.Model != "", ""
		}
		c.Model = untrusted.Identifier(u.Model, nameLimit)
	}
	if u.Requested != "" && u.Requested != c.Requested {
		switched = switched || c.Requested != "" && isVariant(u.Requested) != isVariant(c.Requested)
		c.Requested = untrusted.Identifier(u.Requested, nameLimit)
	}
	if switched {
		c.Switches++
		c.Observed = Observed{}
	}
	if u.Window > 0 {
		c.Window, c.CompactAt = u.Window, u.CompactAt
	}
}

// isVariant reports whether a model's name ends in a variant, such as [1m]. Replies leave that out.
func isVariant(model string) bool { return strings.Contains(model, "[") }

// StartTurn marks a point from which growth is measured.
func (c *Context) StartTurn() {
	if n := len(c.TurnStarts); n > 0 && c.TurnStarts[n-1] != c.Tokens {
		c.TurnStarts = bounded.Push(c.TurnStarts, c.Tokens, growthTurns+1)
	}
}

// noteCompaction starts an epoch. The last usage is stale until the next reply, and a host's own
// figure leaves out the system prompt, so the size is unknown.
func (c *Context) noteCompaction(e *event.Event) {
	c.observeCompaction(e)
	c.Compactions++
	c.Unmeasured = false
	c.Epoch, c.Kept, c.RewoundUnseen = event.Digest(e.ID), 0, c.RewindLine > 0 && c.RewindLine == e.Line
	c.Tokens, c.First, c.Unsent, c.TurnStarts, c.Refused = 0, 0, 0, nil, false
}

// noteRewind starts an epoch, so that the levels above the present size are announced again.
func (c *Context) noteRewind(e *event.Event) {
	c.Epoch, c.Kept, c.RewindLine = event.Digest("rewind", e.ID), c.Tokens, e.Line
}

// growth returns the mean growth of the recent turns, or 0 if there was none.
func (c *Context) growth() int {
	points := c.TurnStarts
	if n := len(points); n > 0 && points[n-1] != c.Tokens {
		points = bounded.Last(append(points[:n:n], c.Tokens), growthTurns+1)
	}
	if len(points) < 2 {
		return 0
	}
	return max(c.Tokens-points[0], 0) / (len(points) - 1)
}
