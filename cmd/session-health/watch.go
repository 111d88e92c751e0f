package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"
)

const (
	takeScreen     = "\x1b[?1049h\x1b[?25l"
	giveScreenBack = "\x1b[?25h\x1b[?1049l"
	cursorHome     = "\x1b[H"
	eraseLine      = "\x1b[2K"
	eraseBelow     = "\x1b[J"
)

func watchCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "watch", Short: "Keep the list of sessions on screen, live", Args: cobra.NoArgs}
	var l listing
	l.addFlags(cmd)
	interval := cmd.Flags().Duration("interval", 2*time.Second, "how often to look")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		ctx, stop := untilSignal(cmd)
		defer stop()
		cmd.SetContext(ctx)
		_, err := run(cmd, args, func(r request) (struct{}, error) {
			r.Progress = nil
			return struct{}{}, watch(r, &l, max(*interval, 50*time.Millisecond))
		})
		if errors.Is(err, context.Canceled) {
			return nil
		}
		return err
	}
	return cmd
}

// watch redraws a terminal in place. To a pipe it prints the table again when it changes.
func watch(r request, l *listing, interval time.Duration) error {
	live := isTerminal(os.Stdout) && os.Getenv("TERM") != "dumb" && enableEscapes()
	if live {
		fmt.Print(takeScreen)
		defer fmt.Print(giveScreenBack)
	}
	for shown := ""; ; {
		result, err := l.read(r)
		if err != nil {
			return err
		}
		var table strings.Builder
		t := screen() // each time, since the terminal may have been resized
		t.Out = &table
		if l.show(t, result); live {
			_, height, _ := term.GetSize(int(os.Stdout.Fd()))
			lines := strings.Split(strings.TrimSuffix(table.String(), "\n"), "\n")
			fmt.Print(cursorHome)
			for _, line := range append(lines[:min(len(lines), max(height-2, 1))], "") {
				fmt.Println(eraseLine + line)
			}
			fmt.Print(eraseBelow + time.Now().Format(time.TimeOnly) + "  Ctrl-C to leave")
		} else if table.String() != shown {
			shown = table.String()
			fmt.Println(shown)
		}
		select {
		case <-r.ctx.Done():
			return nil
		case <-time.After(interval):
		}
	}
}
