package monitor

import (
	"context"
	"fmt"
	"time"

	"sessionhealth/detect"
	"sessionhealth/internal/plumbing/problem"
	"sessionhealth/internal/store"
)

// PressureResult answers context_pressure.
type PressureResult struct {
	detect.Pressure
	Envelope
}

// Pressure measures a session's context. planned, if set, asks whether that much more fits.
func (m *Monitor) Pressure(ctx context.Context, q Query, planned *int) (*PressureResult, error) {
	if planned != nil && *planned < 0 {
		return nil, problem.New("planned_tokens is %d", *planned).WithHint("give a number of tokens, 0 or more")
	}
	s, err := m.open(ctx, q)
	if err != nil {
		return nil, err
	}
	r := &PressureResult{s.Pressure(), s.Envelope}
	if planned != nil {
		r.Plan(*planned)
	}
	return r, nil
}

// FindingsResult answers session_patterns.
type FindingsResult struct {
	Findings []detect.Finding `json:"findings"`
	// Omitted counts the findings that did not fit.
	Omitted       int    `json:"omitted"`
	PatternWindow int    `json:"pattern_window"`
	Advice        string `json:"advice"`
	Envelope
}

// Findings lists the patterns that hold in a session.
func (m *Monitor) Findings(ctx context.Context, q Query) (*FindingsResult, error) {
	s, err := m.open(ctx, q)
	if err != nil {
		return nil, err
	}
	findings := s.DistinctFindings()
	return &FindingsResult{Findings: findings, PatternWindow: m.Settings.PatternWindow, Advice: detect.AdviseOn(findings), Envelope: s.Envelope}, nil
}

// StatusResult answers session_status.
type StatusResult struct {
	detect.Status
	Allowances
	// Muted names the alerts that the person has silenced for this session.
	Muted []string `json:"muted,omitempty"`
	// Trouble has a line for each reason to fail a pipeline.
	Trouble []string `json:"-"`
	Envelope
}

// Status sums a session up.
func (m *Monitor) Status(ctx context.Context, q Query) (*StatusResult, error) {
	s, err := m.open(ctx, q)
	if err != nil {
		return nil, err
	}
	r := &StatusResult{Status: s.Status(), Muted: s.muted(), Envelope: s.Envelope}
	r.Trouble = troubleIn(s.Findings(), &r.Status)
	r.Allowances = m.allowances(s, &r.Advice)
	return r, nil
}

func troubleIn(findings []detect.Finding, status *detect.Status) (reasons []string) {
	for _, f := range findings {
		if f.Trouble() && !f.Ended {
			reasons = append(reasons, fmt.Sprintf("%s: %s (line %d)", f.Pattern, f.Detail, f.Line))
		}
	}
	for _, c := range status.Verification.Failing {
		reasons = append(reasons, fmt.Sprintf("`%s` failed and has not passed since (line %d)", c.Command, c.Line))
	}
	return reasons
}

// VerdictResult answers should_compact.
type VerdictResult struct {
	detect.Verdict
	Saving
	Envelope
}

// Verdict says whether now is a good moment to compact, and adds that to the session's notes.
func (m *Monitor) Verdict(ctx context.Context, q Query) (*VerdictResult, error) {
	s, err := m.open(ctx, q)
	if err != nil {
		return nil, err
	}
	v := s.Verdict()
	s.warn(m.Store.Notes().AddNarrative(s.key(), &v, time.Now()))
	return &VerdictResult{v, m.saving(s), s.Envelope}, nil
}

// DetectionsResult answers recent_detections.
type DetectionsResult struct {
	Detections []store.Detection `json:"detections"`
	// Omitted counts the detections that did not fit.
	Omitted int    `json:"omitted"`
	LogPath string `json:"log_path"`
	Advice  string `json:"advice"`
	Envelope
}

// Detections reads the latest records of the log, for one session or for all.
func (m *Monitor) Detections(ctx context.Context, q Query, limit int, all bool) (*DetectionsResult, error) {
	if limit < 1 {
		return nil, problem.New("limit is %d", limit).WithHint("give a number from 1 up")
	}
	r := &DetectionsResult{Detections: []store.Detection{}, LogPath: m.Settings.LogPath, Envelope: m.envelope(Ref{ResolvedBy: "none"})}
	// The log of all sessions can be read with no session in view.
	if s, err := m.open(ctx, q); err == nil {
		r.Envelope = s.Envelope
	} else if !all || q.Session != "" {
		return nil, err
	}
	if r.LogPath == "" {
		return nil, problem.New("there is no log: .claude/session-health.log leads outside the project").WithHint("remove the link, or set log_path")
	}
	r.warn(store.CheckLog(r.LogPath))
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
