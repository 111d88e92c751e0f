package main

import (
	"os"

	"github.com/spf13/cobra"

	"sessionhealth/internal/monitor"
	"sessionhealth/internal/plumbing/detach"
	"sessionhealth/internal/recall"
	"sessionhealth/internal/store"
)

func sweepCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "sweep",
		Short: "Erase deleted and rewound text from the search index",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			index, err := store.IndexPath(monitor.New("", os.Getenv).Settings.Dirs)
			if err != nil {
				return err
			}
			return recall.Sweep(cmd.Context(), index)
		},
	}
}

// sweepInBackground keeps quiet about a failure, as the next day's sweep or a search does the same work.
func sweepInBackground() {
	if cmd, err := detach.Self("sweep"); err == nil && detach.Start(cmd, nil) == nil {
		go func() { _ = cmd.Wait() }() // a server outlives its child
	}
}
