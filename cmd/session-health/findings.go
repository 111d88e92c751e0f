package main

import (
	"github.com/spf13/cobra"

	"sessionhealth/internal/monitor/answer"
	"sessionhealth/internal/render"
)

func findingsCommand() *cobra.Command {
	return answering(forSession("findings", "List the patterns in the recent calls, with recipes"),
		func(r request) (*answer.FindingsResult, error) { return answer.Findings(r.ctx, r.Monitor, r.query()) }, render.Text.Findings)
}
