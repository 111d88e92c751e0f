package main

import (
	"github.com/spf13/cobra"

	"sessionhealth/internal/monitor"
	"sessionhealth/internal/render"
)

func checkCommand() *cobra.Command {
	return answering(forSession("check", "Sum a session up on one screen"),
		func(r request) (*monitor.StatusResult, error) { return r.Status(r.ctx, r.query()) }, render.Text.Status)
}
