package main

import (
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"sessionhealth/internal/monitor/briefing"
	"sessionhealth/internal/render"
)

func checkpointCommand() *cobra.Command {
	cmd := forSession("checkpoint", "Save the session's brief, with what you add")
	var c briefing.CheckpointRequest
	flags := cmd.Flags()
	flags.StringVar(&c.Goal, "goal", "", "the goal, in place of the first prompt")
	flags.StringVar(&c.Name, "name", "", "save one thread under this name")
	flags.StringArrayVar(&c.Decisions, "decision", nil, "a decision and its reason (repeatable)")
	flags.StringArrayVar(&c.Pending, "pending", nil, "work still to do (repeatable)")
	flags.StringArrayVar(&c.Context, "context", nil, "anything else needed to carry on (repeatable)")
	flags.StringArrayVar(&c.Unresolved, "unresolved", nil, "an open error or question (repeatable)")
	flags.StringArrayVar(&c.Facts, "fact", nil, "a fact to keep word for word (repeatable)")
	// The tool's own names for its lists work too.
	flags.SetNormalizeFunc(func(_ *pflag.FlagSet, name string) pflag.NormalizedName {
		if name == "decisions" || name == "facts" {
			name = strings.TrimSuffix(name, "s")
		}
		return pflag.NormalizedName(name)
	})
	return answering(cmd, func(r request) (*briefing.CheckpointResult, error) {
		return briefing.Checkpoint(r.ctx, r.Monitor, r.query(), c)
	}, render.Text.Checkpoint)
}
