package answer

import (
	"context"
	"fmt"
	"slices"

	"sessionhealth/detect"
	"sessionhealth/internal/monitor"
	"sessionhealth/internal/plumbing/bounded"
	"sessionhealth/internal/plumbing/strs"
)

// AuditResult answers context_audit.
type AuditResult struct {
	detect.Audit
	// Note says why the estimates differ from the API's count.
	Note   string `json:"note"`
	Advice string `json:"advice"`
	monitor.Envelope
}

// Audit says where a session's tokens went. It reads the whole transcript.
func Audit(ctx context.Context, m *monitor.Monitor, q monitor.Query) (*AuditResult, error) {
	ref, err := m.Sources().Resolve(ctx, q)
	if err != nil {
		return nil, err
	}
	return AuditOf(ctx, m, ref)
}

// AuditOf is Audit for a session that is already resolved.
func AuditOf(ctx context.Context, m *monitor.Monitor, ref monitor.Ref) (*AuditResult, error) {
	auditor := detect.NewAuditor()
	envelope, err := m.Scan(ctx, ref, auditor.Fold)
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
	return bounded.DropLast(&r.LargestItems, items) || bounded.DropLast(&r.Live.Largest, items) || r.Envelope.Shrink()
}
