package main

import (
	"github.com/spf13/cobra"

	"sessionhealth/detect"
	"sessionhealth/internal/monitor/answer"
	"sessionhealth/internal/render"
)

func muteCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "mute PATTERN [SESSION]", Short: "Silence a pattern's alerts for one session", Args: cobra.RangeArgs(1, 2)}
	cmd.ValidArgsFunction = func(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
		if len(args) == 0 {
			return detect.AlertNames(), cobra.ShellCompDirectiveNoFileComp
		}
		return completeSession(cmd, args, typed)
	}
	undo := cmd.Flags().Bool("undo", false, "let the pattern be heard again")
	return answering(cmd, func(r request) (*answer.MuteResult, error) {
		pattern := r.args[0]
		r.args = r.args[1:]
		return answer.Mute(r.ctx, r.Monitor, r.query(), pattern, !*undo)
	}, render.Text.Mute)
}
