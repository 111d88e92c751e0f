package monitor

import (
	"context"

	"sessionhealth/detect"
)

// AuditResult answers context_audit.
type AuditResult struct {
	detect.Audit
	Advice string `json:"advice"`
	Envelope
}

// Audit says where a session's tokens went. It reads the whole transcript.
func (m *Monitor) Audit(ctx context.Context, q Query) (*AuditResult, error) {
	ref, err := m.resolve(ctx, q)
	if err != nil {
		return nil, err
	}
	return m.audit(ctx, ref)
}

func (m *Monitor) audit(ctx context.Context, ref Ref) (*AuditResult, error) {
	auditor := detect.NewAuditor()
	envelope, err := m.scan(ctx, ref, auditor.Fold)
	if err != nil {
		return nil, err
	}
	a := auditor.Audit()
	return &AuditResult{a, a.Recommendations[0], envelope}, nil
}
