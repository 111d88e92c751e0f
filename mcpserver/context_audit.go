package mcpserver

import (
	"context"

	"sessionhealth/internal/monitor"
	"sessionhealth/internal/monitor/answer"
)

var contextAudit = tool[sessionArgument, *answer.AuditResult]{
	name:        "context_audit",
	title:       "Context audit",
	description: "Why the context is full: what fills it now in real tokens (live), the largest items, the cost of each tool, and what to do instead.",
	limit:       longResult,
	call: func(ctx context.Context, m *monitor.Monitor, q monitor.Query, _ sessionArgument) (*answer.AuditResult, error) {
		return answer.Audit(ctx, m, q)
	},
}
