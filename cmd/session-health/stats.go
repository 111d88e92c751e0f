package main

import (
	"github.com/spf13/cobra"

	"sessionhealth/internal/monitor/answer"
	"sessionhealth/internal/render"
)

func statsCommand() *cobra.Command {
	cmd := forSession("stats", "Count the alerts, loops and decisions, and what they cost")
	cmd.Long = "Count what the hooks have done in the project, or in SESSION alone."
	all := cmd.Flags().Bool("all", false, "count every project")
	return answering(cmd, func(r request) (*answer.StatsResult, error) { return answer.Stats(r.ctx, r.Monitor, r.query(), *all) }, render.Text.Stats)
}
