// Command session-health tells a coding agent, and the person working with it, when a long
// session is going bad and what to do next. It is an MCP server, a hook and a CLI.
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/spf13/cobra"

	"sessionhealth/internal/plumbing/jsonl"
	"sessionhealth/internal/plumbing/problem"
	"sessionhealth/internal/plumbing/version"
	"sessionhealth/internal/store"
)

func main() {
	// A read makes much garbage and keeps little, and a warm hook is done before a first collection.
	if os.Getenv("GOGC")+os.Getenv("GOMEMLIMIT") == "" {
		debug.SetGCPercent(300)
		debug.SetMemoryLimit(192 << 20)
		jsonl.OnCompressed = func() { debug.SetGCPercent(100) }
	}
	store.SweepIndex = sweepInBackground
	// A hook never gets as far as cobra, which has its own ideas of output and exit status.
	if isHook(os.Args[1:]) {
		runHook(os.Args[2:])
		return
	}
	if err := newRoot().ExecuteContext(context.Background()); err != nil {
		fmt.Fprintln(os.Stderr, "session-health:", err)
		os.Exit(exitStatus(err))
	}
}

func newRoot() *cobra.Command {
	root := &cobra.Command{
		Use:   "session-health",
		Short: "Tells a coding agent, and you, when a long session is going bad",
		Long: "session-health tells a coding agent, and you, when a long session is going bad\nand what to do next. `session-health demo` plays a sample session.\n\n" +
			"SESSION is a session's id, a unique prefix of one, or a transcript's path.\nWithout it, the project's newest session is meant.",
		Version:       version.String(),
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.SetVersionTemplate("session-health {{.Version}}\n")
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return problem.New("%w", err).WithHint("see `%s --help`", cmd.CommandPath())
	})
	cobra.EnableCommandSorting = false
	group := func(title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title})
		for _, c := range commands {
			c.GroupID = title
			root.AddCommand(c)
		}
	}
	group("Start here:", installCommand(), insightsCommand(), watchCommand(), checkCommand(), showCommand())
	group("One session:", secondOpinionCommand(), muteCommand(), costCommand(), reportCommand(), recallCommand(), findingsCommand(), pressureCommand(),
		auditCommand(), shouldCompactCommand(), checkpointCommand(), regroundCommand())
	group("Across sessions:", sessionsCommand(), statusCommand(), statsCommand(), trendCommand(), replayCommand(), sweepCommand())
	group("Setting up:", demoCommand(), doctorCommand(), patternsCommand(), notifyCommand(), uninstallCommand())
	group("Run by the host:", serveCommand(), hookCommand(), statuslineCommand())
	root.AddCommand(consultCommand(), modCommand())
	explainArguments(root.Commands())
	return root
}

// explainArguments adds each command's usage to cobra's complaints about its arguments.
func explainArguments(commands []*cobra.Command) {
	for _, c := range commands {
		explainArguments(c.Commands())
		check := c.Args
		if check == nil {
			continue
		}
		c.Args = func(cmd *cobra.Command, args []string) error {
			err := check(cmd, args)
			if err == nil {
				return nil
			} else if _, hint := problem.Split(err); hint != "" {
				return err
			}
			cause := "an argument is missing"
			if len(args) > 0 {
				cause = fmt.Sprintf("unexpected argument %q", args[len(args)-1])
			}
			return problem.New("%s", cause).WithHint("the usage is `%s`; --help says more", cmd.UseLine())
		}
	}
}

// untilSignal returns a context for a command that runs until it is told to stop.
func untilSignal(cmd *cobra.Command) (context.Context, context.CancelFunc) {
	return signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
}
