package main

import (
	"errors"

	"github.com/spf13/cobra"

	"sessionhealth/internal/monitor/answer"
	"sessionhealth/internal/plumbing/problem"
	"sessionhealth/internal/render"
	"sessionhealth/internal/source"
)

func recallCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "recall QUERY [SESSION]",
		Short: "Search what was said and done, before compactions too",
		Example: "  session-health recall 'staging database host'\n  session-health recall --scope project parseHeader\n" +
			"  session-health recall -- --no-verify",
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) == 0 || len(args) > 2 {
				return problem.New("recall takes a query, and at most one session").WithHint("put the query in quotes: session-health recall 'staging database host'")
			}
			return nil
		},
		ValidArgsFunction: func(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
			if len(args) != 1 {
				return nil, cobra.ShellCompDirectiveNoFileComp
			}
			return completeSession(cmd, args, typed)
		},
	}
	limit := cmd.Flags().Int("limit", answer.UsualResults, "how many results to give, up to 50")
	scope := cmd.Flags().String("scope", answer.ScopeSession, `"session", or "project" for this project's other sessions too`)
	return answering(cmd, func(r request) (*answer.RecallResult, error) {
		search := answer.RecallRequest{Query: r.args[0], Scope: *scope, Limit: *limit}
		r.args = r.args[1:]
		result, err := answer.Recall(r.ctx, r.Monitor, r.query(), search)
		if errors.Is(err, source.ErrUnknownID) {
			cause, hint := problem.Split(err)
			err = problem.New("%s", cause).WithHint("put a query of several words in quotes; as for sessions, %s", hint)
		}
		return result, err
	}, render.Text.Recall)
}
