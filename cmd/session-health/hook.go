package main

import (
	"os"
	"os/signal"
	"slices"
	"syscall"

	"github.com/spf13/cobra"

	"sessionhealth/hooks"
	"sessionhealth/internal/plumbing/problem"
)

// hookCommand is what --help shows. main runs the hook itself.
func hookCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "hook",
		Short: "Answer one hook event, read from standard input",
		Long:  "Answer one hook event, read from standard input. It exits with 0 in every case;\n`session-health doctor` shows what went wrong.",
		Args:  cobra.ArbitraryArgs,
		Run:   func(_ *cobra.Command, args []string) { runHook(args) },

		FParseErrWhitelist: cobra.FParseErrWhitelist{UnknownFlags: true},
	}
}

func isHook(args []string) bool {
	return len(args) > 0 && args[0] == "hook" && !slices.Contains(args, "--help") && !slices.Contains(args, "-h")
}

func runHook(args []string) {
	signal.Ignore(syscall.SIGPIPE) // the host may stop listening
	hooks.Run(os.Stdin, os.Stdout, os.Getenv)
	if len(args) > 0 { // perhaps meant for a newer release, so the work is done all the same
		hooks.Fail(problem.New("unknown arguments %q", args).WithHint("run `session-health install` again"), os.Getenv)
	}
}
