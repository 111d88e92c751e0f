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
func (f *Folder) foldCost(e *event.Event) {
	b, last := &f.bill, &f.at.Reply
	if e.Kind != event.KindUsage && e.Kind != event.KindSpent {
		b.Meter.Fold(e)
		return
	}
	t := f.turn()
	if t.Key == 0 {
		t.Key = f.turnKey(e)
		t.Copied = e.Inherited || b.Meter.Copied
	}
	const untouched = -1
	b.Replies = append(b.Replies[:0], cost.Reply{Aside: last.Aside, USD: untouched})
	b.Fold(e)
	r := &b.Replies[len(b.Replies)-1]
	if r.USD == untouched {
		return
	}
	if len(b.Replies) > 1 {
		*last = reply{Turn: len(f.d.Turns) - 1, Aside: r.Aside, Write: last.Write}
		f.startReply(r)
	}
	paid := &f.d.Turns[last.Turn]
	paid.Cost += nano(r.USD) - last.Cost
	paid.Unpriced = paid.Unpriced || !r.Priced
	last.Cost = nano(r.USD)
}

// turnKey identifies a turn by its first request. Where requests have no ids, their counts stand in,
// and those are equal for two runs of one prompt. The time is the last resort, as a copy may have its own.
func (f *Folder) turnKey(e *event.Event) uint64 {
	key := e.Request() ^ f.at.Prompt
	if !strs.IsNumber(e.Reply) { // the reader numbers the replies that have no id
		return key
	}
	return key ^ cmp.Or(f.at.TurnID, f.at.FirstCall, uint64(e.Time.UnixMilli()))
}

func (f *Folder) startReply(r *cost.Reply) {
	t := f.turn()
	if t.Replies++; r.Aside {
		return
	}
	if t.Context == 0 {
		t.Context, t.Rent, t.Stretch = r.Context, f.d.Rent, len(f.d.Compactions)
	}
	f.d.Baseline = cmp.Or(f.d.Baseline, r.Context)
	f.d.Rent += nano(r.ReadUSD)
	f.at.Reply.Write = nano(r.WriteUSD)
	// Nobody plans for a short pause, for one in the middle of a turn, or for one that an error forced.
	isBreak := t.Replies == 1 && !f.at.Stopped && f.bill.Meter.Cache.Miss.Pause >= shortestBreak
	f.at.Stopped = false
	if m := r.Miss; m != nil && (m.Cause == cost.CauseModel || m.Cause == cost.CauseIdle && isBreak) {
		f.note(Note{Kind: ColdCache, Line: m.Line, Key: m.Cause, Tokens: m.Tokens, Cost: nano(*cmp.Or(m.USD, new(0.0)))})
	}
}

// entering is the Cost of a note about a text that enters the context now.
func (f *Folder) entering(tokens int) int64 { return int64(tokens) * (f.at.Reply.Write - f.d.Rent) }

func (f *Folder) noteSize(c *call, e *event.Event) {
	n := Note{Line: c.Line, Tokens: e.Chars / event.CharsPerToken}
	switch {
	case n.Tokens < largeOutput:
		return
	case c.Command == "" && c.Action == event.ActionRead && n.Tokens >= largeRead:
		n.Kind, n.Key = LargeRead, c.Label
	case c.Command != "" && c.Action != event.ActionRead && c.Action != event.ActionSearch:
		n.Kind, n.Key = LargeOutput, quotable(shell.WithoutFilters(c.Label))
	}
	if n.Key != "" {
		n.Cost = f.entering(n.Tokens)
		f.note(n)
	}
}

func (f *Folder) foldHook(e *event.Event) {
	name, found := strings.CutPrefix(e.Source, event.SourceHook)
	tokens := e.Chars / event.CharsPerToken
	if !found || tokens == 0 {
		return
	}
	name = untrusted.Identifier(name, 60)
	for i := len(f.d.Notes) - 1; i >= 0 && f.d.Notes[i].Turn == len(f.d.Turns)-1; i-- {
		if n := &f.d.Notes[i]; n.Kind == HookOutput && n.Key == name && n.Stretch == len(f.d.Compactions) {
			n.Tokens, n.Cost = n.Tokens+tokens, n.Cost+f.entering(tokens)
			return
		}
	}
	f.note(Note{Kind: HookOutput, Line: e.Line, Key: name, Tokens: tokens, Cost: f.entering(tokens)})
}

// foldLoaded keeps the largest size of each thing, as a host sends them again after a compaction.
func (f *Folder) foldLoaded(e *event.Event) {
	if e.Loaded == nil {
		return
	}
	type origin struct{ kind, name string }
	chars := map[origin]int{}
	var order []origin
	for _, part := range e.Loaded.Parts {
		switch o := (origin{part.Kind, part.Name}); part.Kind {
		case event.PartSkillText:
			remember(&f.d.Used, part.Name)
		case event.PartInstructions, event.PartServer, event.PartSkill:
			if _, seen := chars[o]; !seen {
				order = append(order, o)
			}
			chars[o] += part.Chars
		}
	}
	source := strings.Clone(untrusted.Identifier(e.Source, 40))
	for _, o := range order {
		load := Load{o.kind, strings.Clone(untrusted.Path(o.name, 300)), source, len(f.d.Turns) - 1, e.Line, chars[o] / event.CharsPerToken, f.d.Rent}
		i := slices.IndexFunc(f.d.Loads, func(l Load) bool { return l.Name == load.Name && l.Kind == load.Kind && l.Source == source })
		if i >= 0 {
			f.d.Loads[i].Tokens = max(f.d.Loads[i].Tokens, load.Tokens)
		} else if len(f.d.Loads) < maxLoads {
			f.d.Loads = append(f.d.Loads, load)
		}
	}
}

// noteUse remembers every name under which a call could be using a server or a skill.
func (f *Folder) noteUse(c *event.Call) {
	remember(&f.d.Used, c.Tool)
	if c.Action == event.ActionOther && !strings.ContainsAny(c.Label, " /") {
		remember(&f.d.Used, c.Label)
	}
	for _, path := range c.Paths {
		f.noteSkillsRead(path)
	}
	f.noteSkillsRead(c.Command)
}

func (f *Folder) noteSkillsRead(text string) {
	for {
		folder, rest, found := strings.Cut(text, "SKILL.md")
		if !found {
			return
		}
		folder = strings.TrimRight(folder, `/\`)
		remember(&f.d.Used, folder[strings.LastIndexAny(folder, `/\ `)+1:])
		text = rest
	}
}
