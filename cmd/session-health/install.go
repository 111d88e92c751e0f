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
	opinion := cmd.Flags().Bool("second-opinion", false, "have a model read each finished turn; this spends, and sends a masked digest to your provider")
	cmd.PreRun = func(*cobra.Command, []string) {
		if cmd.Flags().Changed("second-opinion") {
			o.SecondOpinion = opinion
		}
		if isTerminal(os.Stdin) && isTerminal(os.Stdout) && !o.DryRun {
			o.Ask = ask
		}
	}
	return cmd
}

// ask takes anything but a clear yes for a no.
func ask(question string) bool {
	lastLine := strings.LastIndexByte(question, '\n') + 1
	if lastLine > 0 {
		screen().Hang("", question[:lastLine-1])
	}
	fmt.Print(question[lastLine:], " [y/N] ")
	answer, err := bufio.NewReader(os.Stdin).ReadString('\n')
	if err != nil {
		fmt.Println()
	}
	answer = strings.ToLower(strings.TrimSpace(answer))
	return answer == "y" || answer == "yes"
}

func changingHost(name, short string, o *install.Options, change func(*install.Installer, install.Options) (install.Result, error)) *cobra.Command {
	cmd := &cobra.Command{Use: name, Short: short, Args: cobra.NoArgs}
	hosts := install.HostNames()
	cmd.Flags().StringVar(&o.Host, "host", hosts[0], strings.Join(hosts, ", ")+" (every client that is found)")
	cmd.Flags().StringVar(&o.Scope, "scope", "", "project, local or user (default: "+install.DefaultScopes()+")")
	cmd.Flags().BoolVar(&o.DryRun, "dry-run", false, "say what would change, and write nothing")
	for flag, values := range map[string][]string{"host": hosts, "scope": {files.ScopeProject, files.ScopeLocal, files.ScopeUser}} {
		_ = cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp))
	}
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		result, err := run(cmd, args, func(r request) (install.Result, error) {
			installer, err := install.New(r.Monitor, os.Getenv)
			if err != nil {
				return install.Result{}, err
			}
			return change(installer, *o)
		})
		screen().Outcomes(result.Outcomes, result.Notes, o.DryRun)
		return err
	}
	return cmd
}
