package main

import (
	"github.com/spf13/cobra"

	"sessionhealth/internal/dev/demo"
)

func demoCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "demo", Short: "Play a sample session through the real hooks and server", Args: cobra.NoArgs}
	page := cmd.Flags().String("report", "", "also write the session's HTML report to this file")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		report, err := demo.Play(cmd.Context(), screen())
		if err != nil || *page == "" {
			return err
		}
		return writeReport(report, *page)
	}
	return cmd
}
