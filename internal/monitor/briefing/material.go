package briefing

import (
	"context"
	"fmt"
	"os"
	"time"

	"sessionhealth/detect"
	"sessionhealth/internal/brief"
	"sessionhealth/internal/brief/checkpoint"
	"sessionhealth/internal/event"
	"sessionhealth/internal/monitor"
	"sessionhealth/internal/reader"
	"sessionhealth/internal/untrusted"
)

const (
	// Limit is the most characters that a hook's brief may have.
	Limit = 8000
	// UseRecall ends the heading of a brief.
	UseRecall = "Before you redo anything or ask again, search the past with the recall tool."
)

// Material returns what a session's saved state, notes and checkpoint give to its brief.
func Material(m *monitor.Monitor, s *monitor.Session) *brief.Material {
	var given detect.Brief
	c, err := m.Store.Checkpoints().Session(s.Key()).Load()
	if s.Warn(err); c != nil {
		given = c.Given
	}
	return materialWith(m, s, given)
}

// materialWith merges what is derived with what stands of the given entries and of the notes' facts.
func materialWith(m *monitor.Monitor, s *monitor.Session, given detect.Brief) *brief.Material {
	var err error
	given.Facts, err = m.Store.Notes().Facts(s.Key())
	s.Warn(err)
	origins, err := m.Store.Checkpoints().Origins(s.Key())
	s.Warn(err)
	derived := s.Brief().Hide(s.State.Secrets())
	given = origins.InForce(s.Session, &derived, given).Hide(s.State.Secrets())
	b := &brief.Material{Brief: checkpoint.Merge(derived, given), Given: given, Unchecked: s.Unchecked(), Project: m.Settings.Dirs.Project}
	if s.Cursor.Branch != "HEAD" {
		b.Brief.Branch = s.Cursor.Branch
	}
	return b
}

// AddRecord reads a session's whole transcript for what its saved state has no room for. If ctx ends
// first, the brief has only the record of the transcript's end, or none: a record of its start
// would give old requests as the latest.
func AddRecord(ctx context.Context, m *monitor.Monitor, s *monitor.Session, b *brief.Material) error {
	// The end is about two contexts' worth. A transcript that is not long is read in a fraction of a hook's time.
	const end, long = 8 << 20, 32 << 20
	var record *detect.Record
	restart := func() {
		record = detect.NewRecord(&m.Settings.Thresholds)
		record.Conceal(s.State.Secrets())
	}
	ref, cursor := s.Envelope.Session, reader.Cursor{Known: s.Cursor.Known}
	fold := func(e *event.Event) {
		if e.Kind == event.KindRestart {
			restart()
		}
		record.Fold(e, cursor.Cwd)
	}
	return m.Sources().Read(&ref, &cursor, func(file *reader.File) error {
		if deadline, hurried := ctx.Deadline(); hurried && s.Cursor.Offset > long {
			// This takes little of the time that a hook keeps for its answer, so it may end a moment late.
			late, cancel := context.WithTimeout(context.WithoutCancel(ctx), max(time.Until(deadline), 0)+250*time.Millisecond)
			defer cancel()
			restart()
			_, err := file.Tail(late, s.Cursor, end, func(e *event.Event) {
				if e.Call != nil {
					cursor.Cwd = e.Call.Dir
				}
				fold(e)
			})
			if err == nil {
				b.Kept, b.OnlyEnd, cursor.Cwd = record.Kept(), true, ""
			}
		}
		read := file.Follow
		if s.Cursor.Branches.Rewound { // Follow would read up to the rewind, and then all over again
			read = file.Read
		}
		restart()
		err := read(ctx, &cursor, m.Reporting(file, &cursor, fold))
		if err == nil {
			b.Kept, b.OnlyEnd = record.Kept(), false
		}
		return err
	})
}

// WhereTheRestIs tells the agent where to find what a brief had no room for.
func WhereTheRestIs(m *monitor.Monitor, key string) string {
	notes := m.Store.Notes().File(key)
	if _, err := os.Stat(notes); err != nil {
		return "recall finds them"
	}
	return fmt.Sprintf("every fact is in %s, and recall finds the rest", untrusted.Path(notes, 300))
}
