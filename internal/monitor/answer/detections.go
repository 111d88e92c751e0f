package answer

import (
	"context"

	"sessionhealth/internal/monitor"
	"sessionhealth/internal/plumbing/bounded"
	"sessionhealth/internal/plumbing/problem"
	"sessionhealth/internal/store"
)

// DetectionsResult answers recent_detections.
type DetectionsResult struct {
	Detections []store.Detection `json:"detections"`
	// Omitted counts the detections that did not fit.
	Omitted int    `json:"omitted"`
	LogPath string `json:"log_path"`
	Advice  string `json:"advice"`
	monitor.Envelope
}

// Detections reads the latest records of the log, for one session or for all.
func Detections(ctx context.Context, m *monitor.Monitor, q monitor.Query, limit int, all bool) (*DetectionsResult, error) {
	if limit < 1 {
		return nil, problem.New("limit is %d", limit).WithHint("give a number from 1 up")
	}
	r := &DetectionsResult{Detections: []store.Detection{}, LogPath: m.Settings.LogPath, Envelope: m.Envelope(monitor.Ref{ResolvedBy: "none"})}
	// The log of all sessions can be read with no session in view.
	if s, err := m.Open(ctx, q); err == nil {
		r.Envelope = s.Envelope
	} else if !all || q.Session != "" {
		return nil, err
	}
	if r.LogPath == "" {
		return nil, problem.New("there is no log: .claude/session-health.log leads outside the project").WithHint("remove the link, or set log_path")
	}
	r.Warn(store.CheckLog(r.LogPath))
	id := r.Session.ID
	if all {
		id = ""
	}
	var err error
	if r.Detections, err = m.Store.Log().Read(r.LogPath, id, limit); err != nil {
		return nil, err
	}
	if r.Advice = "These are past records. session_patterns says what holds now."; len(r.Detections) == 0 {
		r.Advice = "Nothing has been logged. Keep working."
	}
	return r, nil
}

// Shrink drops the oldest detection.
func (r *DetectionsResult) Shrink() bool {
	if !bounded.DropLast(&r.Detections, 1) {
		return r.Envelope.Shrink()
	}
	r.Omitted++
	return true
}
