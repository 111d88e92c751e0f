package main

import (
	"github.com/spf13/cobra"

	"sessionhealth/internal/monitor"
	"sessionhealth/internal/render"
)

func shouldCompactCommand() *cobra.Command {
	return answering(forSession("should-compact", "Say whether now is a good moment to compact"),
		func(r request) (*monitor.VerdictResult, error) { return r.Verdict(r.ctx, r.query()) }, render.Text.Verdict)
}
