package main

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"sessionhealth/config"
	"sessionhealth/detect"
	"sessionhealth/internal/monitor"
	"sessionhealth/internal/plumbing/problem"
	"sessionhealth/internal/render"
)

type patternsResult struct {
	Patterns []render.PatternState `json:"patterns"`
}

func patternsCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "patterns", Short: "List the patterns, or turn one on or off", Args: cobra.NoArgs}
	cmd.AddCommand(switchCommand("enable", "on"), switchCommand("disable", "off"))
	return answering(cmd, func(r request) (result patternsResult, _ error) {
		for _, p := range detect.Patterns() {
			by, off := r.Settings.Disabled[p.Name]
			result.Patterns = append(result.Patterns, render.PatternState{Pattern: p, Enabled: !off, DisabledBy: by})
		}
		return result, nil
	}, func(t render.Text, r patternsResult) { t.Patterns(r.Patterns) })
}

func switchCommand(verb, state string) *cobra.Command {
	return &cobra.Command{
		Use: verb + " NAME", Short: "Turn a pattern " + state + " for this project", Args: cobra.ExactArgs(1), ValidArgs: monitor.PatternNames(),
		RunE: func(_ *cobra.Command, args []string) error {
			name, err := config.SwitchPattern(monitor.New("", os.Getenv).Settings.Dirs, monitor.PatternNames(), args[0], state == "on")
			if err != nil {
				return err
			}
			if by, off := monitor.New("", os.Getenv).Settings.Disabled[name]; off && state == "on" {
				return problem.New("%s is still turned off by %s", name, by).WithHint("unset that variable")
			}
			fmt.Printf("%s is %s for this project.\n", name, state)
			return nil
		},
	}
}
