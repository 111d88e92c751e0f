package main

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"sessionhealth/internal/monitor"
	"sessionhealth/internal/monitor/overview"
	"sessionhealth/internal/plumbing/problem"
	"sessionhealth/internal/render"
)

// A request is what a command was asked.
type request struct {
	*monitor.Monitor
	ctx  context.Context
	args []string
}

// query names the session in the first argument, if there is one.
func (r request) query() monitor.Query {
	if len(r.args) == 0 {
		return monitor.Query{}
	}
	return monitor.Query{Session: r.args[0]}
}

// run loads the settings, says what is wrong with them, and does a command's work.
func run[R any](cmd *cobra.Command, args []string, work func(request) (R, error)) (R, error) {
	m := monitor.New("", os.Getenv)
	for _, w := range m.Settings.Warnings {
		fmt.Fprintf(os.Stderr, "session-health: %s: %s\nhint: %s\n", w.Source, w.Cause, w.Mend)
	}
	p := progress{next: time.Now().Add(time.Second)}
	m.Progress = p.update
	defer p.clear()
	result, err := work(request{m, cmd.Context(), args})
	if e, ok := any(result).(interface{ Troubles() []string }); ok && err == nil {
		for _, trouble := range e.Troubles() {
			fmt.Fprintln(os.Stderr, "session-health:", trouble)
		}
	}
	return result, err
}

// answering completes a command that works out a result and prints it, as text or as JSON.
func answering[R any](cmd *cobra.Command, work func(request) (R, error), text func(render.Text, R)) *cobra.Command {
	asJSON := cmd.Flags().Bool("json", false, "print the result as JSON")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		result, err := run(cmd, args, work)
		switch {
		case err != nil:
			return err
		case *asJSON:
			return printJSON(result)
		}
		text(screen(), result)
		return nil
	}
	return cmd
}

// forSession starts a command that takes an optional SESSION.
func forSession(name, short string) *cobra.Command {
	return &cobra.Command{Use: name + " [SESSION]", Short: short, Args: cobra.MaximumNArgs(1), ValidArgsFunction: completeSession}
}

func completeSession(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
	ids := overview.SessionIDs(monitor.New("", os.Getenv))
	return slices.DeleteFunc(ids, func(id string) bool { return !strings.HasPrefix(id, typed) }), cobra.ShellCompDirectiveDefault
}

// positive checks a flag that counts rows.
func positive(flag string, n int) error {
	if n < 1 {
		return problem.New("--%s is %d", flag, n).WithHint("give a number from 1 up")
	}
	return nil
}
