package mcpserver

import (
	"context"

	"sessionhealth/internal/monitor"
	"sessionhealth/internal/monitor/answer"
)

type pressureArguments struct {
	PlannedTokens *int `json:"planned_tokens,omitempty" jsonschema:"Tokens the next task will add; the result says whether they fit"`
	sessionArgument
}

var contextPressure = tool[pressureArguments, *answer.PressureResult]{
	name:        "context_pressure",
	title:       "Context pressure",
	description: "How full your context is, in the API's own tokens, and how many tokens and turns are left before compaction.",
	alwaysLoad:  true,
	limit:       shortResult,
	call: func(ctx context.Context, m *monitor.Monitor, q monitor.Query, in pressureArguments) (*answer.PressureResult, error) {
		return answer.Pressure(ctx, m, q, in.PlannedTokens)
	},
}
