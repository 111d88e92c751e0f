package monitor

import (
	"context"
	"fmt"

	"sessionhealth/detect"
	"sessionhealth/internal/brief"
	"sessionhealth/internal/brief/checkpoint"
	"sessionhealth/internal/event"
	"sessionhealth/internal/reader"
	"sessionhealth/internal/untrusted"
)

// material returns what a session's saved state, notes and checkpoint give to its brief.
func (m *Monitor) material(s *session) *brief.Material {
	var given detect.Brief
	c, err := m.Store.SessionSlot(s.key()).Load()
	if s.warn(err); c != nil {
		given = c.Given
	}
	return m.materialWith(s, given)
}

// materialWith merges what is derived with what stands of the given entries and of the notes' facts.
func (m *Monitor) materialWith(s *session, given detect.Brief) *brief.Material {
	var err error
	given.Facts, err = m.Store.Facts(s.key())
	s.warn(err)
	origins, err := m.Store.Origins(s.key())
	s.warn(err)
	derived := s.Brief()
	given = origins.Standing(s.Session, &derived, given)
	b := &brief.Material{Brief: checkpoint.Merge(derived, given), Given: given, Unchecked: s.Unchecked(), Project: m.Settings.Dirs.Project}
	if s.cursor.Branch != "HEAD" {
		b.Brief.Branch = s.cursor.Branch
	}
	return b
}

// addRecord reads a session's whole transcript for what its saved state has no room for. If ctx ends
// first, the brief has only the record of the transcript's end, or none: a record of its start
// would give old requests as the latest.
func (m *Monitor) addRecord(ctx context.Context, s *session, b *brief.Material) error {
	// The end is about two contexts' worth. A shorter transcript is read in a fraction of a hook's time.
	const end, long = 8 << 20, 32 << 20
	starts := []int64{0}
	if _, hurried := ctx.Deadline(); hurried && s.cursor.Offset > long {
		starts = []int64{s.cursor.Offset - end, 0}
	}
	for _, start := range starts {
		ref, cursor, record := s.Envelope.Session, reader.Cursor{Offset: start}, detect.NewRecord(&m.Settings.Thresholds)
		err := m.sources().Read(&ref, &cursor, func(file *reader.File) error {
			return file.Follow(ctx, &cursor, m.reporting(file, &cursor, func(e *event.Event) {
				if e.Kind == event.KindRestart {
					record = detect.NewRecord(&m.Settings.Thresholds)
				}
				record.Fold(e, cursor.Cwd)
			}))
		})
		if err != nil {
			return err
		}
		b.Kept = record.Kept()
	}
	return nil
}

func (m *Monitor) whereTheRestIs(key string) string {
	return fmt.Sprintf("every fact is in %s, and recall finds the rest", untrusted.Path(m.Store.NotesFile(key), 300))
}
