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

// Session is a transcript that has been folded to its end.
type Session struct {
	detect.Session
	Envelope
	Cursor reader.Cursor
	// ResumedAt is the offset that the cached state had reached.
	ResumedAt int64
	// CacheFault says why the state could not be saved.
	CacheFault error
	// hooked is set if a hook has run in the session.
	hooked bool
}

// Open resolves a session, and loads it with its ledger.
func (m *Monitor) Open(ctx context.Context, q Query) (*Session, error) {
	ref, err := m.Sources().Resolve(ctx, q)
	if err != nil {
		return nil, err
	}
	s, err := m.Load(ctx, ref)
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
func (m *Monitor) lacksHooks(s *Session) bool {
	ref := &s.Envelope.Session
	isCaller := ref.ResolvedBy == "request" || ref.ResolvedBy == "host"
	return isCaller && !s.hooked && ref.AgentID == "" && s.Status().Prompts > 0
}

// Load is Fold with the session's second opinions and its ledger, which it does not lock.
func (m *Monitor) Load(ctx context.Context, ref Ref) (*Session, error) {
	s, err := m.Fold(ctx, ref)
	if err != nil {
		return nil, err
	}
	s.Warn(s.CacheFault)
	m.RecallOpinions(s)
	ledger, err := m.Store.Ledgers().Read(s.Key(), s.State)
	s.Warn(err)
	s.Ledger, s.hooked = ledger.Marks, ledger.Project != ""
	return s, nil
}

// Key names the session in the store. A subagent has its own.
func (s *Session) Key() string { return s.Envelope.Session.Key() }

var errMissingBase = errors.New("this session goes on from an earlier transcript that is gone, so its history is not whole")

// Fold brings the cached state up to date. If ctx ends first, the progress is saved.
func (m *Monitor) Fold(ctx context.Context, ref Ref) (*Session, error) {
	s := &Session{Session: detect.Session{State: detect.NewState(&m.Settings.Thresholds), Settings: &m.Settings}}
	missesBase := false
	err := m.Sources().Read(&ref, &s.Cursor, func(file *reader.File) error {
		missesBase = file.MissesBase()
		s.Cursor = m.Store.Folds().Resume(ref.TranscriptPath, file, s.State)
		s.ResumedAt = s.Cursor.Offset
		err := file.Follow(ctx, &s.Cursor, m.Reporting(file, &s.Cursor, s.State.Fold))
		if s.Cursor.Offset != s.ResumedAt && s.Cursor.Known > 0 {
			s.CacheFault = m.Store.Folds().Suspend(ref.TranscriptPath, file, &s.Cursor, s.State)
		}
		return err
	})
	s.Envelope = m.Envelope(ref)
	s.SkippedLines = s.Cursor.Skipped
	if missesBase {
		s.Warn(errMissingBase)
	}
	if err == nil {
		m.Store.Sweep(time.Now())
		s.Precedents = m.Store.Precedents().Load()
		m.learnFrom(s)
	}
	return s, err
}

// Scan passes every event of a transcript to fold, with its stored second opinions. It neither reads
// nor writes the cache.
func (m *Monitor) Scan(ctx context.Context, ref Ref, fold func(*event.Event)) (Envelope, error) {
	named := ref
	named.Identify(&reader.Cursor{})
	return m.ScanWith(ctx, ref, store.Answers(m.Store.Opinions(named.Key()).All()), fold)
}

// ScanWith is Scan with these second opinions.
func (m *Monitor) ScanWith(ctx context.Context, ref Ref, opinions []event.Opinion, fold func(*event.Event)) (Envelope, error) {
	var cursor reader.Cursor
	fold, finish := withOpinions(opinions, fold)
	defer finish()
	var secrets event.Secrets
	err := m.Sources().Read(&ref, &cursor, func(file *reader.File) error {
		return file.Read(ctx, &cursor, m.Reporting(file, &cursor, func(e *event.Event) { fold(secrets.Fold(e)) }))
	})
	e := m.Envelope(ref)
	e.SkippedLines = cursor.Skipped
	return e, err
}

// Reporting returns a fold that also tells Progress how far the cursor has got.
func (m *Monitor) Reporting(file *reader.File, cursor *reader.Cursor, fold func(*event.Event)) func(*event.Event) {
	if m.Progress == nil {
		return fold
	}
	return reader.Reporting(cursor, func(offset int64) { m.Progress(offset, file.Size()) }, fold)
}
