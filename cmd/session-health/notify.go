package main

import (
	"encoding/json"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"sessionhealth/internal/monitor/watch"
	"sessionhealth/internal/notify"
	"sessionhealth/internal/plumbing/problem"
)

func notifyCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "notify", Short: "Send a trial notice, to check notify and notify_command", Args: cobra.NoArgs}
	forHook := cmd.Flags().Bool("for-hook", false, "send the notices on standard input")
	_ = cmd.Flags().MarkHidden("for-hook")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		work := sendTrial
		if *forHook {
			work = sendForHook
		}
		_, err := run(cmd, args, func(r request) (struct{}, error) { return struct{}{}, work(r) })
		return err
	}
	return cmd
}

func sendTrial(r request) error {
	channels := notify.From(&r.Settings)
	if !channels.Any() {
		return problem.New("no notice is turned on").WithHint(`set "notify": true or "notify_command" in your own settings`)
	}
	err := channels.Send(r.ctx, notify.Notice{Project: r.Settings.Dirs.Project, Pattern: "trial", Text: "Notices from session-health reach you."})
	if err == nil {
		fmt.Println("A trial notice was sent.")
	}
	return err
}

func sendForHook(r request) error {
	var notices []notify.Notice
	if err := json.NewDecoder(io.LimitReader(os.Stdin, 1<<20)).Decode(&notices); err != nil {
		return fmt.Errorf("the input is not a list of notices: %w", err)
	}
	return watch.SendNotices(r.ctx, r.Monitor, notices)
}
