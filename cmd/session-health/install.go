package main

import (
	"bufio"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"sessionhealth/internal/host/files"
	"sessionhealth/internal/install"
)

func installCommand() *cobra.Command {
	var o install.Options
	cmd := changingHost("install", "Register the server and the hooks with a host", &o, (*install.Installer).Install)
	cmd.Flags().BoolVar(&o.Statusline, "statusline", false, "also set the status line; if you have one, offer to run beside it")
	cmd.Flags().BoolVar(&o.Beside, "beside", false, "set the status line, and if you have one, run beside it without asking")
	cmd.PreRun = func(*cobra.Command, []string) {
		if isTerminal(os.Stdin) && isTerminal(os.Stdout) && !o.DryRun {
			o.Ask = ask
		}
	}
	return cmd
}

// ask takes anything but a clear yes for a no.
func ask(question string) bool {
	fmt.Print(question, " [y/N] ")
	answer, err := bufio.NewReader(os.Stdin).ReadString('\n')
	if err != nil {
		fmt.Println()
	}
	answer = strings.ToLower(strings.TrimSpace(answer))
	return answer == "y" || answer == "yes"
}

func changingHost(name, short string, o *install.Options, change func(*install.Installer, install.Options) (files.Outcome, error)) *cobra.Command {
	cmd := &cobra.Command{Use: name, Short: short, Args: cobra.NoArgs}
	hosts := install.HostNames()
	cmd.Flags().StringVar(&o.Host, "host", hosts[0], strings.Join(hosts, " or "))
	cmd.Flags().StringVar(&o.Scope, "scope", "", "project, local or user (default: "+install.DefaultScopes()+")")
	cmd.Flags().BoolVar(&o.DryRun, "dry-run", false, "say what would change, and write nothing")
	for flag, values := range map[string][]string{"host": hosts, "scope": {files.ScopeProject, files.ScopeLocal, files.ScopeUser}} {
		_ = cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp))
	}
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		outcome, err := run(cmd, args, func(r request) (files.Outcome, error) {
			installer, err := install.New(r.Monitor, os.Getenv)
			if err != nil {
				return files.Outcome{}, err
			}
			return change(installer, *o)
		})
		if err == nil {
			screen().Outcome(outcome, o.DryRun)
		}
		return err
	}
	return cmd
}
