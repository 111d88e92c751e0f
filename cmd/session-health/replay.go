package main

import (
	"github.com/spf13/cobra"

	"sessionhealth/internal/monitor"
	"sessionhealth/internal/render"
)

func replayCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "replay FILE...", Short: "Show what the hooks would have raised, writing nothing", Args: cobra.MinimumNArgs(1)}
	return answering(cmd, func(r request) (*monitor.ReplayResult, error) { return r.Replay(r.ctx, r.args) }, render.Text.Replay)
}
