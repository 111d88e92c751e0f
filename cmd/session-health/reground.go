package main

import (
	"github.com/spf13/cobra"

	"sessionhealth/internal/monitor"
	"sessionhealth/internal/render"
)

func regroundCommand() *cobra.Command {
	cmd := forSession("reground", "Print the brief: goal, facts, decisions and open work")
	name := cmd.Flags().String("name", "", "open the checkpoint saved under this name")
	return answering(cmd, func(r request) (*monitor.RegroundResult, error) { return r.Reground(r.ctx, r.query(), *name) }, render.Text.Reground)
}
