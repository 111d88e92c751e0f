package mcpserver

import (
	"context"

	"sessionhealth/internal/monitor"
)

type pressureArguments struct {
	PlannedTokens *int `json:"planned_tokens,omitempty" jsonschema:"Tokens the next task will add; the result says whether they fit"`
	sessionArgument
}

var contextPressure = tool[pressureArguments, *monitor.PressureResult]{
	name:        "context_pressure",
	title:       "Context pressure",
	description: "How full your context is, in the API's own tokens, and how many tokens and turns are left before compaction.",
	alwaysLoad:  true,
	limit:       shortResult,
	call: func(ctx context.Context, m *monitor.Monitor, q monitor.Query, in pressureArguments) (*monitor.PressureResult, error) {
		return m.Pressure(ctx, q, in.PlannedTokens)
	},
}
