package mcpserver

import (
	"context"

	"sessionhealth/internal/monitor"
	"sessionhealth/internal/monitor/answer"
)

var sessionPatterns = tool[sessionArgument, *answer.FindingsResult]{
	name:        "session_patterns",
	title:       "Session patterns",
	description: "Loops and other bad patterns in your recent tool calls and the user's prompts, each with the exact next step.",
	alwaysLoad:  true,
	limit:       shortResult,
	call: func(ctx context.Context, m *monitor.Monitor, q monitor.Query, _ sessionArgument) (*answer.FindingsResult, error) {
		return answer.Findings(ctx, m, q)
	},
}
