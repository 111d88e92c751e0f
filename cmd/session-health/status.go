package main

import (
	"github.com/spf13/cobra"

	"sessionhealth/config"
	"sessionhealth/internal/monitor/answer"
	"sessionhealth/internal/render"
)

type statusResult struct {
	*answer.DetectionsResult
	Thresholds []config.Value `json:"thresholds"`
}

func statusCommand() *cobra.Command {
	cmd := forSession("status", "Show the latest detections and the thresholds in force")
	cmd.Long = "Show the latest detections of all the project's sessions, or of SESSION alone,\nand the thresholds in force."
	limit := cmd.Flags().Int("limit", 20, "how many detections to show")
	return answering(cmd, func(r request) (statusResult, error) {
		detections, err := answer.Detections(r.ctx, r.Monitor, r.query(), *limit, len(r.args) == 0)
		return statusResult{detections, r.Settings.Values()}, err
	}, func(t render.Text, s statusResult) { t.Detections(s.DetectionsResult, s.Thresholds) })
}
