package monitor

import (
	"context"
	"fmt"
	"slices"

	"sessionhealth/detect"
	"sessionhealth/internal/plumbing/strs"
)

// AuditResult answers context_audit.
type AuditResult struct {
	detect.Audit
	// Note says why the estimates differ from the API's count.
	Note   string `json:"note"`
	Advice string `json:"advice"`
	Envelope
}

// Audit says where a session's tokens went. It reads the whole transcript.
func (m *Monitor) Audit(ctx context.Context, q Query) (*AuditResult, error) {
	ref, err := m.sources().Resolve(ctx, q)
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
	return &AuditResult{a, estimateNote(&a), a.Recommendations[0], envelope}, nil
}

func estimateNote(a *detect.Audit) string {
	note := fmt.Sprintf("At four characters a token, the transcript's text is about %s tokens.", strs.Number(a.TotalEstimatedTokens))
	switch live := a.Live.Tokens; {
	case live == nil:
	case *live > a.TotalEstimatedTokens:
		note += " The API counts more: the text leaves out the system prompt, the tools and withheld thinking, and code takes more tokens than that."
	case *live < a.TotalEstimatedTokens:
		note += " That includes what has since been compacted or cleared."
	}
	return note
}

// Shrink drops the smallest sources of the baseline, then the smallest tools, and then the smallest items.
func (r *AuditResult) Shrink() bool {
	const sources, tools, items = 12, 8, 3
	if list := r.Live.BaselineSources; len(list) > sources {
		// The last entry takes in the one before it, so that the list still adds up.
		n := len(list)
		r.Live.BaselineSources = append(list[:n-2], detect.Source{Kind: "others", Tokens: list[n-2].Tokens + list[n-1].Tokens})
		return true
	}
	tallies := []detect.Tally{r.ByTool, r.ByToolCalls, r.Live.ByTool}
	if longest := slices.MaxFunc(tallies, func(a, b detect.Tally) int { return len(a) - len(b) }); len(longest) > tools {
		delete(longest, longest.Ranked()[len(longest)-1])
		return true
	}
	return dropLast(&r.LargestItems, items) || dropLast(&r.Live.Largest, items) || r.Envelope.Shrink()
}
