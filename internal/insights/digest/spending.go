package digest

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"time"

	"sessionhealth/internal/cost"
	"sessionhealth/internal/event"
	"sessionhealth/internal/plumbing/strs"
	"sessionhealth/internal/shell"
	"sessionhealth/internal/untrusted"
)

const (
	// These are the sizes in tokens from which a result is noted. Reading code is most of the work,
	// so a file has to be far larger than the output of a command.
	largeOutput   = 3000
	largeRead     = 10_000
	maxLoads      = 1000
	shortestBreak = time.Hour
)

// reply is the latest billed request, whose counts a later line may still replace.
type reply struct {
	Turn int
	Cost int64
	// Write is the price of a token that enters the context.
	Write int64
	Aside bool
}

func nano(usd float64) int64 { return int64(math.Round(min(usd, 1e6) * 1e9)) }

// foldCost keeps the bill down to its latest reply, and adds what that cost to the turn.
func (b *Builder) foldCost(e *event.Event) {
	bill, last := &b.bill, &b.at.Reply
	if e.Kind != event.KindUsage && e.Kind != event.KindSpent {
		bill.Meter.Fold(e)
		return
	}
	t := b.turn()
	if t.Key == 0 {
		t.Key = b.turnKey(e)
		t.Copied = e.Inherited || bill.Meter.Copied
	}
	const untouched = -1
	bill.Replies = append(bill.Replies[:0], cost.Reply{Aside: last.Aside, USD: untouched})
	bill.Fold(e)
	r := &bill.Replies[len(bill.Replies)-1]
	if r.USD == untouched {
		return
	}
	if len(bill.Replies) > 1 {
		*last = reply{Turn: len(b.d.Turns) - 1, Aside: r.Aside, Write: last.Write}
		if b.startReply(r); !r.Aside {
			b.d.ReplyID = strings.Clone(e.Reply)
		}
	}
	paid := &b.d.Turns[last.Turn]
	paid.Cost += nano(r.USD) - last.Cost
	paid.Unpriced = paid.Unpriced || !r.Priced
	last.Cost = nano(r.USD)
}

// turnKey identifies a turn by its first request. Where requests have no ids, their counts stand in,
// and those are equal for two runs of one prompt. The time is the last resort, as a copy may have its own.
func (b *Builder) turnKey(e *event.Event) uint64 {
	key := e.Request() ^ b.at.Prompt
	if !strs.IsNumber(e.Reply) { // the reader numbers the replies that have no id
		return key
	}
	return key ^ cmp.Or(b.at.TurnID, b.at.FirstCall, uint64(e.Time.UnixMilli()))
}

func (b *Builder) startReply(r *cost.Reply) {
	t := b.turn()
	if t.Replies++; r.Aside {
		return
	}
	if t.Context == 0 {
		t.Context, t.Rent, t.Stretch = r.Context, b.d.Rent, len(b.d.Compactions)
	}
	b.d.Baseline = cmp.Or(b.d.Baseline, r.Context)
	b.d.Rent += nano(r.ReadUSD)
	b.at.Reply.Write = nano(r.WriteUSD)
	// Nobody plans for a short pause, for one in the middle of a turn, or for one that an error forced.
	isBreak := t.Replies == 1 && !b.at.Stopped && b.bill.Meter.Cache.Miss.Pause >= shortestBreak
	b.at.Stopped = false
	command := b.foldModel(b.bill.Meter.Model)
	if m := r.Miss; m != nil && (m.Cause == cost.CauseModel || m.Cause == cost.CauseIdle && isBreak) {
		n := Note{Kind: ColdCache, Line: m.Line, Key: m.Cause, Tokens: m.Tokens, Cost: nano(*cmp.Or(m.USD, new(0.0)))}
		if m.Cause == cost.CauseModel {
			n.During = command
		}
		b.note(n)
	}
}

// entering is the Cost of a note about a text that enters the context now.
func (b *Builder) entering(tokens int) int64 { return int64(tokens) * (b.at.Reply.Write - b.d.Rent) }

func (b *Builder) noteSize(c *call, e *event.Event) {
	n := Note{Line: c.Line, Tokens: e.Chars / event.CharsPerToken}
	switch {
	case n.Tokens < largeOutput:
		return
	case c.Command == "" && c.Action == event.ActionRead && n.Tokens >= largeRead:
		n.Kind, n.Key, n.File = LargeRead, c.Label, c.Read
	case c.Command != "" && c.Action != event.ActionRead && c.Action != event.ActionSearch:
		n.Kind, n.Key = LargeOutput, quotable(shell.WithoutFilters(c.Label))
	}
	if n.Key != "" {
		n.Cost, n.Quote = b.entering(n.Tokens), strings.Clone(n.Key)
		b.note(n)
	}
}

func (b *Builder) foldHook(e *event.Event) {
	name, found := strings.CutPrefix(e.Source, event.SourceHook)
	tokens := e.Chars / event.CharsPerToken
	if !found || tokens == 0 {
		return
	}
	name = untrusted.Identifier(name, 60)
	for i := len(b.d.Notes) - 1; i >= 0 && b.d.Notes[i].Turn == len(b.d.Turns)-1; i-- {
		if n := &b.d.Notes[i]; n.Kind == HookOutput && n.Key == name && n.Stretch == len(b.d.Compactions) {
			n.Tokens, n.Cost = n.Tokens+tokens, n.Cost+b.entering(tokens)
			return
		}
	}
	b.note(Note{Kind: HookOutput, Line: e.Line, Key: name, Tokens: tokens, Cost: b.entering(tokens)})
}

// foldLoaded keeps the largest size of each thing, as a host sends them again after a compaction.
func (b *Builder) foldLoaded(e *event.Event) {
	if e.Loaded == nil {
		return
	}
	type origin struct{ kind, name string }
	chars := map[origin]int{}
	var order []origin
	for _, part := range e.Loaded.Parts {
		switch o := (origin{part.Kind, part.Name}); part.Kind {
		case event.PartSkillText:
			remember(&b.d.Used, part.Name)
		case event.PartInstructions, event.PartServer, event.PartSkill:
			if _, seen := chars[o]; !seen {
				order = append(order, o)
			}
			chars[o] += part.Chars
		}
	}
	source := strings.Clone(untrusted.Identifier(e.Source, 40))
	for _, o := range order {
		load := Load{o.kind, strings.Clone(untrusted.Path(o.name, 300)), source, len(b.d.Turns) - 1, e.Line, chars[o] / event.CharsPerToken, b.d.Rent}
		i := slices.IndexFunc(b.d.Loads, func(l Load) bool { return l.Name == load.Name && l.Kind == load.Kind && l.Source == source })
		if i >= 0 {
			b.d.Loads[i].Tokens = max(b.d.Loads[i].Tokens, load.Tokens)
		} else if len(b.d.Loads) < maxLoads {
			b.d.Loads = append(b.d.Loads, load)
		}
	}
}

// noteUse remembers every name under which a call could be using a server or a skill.
func (b *Builder) noteUse(c *event.Call) {
	remember(&b.d.Used, c.Tool)
	if c.Action == event.ActionOther && !strings.ContainsAny(c.Label, " /") {
		remember(&b.d.Used, c.Label)
	}
	for _, path := range c.Paths {
		b.noteSkillsRead(path)
	}
	b.noteSkillsRead(c.Command)
}

func (b *Builder) noteSkillsRead(text string) {
	for {
		folder, rest, found := strings.Cut(text, "SKILL.md")
		if !found {
			return
		}
		folder = strings.TrimRight(folder, `/\`)
		remember(&b.d.Used, folder[strings.LastIndexAny(folder, `/\ `)+1:])
		text = rest
	}
}
