package main

import (
	"github.com/spf13/cobra"

	"sessionhealth/internal/monitor/answer"
	"sessionhealth/internal/render"
)

func shouldCompactCommand() *cobra.Command {
	return answering(forSession("should-compact", "Say whether now is a good moment to compact"),
		func(r request) (*answer.VerdictResult, error) { return answer.Verdict(r.ctx, r.Monitor, r.query()) }, render.Text.Verdict)
}
