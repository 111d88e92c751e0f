package main

import (
	"github.com/spf13/cobra"

	"sessionhealth/internal/monitor/answer"
	"sessionhealth/internal/render"
)

func costCommand() *cobra.Command {
	return answering(forSession("cost", "Show what a session cost, why, and what its next turn will"),
		func(r request) (*answer.CostResult, error) { return answer.Cost(r.ctx, r.Monitor, r.query()) }, render.Text.Cost)
}
