package mcpserver

import (
	"context"

	"sessionhealth/internal/monitor"
	"sessionhealth/internal/monitor/briefing"
)

type regroundArguments struct {
	Name string `json:"name,omitempty" jsonschema:"Open the checkpoint saved under this name"`
	sessionArgument
}

var reground = tool[regroundArguments, *briefing.RegroundResult]{
	name:  "reground",
	title: "Reground",
	description: "Get the brief: the user's words, what worked and failed, facts, decisions and open work. " +
		"In a fresh session it is the project's latest checkpoint.",
	limit: longResult,
	call: func(ctx context.Context, m *monitor.Monitor, q monitor.Query, in regroundArguments) (*briefing.RegroundResult, error) {
		return briefing.Reground(ctx, m, q, in.Name)
	},
}
