package reader

import (
	"context"

	"sessionhealth/internal/event"
)

// keptSpans is how many of the latest abandoned parts a cursor remembers for Tail.
const keptSpans = 16

// Tail is Read for about the last size bytes, given a cursor that has read the whole file. The
// first events may be wrong, up to the first that opens a turn. Lines count from where it starts,
// and it returns how many lie before that.
func (f *File) Tail(ctx context.Context, whole Cursor, size int64, emit func(*event.Event)) (linesBefore int, err error) {
	c := Cursor{Offset: whole.Offset - size, Origin: whole.Origin, AgentID: whole.AgentID, Cwd: whole.Cwd}
	if c.Offset <= 0 {
		return 0, f.Read(ctx, &Cursor{}, emit)
	}
	c.Codex.Scripts.Listed = whole.Codex.Scripts.Listed
	known := whole.Branches
	c.Branches = branches{Surveyed: whole.Offset, Rewound: known.Rewound, Ahead: known.Latest}
	if len(known.Latest) == keptSpans && known.Latest[0].Start > c.Offset {
		if _, err := f.survey(ctx, &c.Branches); err != nil {
			return 0, err
		}
	}
	if err := f.Follow(ctx, &c, emit); err != nil {
		return 0, err
	}
	err = f.Follow(ctx, &whole, func(*event.Event) {}) // the file may have grown
	return whole.Lines - c.Lines, err
}
