package main

import (
	"encoding/json"
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"

	"sessionhealth/internal/event"
	"sessionhealth/internal/monitor"
	"sessionhealth/internal/monitor/watch"
	"sessionhealth/internal/opinion"
	"sessionhealth/internal/opinion/consult"
	"sessionhealth/internal/render"
	"sessionhealth/internal/untrusted"
)

func secondOpinionCommand() *cobra.Command {
	cmd := forSession("second-opinion", "Ask a model whether the last turn needs a look")
	cmd.Long = "Sends a masked digest of the last few turns to the session's own model, through\nyour own client and login, or to second_opinion.command. It works even when the\nsetting is off."
	cmd.Example = "  session-health second-opinion --all\n  session-health second-opinion --requests FILE..."
	all := cmd.Flags().Bool("all", false, "go through every turn")
	requests := cmd.Flags().Bool("requests", false, "call nothing, and print each turn's request as a JSON line")
	cmd.Args = func(cmd *cobra.Command, args []string) error {
		if *requests {
			return nil
		}
		return cobra.MaximumNArgs(1)(cmd, args)
	}
	answer := answering(cmd, func(r request) (*consult.Result, error) { return askOpinion(cmd, r, *all) }, render.Text.SecondOpinion).RunE
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if !*requests {
			return answer(cmd, args)
		}
		_, err := run(cmd, args, printRequests)
		return err
	}
	return cmd
}

func askOpinion(cmd *cobra.Command, r request, all bool) (*consult.Result, error) {
	ctx, stop := untilSignal(cmd)
	defer stop()
	plan, err := consult.NewPlan(ctx, r.Monitor, r.query(), all)
	if err != nil {
		return nil, err
	}
	if all {
		fmt.Fprintln(os.Stderr, render.Estimate(plan))
	}
	var bar progress
	defer bar.clear()
	result, err := plan.Run(ctx, func(done int) {
		if all || isTerminal(os.Stderr) {
			bar.show("asking " + render.Progress(done, plan.Due))
		}
	})
	if err != nil && all {
		bar.clear()
		fmt.Fprintln(os.Stderr, "The answers so far are kept, and the same command goes on from there.")
	}
	return result, err
}

func printRequests(r request) (none struct{}, err error) {
	out := json.NewEncoder(os.Stdout)
	out.SetEscapeHTML(false)
	names := r.args
	if len(names) == 0 {
		names = []string{""}
	}
	for _, name := range names {
		ref, err := r.Sources().Resolve(r.ctx, monitor.Query{Session: name})
		if err != nil {
			return none, err
		}
		if name == "" {
			name = ref.TranscriptPath
		}
		if err := consult.Requests(r.ctx, r.Monitor, ref, func(req opinion.Request) {
			line := struct {
				File   string              `json:"file"`
				Line   int                 `json:"line"`
				System string              `json:"system"`
				Prompt *untrusted.Sendable `json:"prompt"`
			}{name, req.Line, req.System, &req.Text}
			if req.Skip {
				line.Prompt = nil
			}
			_ = out.Encode(line)
		}); err != nil {
			return none, err
		}
	}
	return none, nil
}

// consultCommand is the background process that a Stop hook starts.
func consultCommand() *cobra.Command {
	return &cobra.Command{Use: consult.Command, Hidden: true, Args: cobra.NoArgs, RunE: func(cmd *cobra.Command, _ []string) error {
		var job consult.Job
		if err := json.NewDecoder(os.Stdin).Decode(&job); err != nil {
			return err
		}
		ctx, stop := untilSignal(cmd)
		defer stop()
		m := monitor.New(job.Cwd, os.Getenv)
		if !m.Settings.SecondOpinion.Enabled {
			return nil
		}
		err := job.Run(ctx, m)
		if err == nil && time.Now().After(job.Awaited) {
			in := event.HookInput{Host: job.Host, SessionID: job.Session.ID, TranscriptPath: job.Session.TranscriptPath, Cwd: job.Cwd}
			err = watch.NoteLateOpinion(ctx, m, &in)
		}
		if err != nil {
			m.Store.Diagnostics().NoteFault(job.Host, "second opinion", err, time.Now())
		}
		return err
	}}
}
