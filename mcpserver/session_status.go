package mcpserver

import (
	"context"

	"sessionhealth/internal/monitor"
	"sessionhealth/internal/monitor/answer"
)

var sessionStatus = tool[sessionArgument, *answer.StatusResult]{
	name:        "session_status",
	title:       "Session status",
	description: "The session's health in brief: what has been checked since what was changed, context level, quality score and active patterns.",
	limit:       shortResult,
	call: func(ctx context.Context, m *monitor.Monitor, q monitor.Query, _ sessionArgument) (*answer.StatusResult, error) {
		return answer.Status(ctx, m, q)
	},
}
