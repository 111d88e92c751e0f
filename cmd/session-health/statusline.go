package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"

	"sessionhealth/hooks"
	"sessionhealth/internal/monitor"
	"sessionhealth/internal/monitor/overview"
	"sessionhealth/internal/plumbing/problem"
)

func statuslineCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "statusline", Short: "Print one line for the host's status bar", Args: cobra.NoArgs}
	colour := cmd.Flags().Bool("color", false, "use colour, although the host reads the line through a pipe")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		// The host waits for the line, so a first read goes on at the next call.
		ctx, cancel := context.WithTimeout(cmd.Context(), time.Second)
		defer cancel()
		stuck := time.AfterFunc(2*time.Second, func() { os.Exit(0) })
		defer stuck.Stop()
		in, err := hooks.ReadInput(os.Stdin)
		if err != nil {
			return problem.New("%w", err).WithHint("the host runs this; `session-health install --statusline` sets it up")
		}
		summary, err := overview.Glance(ctx, monitor.New(cmp.Or(in.ProjectDir, in.Cwd), os.Getenv), &in)
		if errors.Is(err, context.DeadlineExceeded) {
			fmt.Println("session-health: reading the session…")
			return nil
		} else if err != nil {
			return err
		}
		t := screen()
		t.Colour = t.Colour || *colour && os.Getenv("NO_COLOR") == ""
		t.StatusLine(&summary)
		return nil
	}
	return cmd
}
