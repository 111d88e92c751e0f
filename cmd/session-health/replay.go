package main

import (
	"maps"
	"slices"

	"github.com/spf13/cobra"

	"sessionhealth/internal/monitor/answer"
	"sessionhealth/internal/plumbing/problem"
	"sessionhealth/internal/render"
)

func replayCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "replay FILE...", Short: "Show what the hooks would have raised, writing nothing"}
	path := cmd.Flags().String("answers", "", "take second opinions from this `FILE` of JSON lines {file, line, concern, kind, say}")
	cmd.Args = func(cmd *cobra.Command, args []string) error {
		if *path != "" { // the answers name their transcripts
			return nil
		}
		return cobra.MinimumNArgs(1)(cmd, args)
	}
	return answering(cmd, func(r request) (*answer.ReplayResult, error) {
		if *path == "" {
			return answer.Replay(r.ctx, r.Monitor, r.args)
		}
		answers, err := answer.ReadAnswers(*path)
		if err != nil {
			return nil, err
		}
		if len(r.args) == 0 {
			r.args = slices.Sorted(maps.Keys(answers))
		}
		result, err := answer.ReplayWith(r.ctx, r.Monitor, r.args, answers)
		if err == nil && len(answers) > 0 && !slices.ContainsFunc(result.Sessions, answers.Cover) {
			return nil, problem.New("no answer in %s is about one of these transcripts", *path).WithHint("run this in the folder that the answers' paths start from")
		}
		return result, err
	}, render.Text.Replay)
}
