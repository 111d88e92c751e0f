package main

import (
	"github.com/spf13/cobra"

	"sessionhealth/internal/monitor/briefing"
	"sessionhealth/internal/render"
)

func regroundCommand() *cobra.Command {
	cmd := forSession("reground", "Print the brief: your words, what worked and failed, and open work")
	name := cmd.Flags().String("name", "", "open the checkpoint saved under this name")
	lost := cmd.Flags().Bool("lost", false, "show what the last compaction's summary left out")
	cmd.MarkFlagsMutuallyExclusive("name", "lost")
	return answering(cmd, func(r request) (*briefing.RegroundResult, error) {
		if *lost {
			return briefing.Lost(r.ctx, r.Monitor, r.query())
		}
		return briefing.Reground(r.ctx, r.Monitor, r.query(), *name)
	}, func(t render.Text, r *briefing.RegroundResult) {
		if r.Brief == "" {
			t.Hang("", r.Advice)
		}
		t.Reground(r)
	})
}
