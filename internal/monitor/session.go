package monitor

import (
	"context"
	"errors"
	"time"

	"sessionhealth/detect"
	"sessionhealth/internal/event"
	"sessionhealth/internal/reader"
	"sessionhealth/internal/store"
)

// A session is a transcript that has been folded to its end.
type session struct {
	detect.Session
	Envelope
	cursor reader.Cursor
	// resumedAt is the offset that the cached state had reached.
	resumedAt int64
	// cacheFault says why the state could not be saved.
	cacheFault error
	// hooked is set if a hook has run in the session.
	hooked bool
}

// open resolves a session, and loads it with its ledger.
func (m *Monitor) open(ctx context.Context, q Query) (*session, error) {
	ref, err := m.sources().Resolve(ctx, q)
	if err != nil {
		return nil, err
	}
	s, err := m.load(ctx, ref)
	if err == nil {
		m.consultRecent(ctx, s)
		if q.Remote && m.lacksHooks(s) {
			s.Warnings = append(s.Warnings, noHooksWarning)
		}
	}
	return s, err
}

const noHooksWarning = "no hook of session-health has run in this session, so it gets no alerts, automatic checkpoints or brief after a compaction; " +
	"`session-health doctor` says why, and `session-health install --scope user` covers every folder"

// lacksHooks reports whether the calling session has had a prompt, for which a hook should have run.
func (m *Monitor) lacksHooks(s *session) bool {
	ref := &s.Envelope.Session
	isCaller := ref.ResolvedBy == "request" || ref.ResolvedBy == "host"
	return isCaller && !s.hooked && ref.AgentID == "" && s.Status().Prompts > 0
}

func (m *Monitor) load(ctx context.Context, ref Ref) (*session, error) {
	s, err := m.fold(ctx, ref)
	if err != nil {
		return nil, err
	}
	s.warn(s.cacheFault)
	m.recallOpinions(s)
	ledger, err := m.Store.Ledgers().Read(s.key(), s.State)
	s.warn(err)
	s.Ledger, s.hooked = ledger.Marks, ledger.Project != ""
	return s, nil
}

func (s *session) key() string { return s.Envelope.Session.Key() }

var errMissingBase = errors.New("this session goes on from an earlier transcript that is gone, so its history is not whole")

// fold brings the cached state up to date. If ctx ends first, the progress is saved.
func (m *Monitor) fold(ctx context.Context, ref Ref) (*session, error) {
	s := &session{Session: detect.Session{State: detect.NewState(&m.Settings.Thresholds), Settings: &m.Settings}}
	missesBase := false
	err := m.sources().Read(&ref, &s.cursor, func(file *reader.File) error {
		missesBase = file.MissesBase()
		s.cursor = m.Store.Folds().Resume(ref.TranscriptPath, file, s.State)
		s.resumedAt = s.cursor.Offset
		err := file.Follow(ctx, &s.cursor, m.reporting(file, &s.cursor, s.State.Fold))
		if s.cursor.Offset != s.resumedAt && s.cursor.Known > 0 {
			s.cacheFault = m.Store.Folds().Suspend(ref.TranscriptPath, file, &s.cursor, s.State)
		}
		return err
	})
	s.Envelope = m.envelope(ref)
	s.SkippedLines = s.cursor.Skipped
	if missesBase {
		s.warn(errMissingBase)
	}
	if err == nil {
		m.Store.Sweep(time.Now())
		s.Precedents = m.Store.Precedents().Load()
		m.learnFrom(s)
	}
	return s, err
}

// scan passes every event of a transcript to fold, with its stored second opinions. It neither reads
// nor writes the cache.
func (m *Monitor) scan(ctx context.Context, ref Ref, fold func(*event.Event)) (Envelope, error) {
	named := ref
	named.Identify(&reader.Cursor{})
	return m.scanWith(ctx, ref, store.Answers(m.Store.Opinions(named.Key()).All()), fold)
}

func (m *Monitor) scanWith(ctx context.Context, ref Ref, opinions []event.Opinion, fold func(*event.Event)) (Envelope, error) {
	var cursor reader.Cursor
	fold, finish := withOpinions(opinions, fold)
	defer finish()
	var secrets event.Secrets
	err := m.sources().Read(&ref, &cursor, func(file *reader.File) error {
		return file.Read(ctx, &cursor, m.reporting(file, &cursor, func(e *event.Event) { fold(secrets.Fold(e)) }))
	})
	e := m.envelope(ref)
	e.SkippedLines = cursor.Skipped
	return e, err
}

func (m *Monitor) reporting(file *reader.File, cursor *reader.Cursor, fold func(*event.Event)) func(*event.Event) {
	if m.Progress == nil {
		return fold
	}
	return reader.Reporting(cursor, func(offset int64) { m.Progress(offset, file.Size()) }, fold)
}
