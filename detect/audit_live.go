package detect

import (
	"strings"

	"sessionhealth/transcript"
)

const (
	categoryImages = "images"
	// categoryOther is growth with nothing in the transcript to explain it, such as tools that were loaded.
	categoryOther = "other"
	// imageTokens is about what a screenshot costs. It only weighs an image against its neighbours.
	imageTokens = 1500
)

// Live is what fills the context now, in the API's own tokens. Baseline and Categories
// add up to Tokens.
type Live struct {
	Tokens *int `json:"tokens"`
	// Baseline is the epoch's first request: system prompt, tools, summary and first prompt.
	Baseline   int    `json:"baseline"`
	Categories Tally  `json:"categories"`
	ByTool     Tally  `json:"by_tool"`
	Largest    []Item `json:"largest"`
}

// liveContext shares the growth between two replies among the pieces that came between.
type liveContext struct {
	tokens, baseline int
	// held are the pieces in the context, with their real tokens.
	held []piece
	// said and heard hold the estimated pieces since the last measured reply began, by whether
	// the agent wrote them. output is the real size of what it wrote.
	said, heard []piece
	output      int
	// current holds the pieces from the start of the latest reply on, while its usage is
	// still to come: Codex reports it after the reply.
	current  []piece
	spoken   int
	reply    string
	measured bool
}

func (l *liveContext) note(e *transcript.Event) {
	if e.Kind == transcript.KindCompaction {
		*l = liveContext{}
	}
	if e.Reply != "" && e.Reply != l.reply {
		l.release()
		l.reply, l.measured = strings.Clone(e.Reply), false
	}
	if e.Kind != transcript.KindUsage {
		return
	}
	if tokens := e.Usage.Context(); !l.measured || tokens != l.tokens {
		l.measure(tokens)
		l.release()
		l.measured = true
	}
	l.output = e.Usage.Output
}

func (l *liveContext) release() {
	l.said, l.heard = append(l.said, l.current[:l.spoken]...), append(l.heard, l.current[l.spoken:]...)
	l.current, l.spoken = l.current[:0], 0
}

func (l *liveContext) add(p piece, e *transcript.Event) {
	pieces := []piece{p}
	if e.Images > 0 {
		p.category, p.kind, p.tokens = categoryImages, "image from "+p.kind, e.Images*imageTokens
		pieces = append(pieces, p)
	}
	switch {
	case !l.measured && l.reply != "":
		if l.current = append(l.current, pieces...); e.Reply != "" {
			l.spoken = len(l.current)
		}
	case e.Reply != "":
		l.said = append(l.said, pieces...)
	default:
		l.heard = append(l.heard, pieces...)
	}
}

func (l *liveContext) measure(tokens int) {
	said, heard := l.said, l.heard
	growth, first := tokens-l.tokens, l.tokens == 0
	l.tokens, l.said, l.heard = tokens, nil, nil
	if first {
		l.baseline = tokens
		return
	}
	// Older clients record a reply's output before it is complete.
	outputKnown := len(said) > 0 && 2*l.output >= weight(said)
	if outputKnown {
		revealThinking(said, l.output)
		share(said, l.output)
	}
	switch pieces := append(said, heard...); {
	case growth < 0:
		// The new pieces are there at their estimates, and the host dropped that much more of the old.
		share(pieces, min(weight(pieces), tokens))
		l.drop(weight(pieces) - growth)
		l.held = append(l.held, pieces...)
	case outputKnown && weight(heard) > 0 && growth-l.output >= weight(heard)/2:
		share(pieces[len(said):], growth-l.output)
		l.held = append(l.held, pieces...)
	case weight(pieces) > 0:
		share(pieces, growth)
		l.held = append(l.held, pieces...)
	case growth > 0:
		l.held = append(l.held, piece{category: categoryOther, tokens: growth})
	}
}

// revealThinking gives thinking, whose text is often withheld, the output that nothing else explains.
func revealThinking(said []piece, output int) {
	for i := range said {
		if said[i].category == categoryThinking {
			said[i].tokens += max(output-weight(said)*4/3, 0) // the estimate runs low for code
			return
		}
	}
}

// drop takes tokens out in the order in which a host clears them: thinking, then old results.
func (l *liveContext) drop(tokens int) {
	for _, category := range []string{categoryThinking, categoryResults, categoryImages, ""} {
		for i := 0; i < len(l.held) && tokens > 0; i++ {
			if p := &l.held[i]; p.category == category || category == "" {
				n := min(p.tokens, tokens)
				p.tokens, tokens = p.tokens-n, tokens-n
			}
		}
	}
	l.baseline -= tokens
}

func weight(pieces []piece) (sum int) {
	for i := range pieces {
		sum += pieces[i].tokens
	}
	return sum
}

// share rescales the pieces so that they add up to total exactly.
func share(pieces []piece, total int) {
	left := weight(pieces)
	for i := range pieces {
		estimate := pieces[i].tokens
		if pieces[i].tokens = total; left > 0 {
			pieces[i].tokens = int(int64(total) * int64(estimate) / int64(left))
		}
		total, left = total-pieces[i].tokens, left-estimate
	}
}

func (l *liveContext) result() Live {
	live := Live{Baseline: l.baseline, Categories: Tally{}, ByTool: Tally{}, Largest: []Item{}}
	if l.tokens > 0 {
		live.Tokens = new(l.tokens)
	}
	for i := range l.held {
		p := &l.held[i]
		if p.tokens == 0 {
			continue
		}
		live.Categories[p.category] += p.tokens
		if p.tool != "" {
			live.ByTool[p.tool] += p.tokens
		}
		if p.category != categoryOther {
			live.Largest = rank(live.Largest, p.tokens, p.label)
		}
	}
	return live
}
