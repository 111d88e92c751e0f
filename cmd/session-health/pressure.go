package main

import (
	"github.com/spf13/cobra"

	"sessionhealth/internal/monitor/answer"
	"sessionhealth/internal/render"
)

func pressureCommand() *cobra.Command {
	cmd := forSession("pressure", "Show how full the context is")
	planned := cmd.Flags().Int("planned-tokens", 0, "ask whether this many more tokens fit before compaction")
	return answering(cmd, func(r request) (*answer.PressureResult, error) {
		if !cmd.Flags().Changed("planned-tokens") {
			planned = nil
		}
		return answer.Pressure(r.ctx, r.Monitor, r.query(), planned)
	}, render.Text.Pressure)
}
