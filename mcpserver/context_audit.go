package mcpserver

import (
	"context"

	"sessionhealth/internal/monitor"
)

var contextAudit = tool[sessionArgument, *monitor.AuditResult]{
	name:        "context_audit",
	title:       "Context audit",
	description: "Why the context is full: what fills it now in real tokens (live), the largest items, the cost of each tool, and what to do instead.",
	limit:       longResult,
	call: func(ctx context.Context, m *monitor.Monitor, q monitor.Query, _ sessionArgument) (*monitor.AuditResult, error) {
		return m.Audit(ctx, q)
	},
}
