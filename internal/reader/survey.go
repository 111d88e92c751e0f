package reader

import (
	"context"
	"math"
	"slices"
	"sort"

	"sessionhealth/internal/host"
	hosts "sessionhealth/internal/host/all"
	"sessionhealth/internal/plumbing/bounded"
	"sessionhealth/internal/plumbing/jsonl"
)

// survey reads only how the lines are linked, and notes in b which parts were taken back. It
// returns where the latest rewind is.
func (f *File) survey(ctx context.Context, b *branches) (latest int64, err error) {
	type line struct {
		host.Link
		offset int64
	}
	link := func(o jsonl.Object, at jsonl.Position, l *line) {
		for _, h := range hosts.All {
			if *l = (line{h.Link(o), at.Offset}); l.Kind != 0 {
				return
			}
		}
		*l = line{}
	}
	t := tree{messages: map[uint64]int64{host.Root: rootOffset}, forks: map[int64]int64{}, last: rootOffset, turnStart: -1}
	var done int64
	err = jsonl.Read(ctx, f.lines, 0, link, func(batch *jsonl.Batch[line]) {
		for _, l := range batch.Records {
			t.add(l.Link, done+l.offset)
		}
		done += batch.Consumed
	})
	if err != nil {
		return 0, err
	}
	b.Surveyed, b.Ahead, b.Rewound = done, t.abandoned, len(t.jumps) > 0
	b.Latest = slices.Clone(bounded.Last(t.abandoned, keptSpans))
	if b.Rewound {
		latest = t.jumps[len(t.jumps)-1].End
	}
	return latest, nil
}

const rootOffset = -1

// tree finds the rewinds of a conversation. Walking back from the last line would not do: parallel
// calls and hooks branch off all the time, and their lines count.
type tree struct {
	// messages gives the offset of each line by its id. For an aside, it gives that of the message
	// that the aside follows. last is the latest message's, and lastReply the latest reply's.
	messages        map[uint64]int64
	last, lastReply int64
	// forks gives, for a message that a prompt has followed, the offset of the first such prompt.
	forks map[int64]int64
	// first is the first prompt, and answered is set once a line has named it as its parent.
	first    host.Link
	answered bool

	// turns holds where each live turn starts. turnStart is that of a turn that has had no prompt
	// yet, or else -1, and marksTurns is set if the transcript says where turns start.
	turns      []int64
	turnStart  int64
	marksTurns bool

	// Each jump says that from its End, the conversation goes on as it stood at its Start.
	jumps     []span
	abandoned []span
}

func (t *tree) add(l host.Link, offset int64) {
	if l.ID == 0 {
		t.addUnlinked(l, offset)
		return
	}
	if _, repeated := t.messages[l.ID]; repeated {
		return
	}
	t.answered = t.answered || l.Parent == t.first.ID && l.Parent != 0
	parent, known := t.messages[l.Parent]
	if l.Kind == host.LinkAside {
		if !known {
			parent = t.last
		}
		t.messages[l.ID] = parent
		return
	}
	t.messages[l.ID], t.last = offset, offset
	if t.first.ID == 0 && l.Kind == host.LinkPrompt {
		t.first = l
	}
	if l.Kind == host.LinkReply {
		t.lastReply = offset
	}
	if known && l.Kind != host.LinkResult {
		t.attach(l, parent, offset)
	}
}

// attach takes in a message whose parent is known.
func (t *tree) attach(l host.Link, parent, offset int64) {
	sibling, hasSibling := t.forks[parent]
	if l.Kind == host.LinkPrompt && !hasSibling {
		t.forks[parent] = offset
	}
	// A log in which no line has a parent, or in which two sessions were joined, has many roots.
	anotherRoot := l.Parent == host.Root && (!t.answered || l.Session != t.first.Session)
	// Some clients write the command to compact as a prompt, and then pass over it.
	passesCommand := l.Kind == host.LinkCompaction && t.lastReply < sibling
	if hasSibling && l.Kind != host.LinkReply && !anotherRoot && !passesCommand {
		t.jump(sibling, offset)
	} else if t.isAbandoned(parent) {
		// The session is open in two terminals, and the other one has gone on.
		next := slices.IndexFunc(t.jumps, func(j span) bool { return j.End > parent })
		t.jump(t.jumps[next].End-1, offset)
	}
}

// addUnlinked takes in a line of a host that counts the turns that it takes back.
func (t *tree) addUnlinked(l host.Link, offset int64) {
	switch l.Kind {
	case host.LinkTurn:
		t.turnStart, t.marksTurns = offset, true
	case host.LinkPrompt:
		if !t.marksTurns {
			t.turnStart = offset
		}
		if t.turnStart >= 0 {
			t.turns, t.turnStart = append(t.turns, t.turnStart), -1
		}
	case host.LinkRollback:
		if kept := max(len(t.turns)-l.Turns, 0); kept < len(t.turns) {
			t.jump(t.turns[kept], offset)
			t.turns = t.turns[:kept]
		}
	}
}

// spanAfter returns the index of the first abandoned part that ends after an offset.
func (t *tree) spanAfter(offset int64) int {
	return sort.Search(len(t.abandoned), func(i int) bool { return t.abandoned[i].End > offset })
}

func (t *tree) isAbandoned(offset int64) bool {
	i := t.spanAfter(offset)
	return i < len(t.abandoned) && t.abandoned[i].holds(offset)
}

func (t *tree) jump(to, from int64) {
	t.jumps = append(t.jumps, span{to, from})
	if i := t.spanAfter(to); i == len(t.abandoned) || t.abandoned[i].Start >= to {
		t.abandoned = append(t.abandoned[:i], span{to, from})
		return
	}
	// It goes back into a branch that was abandoned, so that has to be traced afresh.
	t.abandoned = t.abandoned[:0]
	limit := int64(math.MaxInt64)
	for _, j := range slices.Backward(t.jumps) {
		if j.End <= limit {
			t.abandoned, limit = append(t.abandoned, j), j.Start
		}
	}
	slices.Reverse(t.abandoned)
}
