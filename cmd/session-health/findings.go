package main

import (
	"github.com/spf13/cobra"

	"sessionhealth/internal/monitor"
	"sessionhealth/internal/render"
)

func findingsCommand() *cobra.Command {
	return answering(forSession("findings", "List the patterns in the recent calls, with recipes"),
		func(r request) (*monitor.FindingsResult, error) { return r.Findings(r.ctx, r.query()) }, render.Text.Findings)
}
