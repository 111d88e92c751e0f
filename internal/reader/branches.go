package reader

import (
	"context"
	"slices"
	"strconv"

	"sessionhealth/internal/event"
	"sessionhealth/internal/host"
	"sessionhealth/internal/plumbing/jsonl"
)

const (
	maxTips = 24
	// maxStrays is how many prompts in a row may have an unexpected parent and set off a survey.
	maxStrays = 8
)

// branches is what a cursor knows of the parts of a conversation that were taken back. Only a
// survey of the whole file can find them, so the cursor keeps just enough to tell when one is due.
type branches struct {
	// Tips are the latest lines that descend from the latest prompt. A line that follows one of
	// them cannot be a rewind.
	Tips []uint32
	// Strays counts the latest prompts in a row that followed none of the tips.
	Strays int
	// Surveyed is how much of the file the last survey saw, and Rewound is set if it found a rewind.
	Surveyed int64
	Rewound  bool
	// Ahead are the abandoned parts that the cursor has yet to pass, in order.
	Ahead []span
	// Latest are the last few abandoned parts, which spare a read of the file's end a survey.
	Latest []span
	// Inside is set while the cursor is in such a part.
	Inside bool
}

// tidy drops what the cursor has passed, so that cursors at one place are equal however they got there.
func (b *branches) tidy(offset int64) {
	if offset >= b.Surveyed {
		b.Surveyed, b.Ahead = 0, nil
	}
}

// span is a range of bytes.
type span struct{ Start, End int64 }

func (s span) holds(offset int64) bool { return s.Start <= offset && offset < s.End }

// check looks at a batch before it is read, and reports whether the read must start again.
func (f *File) check(ctx context.Context, c *Cursor, batch *jsonl.Batch[record]) (rewound bool, err error) {
	b := c.Branches
	b.Tips = slices.Clone(b.Tips)
	for i := range batch.Records {
		r := &batch.Records[i]
		if !b.mayBranch(&r.link) || c.Offset+r.at.Offset < b.Surveyed {
			continue
		}
		seen := max(b.Surveyed, c.Offset)
		latest, err := f.survey(ctx, &b)
		if err != nil {
			return false, err
		}
		if rewound = b.Rewound && latest >= seen && c.Offset > 0; rewound {
			b.Tips, b.Inside = nil, false
			break
		}
	}
	c.Branches = b
	return rewound, nil
}

// mayBranch takes in a line, and reports whether it could start a branch or go back to one.
func (b *branches) mayBranch(l *host.Link) bool {
	if l.ID == 0 {
		return l.Kind == host.LinkRollback
	}
	follows := slices.Contains(b.Tips, event.Narrow(l.Parent))
	strays := !follows && l.Parent != 0 && len(b.Tips) > 0
	if l.Kind == host.LinkPrompt {
		// If prompt after prompt strays and none was a rewind, the links in this file mean nothing,
		// and a survey for each would make every hook read all of it.
		if b.Strays = min(b.Strays+1, maxStrays+1); !strays {
			b.Strays = 0
		}
		strays = strays && (b.Strays <= maxStrays || b.Rewound)
	}
	switch l.Kind {
	case host.LinkPrompt, host.LinkCompaction:
		b.Tips = b.Tips[:0]
	case host.LinkReply:
		if strays {
			b.Tips = b.Tips[:0]
		}
		strays = strays && b.Rewound
	case host.LinkAside:
		if !follows {
			return false
		}
	default:
		strays = false
	}
	if len(b.Tips) == maxTips {
		b.Tips = slices.Delete(b.Tips, 0, maxTips/3)
	}
	b.Tips = append(b.Tips, event.Narrow(l.ID))
	return strays
}

// prune takes out of a record what does not count for this session, and marks the place where the
// conversation goes on after a part that was taken back.
func (f *File) prune(b *branches, r *record, offset int64) {
	for len(b.Ahead) > 0 && b.Ahead[0].End <= offset {
		b.Ahead = b.Ahead[1:]
	}
	if offset < f.inherited {
		for i := range r.Events {
			r.Events[i].Inherited = true
		}
	}
	abandoned := len(b.Ahead) > 0 && b.Ahead[0].holds(offset) || slices.ContainsFunc(f.reverted, func(s span) bool { return s.holds(offset) })
	if abandoned {
		r.Events = whatOutlasts(r.Events)
	} else if b.Inside {
		r.Events = slices.Insert(r.Events, 0, event.Event{Kind: event.KindRewind, ID: strconv.FormatInt(offset, 10)})
	}
	b.Inside = abandoned
}

// whatOutlasts keeps the events that going back does not undo: what was paid, and what is true
// of the session rather than of its conversation.
func whatOutlasts(events []event.Event) (kept []event.Event) {
	for _, e := range events {
		switch e.Kind {
		case event.KindUsage:
			e.Kind = event.KindSpent
			kept = append(kept, e)
		case event.KindSpent, event.KindModel, event.KindFigures, event.KindPreamble, event.KindTitle:
			kept = append(kept, e)
		}
	}
	return kept
}
