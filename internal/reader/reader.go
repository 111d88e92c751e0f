package reader

import (
	"cmp"
	"context"

	"sessionhealth/internal/event"
	"sessionhealth/internal/host"
	hosts "sessionhealth/internal/host/all"
	"sessionhealth/internal/plumbing/jsonl"
)

// File is an open transcript. It reads no further than the size it had when opened.
type File struct {
	lines *jsonl.File
	*past
	agent string
}

// Open opens a transcript of any host. If it continues other files, they are read as its start.
func Open(path string) (*File, error) { return OpenWith(path, nil) }

// OpenWith is Open with a memory of how much compressed files hold, which may be nil.
func OpenWith(path string, sizes jsonl.Sizes) (*File, error) {
	lines, err := jsonl.OpenWith(path, sizes)
	if err != nil {
		return nil, err
	}
	return &File{lines: lines, past: joinBases(lines, path, sizes)}, nil
}

// Close closes the file.
func (f *File) Close() error { return f.lines.Close() }

// Lend makes a read use one core and less memory, which leaves the other cores to a caller that
// reads many files at once.
func (f *File) Lend() { f.lines.OneCore = true }

// Size returns the number of bytes that there are to read.
func (f *File) Size() int64 { return f.lines.Size() }

// Fingerprint digests the first 4 KB of the file and the 4 KB before offset, to tell whether it
// is still the file that a Cursor was made from. It is 0 past the end.
func (f *File) Fingerprint(offset int64) uint64 { return f.lines.Fingerprint(offset) }

// Read passes each event after the cursor to emit, in order, and moves the cursor on. If ctx
// ends first, Read returns its error, and the cursor stands exactly after the last event emitted.
//
// Of a branch that the person took back, only what it cost is passed on, as KindSpent. If that
// branch lies behind the cursor, Read emits KindRestart and goes on from the start. A read from the
// start never does so, as it looks for such branches first.
func (f *File) Read(ctx context.Context, c *Cursor, emit func(*event.Event)) error {
	if c.Offset == 0 {
		if _, err := f.survey(ctx, &c.Branches); err != nil {
			return err
		}
	}
	return f.Follow(ctx, c, emit)
}

// Follow is Read for a caller that can always start again. It saves the look ahead, and so may
// emit KindRestart even in a read from the start.
func (f *File) Follow(ctx context.Context, c *Cursor, emit func(*event.Event)) error {
	reading, stop := context.WithCancel(ctx)
	defer stop()
	var rewound bool
	var surveyErr error
	err := jsonl.Read(reading, f.lines, c.Offset, decode, func(batch *jsonl.Batch[record]) {
		if rewound || surveyErr != nil {
			return
		}
		if rewound, surveyErr = f.check(ctx, c, batch); rewound || surveyErr != nil {
			stop()
			return
		}
		c.advance(f, batch, emit)
	})
	if !rewound {
		c.Branches.tidy(c.Offset)
		return cmp.Or(surveyErr, err)
	}
	branches := c.Branches
	emit(&event.Event{Kind: event.KindRestart, Line: c.Lines + 1})
	*c = Cursor{Branches: branches}
	return f.Follow(ctx, c, emit)
}

// recordAt reads a line again. It returns nil if the file no longer has it.
func (f *File) recordAt(offset int64) *record {
	records, err := jsonl.ReadLine(context.Background(), f.lines, offset, decode)
	if err != nil || len(records) == 0 {
		return nil
	}
	return &records[len(records)-1]
}

type record struct {
	host.Record
	at   jsonl.Position
	link host.Link
	// host is empty for a line that no host knows.
	host string
}

func decode(o jsonl.Object, at jsonl.Position, r *record) {
	r.at = at
	for _, h := range hosts.All {
		if h.Decode(o, &r.Record) {
			r.host, r.link = h.Name(), h.Link(o)
			break
		}
	}
}
