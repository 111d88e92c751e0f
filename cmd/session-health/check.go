package main

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"sessionhealth/internal/monitor/answer"
	"sessionhealth/internal/plumbing/problem"
	"sessionhealth/internal/render"
)

// troubleError lists why a session fails `check --fail-on trouble`.
type troubleError []string

func (e troubleError) Error() string {
	return "the session ends in trouble:\n  " + strings.Join(e, "\n  ")
}

// exitStatus lets a pipeline tell a bad session from a check that could not be made.
func exitStatus(err error) int {
	if errors.As(err, new(troubleError)) {
		return 3
	}
	return 1
}

func checkCommand() *cobra.Command {
	cmd := forSession("check", "Sum a session up on one screen")
	failOn := cmd.Flags().String("fail-on", "", "with `trouble`, exit with 3 if strong trouble is going on or a check is failing")
	var trouble troubleError
	cmd.PostRunE = func(*cobra.Command, []string) error {
		if *failOn == "" || len(trouble) == 0 {
			return nil
		}
		return trouble
	}
	return answering(cmd, func(r request) (*answer.StatusResult, error) {
		if cmd.Flags().Changed("fail-on") && !strings.EqualFold(*failOn, "trouble") {
			return nil, problem.New("--fail-on is %q", *failOn).WithHint("the only value is trouble")
		}
		result, err := answer.Status(r.ctx, r.Monitor, r.query())
		if err == nil {
			trouble = result.Trouble
		}
		return result, err
	}, render.Text.Status)
}
