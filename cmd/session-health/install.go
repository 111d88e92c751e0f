package main

import (
	"os"

	"github.com/spf13/cobra"

	"sessionhealth/internal/install"
)

func installCommand() *cobra.Command {
	var o install.Options
	cmd := changingHost("install", "Register the server and the hooks with a host", &o, (*install.Installer).Install)
	cmd.Flags().BoolVar(&o.Statusline, "statusline", false, "also set the status line, unless you have one")
	return cmd
}

func changingHost(name, short string, o *install.Options, change func(*install.Installer, install.Options) (install.Outcome, error)) *cobra.Command {
	cmd := &cobra.Command{Use: name, Short: short, Args: cobra.NoArgs}
	cmd.Flags().StringVar(&o.Host, "host", "claude", "claude or codex")
	cmd.Flags().StringVar(&o.Scope, "scope", "", "project, local or user (default: project; for codex, user)")
	cmd.Flags().BoolVar(&o.DryRun, "dry-run", false, "say what would change, and write nothing")
	for flag, values := range map[string][]string{"host": {"claude", "codex"}, "scope": {install.ScopeProject, install.ScopeLocal, install.ScopeUser}} {
		_ = cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp))
	}
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		outcome, err := run(cmd, args, func(r request) (install.Outcome, error) {
			executable, err := os.Executable()
			if err != nil {
				return install.Outcome{}, err
			}
			return change(&install.Installer{Monitor: r.Monitor, Getenv: os.Getenv, Executable: executable}, *o)
		})
		if err == nil {
			screen().Outcome(outcome, o.DryRun)
		}
		return err
	}
	return cmd
}
