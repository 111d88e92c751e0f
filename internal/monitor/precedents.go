package monitor

import (
	"context"
	"time"

	hosts "sessionhealth/internal/host/all"
)

// learnFrom keeps where a session compacted, for later sessions with the same client and model.
// A transcript from elsewhere says nothing of this machine's client.
func (m *Monitor) learnFrom(s *Session) {
	if list, changed := s.NewPrecedents(); changed && hosts.Keeps(m.env, s.Envelope.Session.TranscriptPath) {
		_ = m.Store.Precedents().Save(list) // if this fails, so has the cache, which is reported
	}
}

// consultRecent replaces a guess at the compaction point with what the project's latest sessions
// show. The hooks have read those already, unless they were installed since.
func (m *Monitor) consultRecent(ctx context.Context, s *Session) {
	if p := s.Pressure(); !p.MayCompact() || p.Tokens == nil {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, 300*time.Millisecond)
	defer cancel()
	quiet, left := *m, 4
	quiet.Progress = nil
	for e := range hosts.Sessions(m.env, m.Settings.Dirs.Project) {
		if left--; left < 0 || ctx.Err() != nil {
			break
		}
		_, _ = quiet.Fold(ctx, Ref{TranscriptPath: e.Path}) // one that cannot be read teaches nothing
	}
	s.Precedents = m.Store.Precedents().Load()
}
