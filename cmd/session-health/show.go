package main

import (
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"sessionhealth/internal/monitor"
	"sessionhealth/internal/monitor/answer"
	"sessionhealth/internal/plumbing/problem"
	"sessionhealth/internal/render"
	"sessionhealth/internal/untrusted"
)

func showCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "show [SESSION:]LINE", Short: "Print the turn around a line, with its findings", Args: cobra.ExactArgs(1),
		Example: "  session-health show 412\n  session-health show a1d54dc9:412",
	}
	full := cmd.Flags().Bool("full", false, "leave out no step and shorten no text")
	return answering(cmd, func(r request) (*answer.ShowResult, error) {
		session, line, err := parsePlace(r.args[0])
		if err != nil {
			return nil, err
		}
		return answer.Show(r.ctx, r.Monitor, monitor.Query{Session: session}, line, *full)
	}, render.Text.Show)
}

// parsePlace splits at the last colon, because a path may have others.
func parsePlace(typed string) (session string, line int, err error) {
	colon := strings.LastIndexByte(typed, ':')
	digits := strings.TrimPrefix(strings.ToLower(strings.Trim(typed[colon+1:], " ().")), "line")
	if line, err = strconv.Atoi(strings.NewReplacer(",", "", " ", "").Replace(digits)); err != nil || line < 1 {
		return "", 0, problem.New("%q does not end in a line's number", untrusted.Path(typed, 200)).
			WithHint("give LINE or SESSION:LINE, as in 412 or a1d54dc9:412; `session-health findings` cites lines")
	}
	return strings.TrimSpace(typed[:max(colon, 0)]), line, nil
}
