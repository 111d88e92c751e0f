package mcpserver

import (
	"context"

	"sessionhealth/internal/monitor"
	"sessionhealth/internal/monitor/answer"
)

var shouldCompact = tool[sessionArgument, *answer.VerdictResult]{
	name:        "should_compact",
	title:       "Should I compact?",
	description: "Whether now is a good moment for the user to run /compact: hold, wait or compact, with a score from 0 to 10 and the evidence.",
	writes:      true, // each verdict is added to the session's notes
	limit:       shortResult,
	call: func(ctx context.Context, m *monitor.Monitor, q monitor.Query, _ sessionArgument) (*answer.VerdictResult, error) {
		return answer.Verdict(ctx, m, q)
	},
}
