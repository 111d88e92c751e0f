package detect

import (
	"strings"

	"sessionhealth/internal/untrusted"
	"sessionhealth/transcript"
)

// growthTurns is how many turns the rate of growth is taken over.
const growthTurns = 5

// contextState follows the size of the context.
type contextState struct {
	// Tokens is 0 before the epoch's first reply, and First is that reply's.
	Tokens, First, Peak int
	Output              int
	Reply               uint32
	// Unsent counts the characters that came after the last reply.
	Unsent int
	// TurnStarts holds Tokens at the start of each recent turn.
	TurnStarts []int

	Epoch       uint32
	Compactions int
	Refused     bool

	Model, Requested  string
	Window, CompactAt int
}

func (c *contextState) noteUsage(e *transcript.Event) {
	if c.Tokens == 0 {
		c.First = e.Usage.Context()
		c.TurnStarts = []int{c.First}
	}
	if reply := digest(e.Reply); reply != c.Reply {
		c.Reply, c.Unsent = reply, 0
	}
	c.Tokens, c.Output, c.Refused = e.Usage.Context(), e.Usage.Output, false
	c.Peak = max(c.Peak, c.Tokens)
	c.noteModel(e.Usage)
}

func (c *contextState) noteModel(u *transcript.Usage) {
	const limit = 120
	if u.Model != "" && u.Model != c.Model {
		// An alias is requested once, and the replies then name a dated model.
		if c.Model == "" || !strings.HasPrefix(u.Model, c.Model) {
			c.Requested = ""
		}
		c.Model = untrusted.Identifier(u.Model, limit)
	}
	if u.Requested != "" && u.Requested != c.Requested {
		c.Requested = untrusted.Identifier(u.Requested, limit)
	}
	if u.Window > 0 {
		c.Window, c.CompactAt = u.Window, u.CompactAt
	}
}

func (c *contextState) startTurn() {
	if n := len(c.TurnStarts); n > 0 && c.TurnStarts[n-1] != c.Tokens {
		c.TurnStarts = push(c.TurnStarts, c.Tokens, growthTurns+1)
	}
}

// The last usage is stale until the next reply, and the boundary's own postTokens leaves
// out the system prompt, so the size is unknown.
func (c *contextState) startEpoch(id string) {
	c.Compactions++
	c.Epoch = digest(id)
	c.Tokens, c.First, c.Unsent, c.TurnStarts, c.Refused = 0, 0, 0, nil, false
}

// growth returns the mean growth of the recent turns, or 0 if there was none.
func (c *contextState) growth() int {
	points := c.TurnStarts
	if n := len(points); n > 0 && points[n-1] != c.Tokens {
		points = last(append(points[:n:n], c.Tokens), growthTurns+1)
	}
	if len(points) < 2 {
		return 0
	}
	return max(c.Tokens-points[0], 0) / (len(points) - 1)
}
