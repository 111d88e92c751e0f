package main

import (
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"sessionhealth/internal/plumbing/problem"
	"sessionhealth/mcpserver"
)

func serveCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "serve", Short: "Serve the MCP tools on standard input and output", Args: cobra.NoArgs}
	allow := cmd.Flags().StringArray("allow", nil, "let the session argument reach transcripts in this folder too (repeatable)")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		options := mcpserver.Options{Getenv: os.Getenv}
		for _, dir := range *allow {
			absolute, err := filepath.Abs(dir)
			if info, statErr := os.Stat(absolute); err != nil || statErr != nil || !info.IsDir() {
				return problem.New("--allow %s is not a folder", dir).WithHint("give a folder that holds transcripts")
			}
			options.Allow = append(options.Allow, absolute)
		}
		ctx, stop := untilSignal(cmd)
		defer stop()
		return mcpserver.Serve(ctx, os.Stdin, os.Stdout, options)
	}
	return cmd
}
