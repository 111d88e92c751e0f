package mcpserver

import (
	"context"

	"sessionhealth/internal/monitor"
	"sessionhealth/internal/monitor/answer"
)

var sessionCost = tool[sessionArgument, *answer.CostResult]{
	name:        "session_cost",
	title:       "Session cost",
	description: "What the session cost at list price and why, what the next turn will cost, cache misses and expiry, and usage limits.",
	limit:       shortResult,
	call: func(ctx context.Context, m *monitor.Monitor, q monitor.Query, _ sessionArgument) (*answer.CostResult, error) {
		return answer.Cost(ctx, m, q)
	},
}
