package mcpserver

import (
	"context"

	"sessionhealth/internal/monitor"
	"sessionhealth/internal/opinion/consult"
	"sessionhealth/internal/plumbing/problem"
)

// ownSession is the argument of a tool that serves the caller's session alone.
type ownSession struct{}

func (ownSession) session() string { return "" }

var secondOpinion = tool[ownSession, *consult.Result]{
	name:        "second_opinion",
	title:       "Second opinion",
	description: "Has another model read this turn for unverified or off-request work. Costs a request: call it once, before you say that large work is done.",
	sends:       true,
	limit:       shortResult,
	call: func(ctx context.Context, m *monitor.Monitor, q monitor.Query, _ ownSession) (*consult.Result, error) {
		if !m.Settings.SecondOpinion.Enabled {
			return nil, problem.New("the second opinion has been turned off").WithHint("go on without it")
		}
		plan, err := consult.NewPlan(ctx, m, q, false)
		if err != nil {
			return nil, err
		}
		return plan.Run(ctx, func(int) {})
	},
}
