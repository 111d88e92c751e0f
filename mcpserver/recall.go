package mcpserver

import (
	"context"

	"sessionhealth/internal/monitor"
	"sessionhealth/internal/monitor/answer"
)

type recallArguments struct {
	Query string `json:"query" jsonschema:"Words, a name or a path"`
	Limit *int   `json:"limit,omitempty" jsonschema:"Default 5"`
	Scope string `json:"scope,omitempty" jsonschema:"session (default) or project"`
	sessionArgument
}

var recall = tool[recallArguments, *answer.RecallResult]{
	name:        "recall",
	title:       "Recall",
	description: "Search all that was said and done, before compactions too. Use it before you redo anything.",
	limit:       longResult,
	call: func(ctx context.Context, m *monitor.Monitor, q monitor.Query, in recallArguments) (*answer.RecallResult, error) {
		request := answer.RecallRequest{Query: in.Query, Scope: in.Scope, Limit: answer.UsualResults}
		if in.Limit != nil {
			request.Limit = *in.Limit
		}
		return answer.Recall(ctx, m, q, request)
	},
}
