package mcpserver

import (
	"context"

	"sessionhealth/internal/monitor"
	"sessionhealth/internal/monitor/answer"
)

type detectionsArguments struct {
	Limit       *int `json:"limit,omitempty" jsonschema:"Default 20"`
	AllSessions bool `json:"all_sessions,omitempty" jsonschema:"Include the project's other sessions"`
	sessionArgument
}

var recentDetections = tool[detectionsArguments, *answer.DetectionsResult]{
	name:        "recent_detections",
	title:       "Recent detections",
	description: "What the hooks have logged for this session, newest first.",
	alwaysLoad:  true,
	limit:       shortResult,
	call: func(ctx context.Context, m *monitor.Monitor, q monitor.Query, in detectionsArguments) (*answer.DetectionsResult, error) {
		const usual, most = 20, 200 // more could never fit
		limit := usual
		if in.Limit != nil {
			limit = min(*in.Limit, most)
		}
		return answer.Detections(ctx, m, q, limit, in.AllSessions)
	},
}
