package main

import (
	"github.com/spf13/cobra"

	"sessionhealth/internal/monitor"
	"sessionhealth/internal/render"
)

func pressureCommand() *cobra.Command {
	cmd := forSession("pressure", "Show how full the context is")
	planned := cmd.Flags().Int("planned-tokens", 0, "ask whether this many more tokens fit before compaction")
	return answering(cmd, func(r request) (*monitor.PressureResult, error) {
		if !cmd.Flags().Changed("planned-tokens") {
			planned = nil
		}
		return r.Pressure(r.ctx, r.query(), planned)
	}, render.Text.Pressure)
}
