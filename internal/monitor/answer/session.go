package answer

import (
	"context"
	"fmt"
	"time"

	"sessionhealth/detect"
	"sessionhealth/internal/monitor"
	"sessionhealth/internal/plumbing/bounded"
	"sessionhealth/internal/plumbing/problem"
)

// PressureResult answers context_pressure.
type PressureResult struct {
	detect.Pressure
	monitor.Envelope
}

// Pressure measures a session's context. planned, if set, asks whether that much more fits.
func Pressure(ctx context.Context, m *monitor.Monitor, q monitor.Query, planned *int) (*PressureResult, error) {
	if planned != nil && *planned < 0 {
		return nil, problem.New("planned_tokens is %d", *planned).WithHint("give a number of tokens, 0 or more")
	}
	s, err := m.Open(ctx, q)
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
	monitor.Envelope
}

// Findings lists the patterns that hold in a session.
func Findings(ctx context.Context, m *monitor.Monitor, q monitor.Query) (*FindingsResult, error) {
	s, err := m.Open(ctx, q)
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
	monitor.Envelope
}

// Status sums a session up.
func Status(ctx context.Context, m *monitor.Monitor, q monitor.Query) (*StatusResult, error) {
	s, err := m.Open(ctx, q)
	if err != nil {
		return nil, err
	}
	r := &StatusResult{Status: s.Status(), Muted: mutedIn(s), Envelope: s.Envelope}
	r.Trouble = troubleIn(s.Findings(), &r.Status)
	r.Allowances = allowances(m, s, &r.Advice)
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
	monitor.Envelope
}

// Verdict says whether now is a good moment to compact, and adds that to the session's notes.
func Verdict(ctx context.Context, m *monitor.Monitor, q monitor.Query) (*VerdictResult, error) {
	s, err := m.Open(ctx, q)
	if err != nil {
		return nil, err
	}
	v := s.Verdict()
	s.Warn(m.Store.Notes().AddNarrative(s.Key(), &v, time.Now()))
	return &VerdictResult{v, saving(m, s), s.Envelope}, nil
}

// Shrink drops the least urgent finding.
func (r *FindingsResult) Shrink() bool {
	if !bounded.DropLast(&r.Findings, 1) {
		return r.Envelope.Shrink()
	}
	r.Omitted++
	return true
}
