package main

import (
	"cmp"
	"os"

	"github.com/spf13/cobra"

	"sessionhealth/internal/plumbing/problem"
	"sessionhealth/internal/render"
	"sessionhealth/internal/store/history"
)

type trendResult struct {
	Compactions []history.Compaction `json:"compactions"`
}

func trendCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "trend", Short: "Show the history of compactions", Args: cobra.NoArgs}
	limit := cmd.Flags().Int("limit", 20, "how many rows to show")
	database := cmd.Flags().String("sqlite", "", "read this database in place of the usual one")
	return answering(cmd, func(r request) (trendResult, error) {
		if err := positive("limit", *limit); err != nil {
			return trendResult{}, err
		}
		if _, err := os.Stat(*database); err != nil && *database != "" {
			return trendResult{}, problem.New("%w", err).WithHint("give --sqlite the path of a trend.db")
		}
		rows, err := cmp.Or(history.File(*database), r.Store.History()).Latest(r.ctx, *limit)
		return trendResult{rows}, err
	}, func(t render.Text, r trendResult) { t.Trend(r.Compactions) })
}
