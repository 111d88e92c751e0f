package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"sync/atomic"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"sessionhealth/config"
	"sessionhealth/internal/monitor/overview"
	"sessionhealth/internal/notify"
	"sessionhealth/internal/plumbing/problem"
	"sessionhealth/internal/render"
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
	notices := cmd.Flags().Bool("notify", false, "send a notice when a session comes to need you")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		ctx, stop := untilSignal(cmd)
		defer stop()
		cmd.SetContext(ctx)
		_, err := run(cmd, args, func(r request) (struct{}, error) {
			r.Progress = nil
			var n *notifier
			if *notices {
				n = newNotifier(&r.Settings)
			}
			return struct{}{}, redraw(r, &l, max(*interval, 50*time.Millisecond), n)
		})
		if errors.Is(err, context.Canceled) {
			return nil
		}
		return err
	}
	return cmd
}

// A notifier sends the notices of `watch --notify`, and keeps no redraw waiting.
type notifier struct {
	channels notify.Channels
	needs    overview.Needs
	// fault is why the latest notice failed.
	fault atomic.Pointer[error]
}

// With no channel in the settings, the flag means the desktop.
func newNotifier(s *config.Settings) *notifier {
	channels := notify.From(s)
	channels.Desktop = channels.Desktop || !channels.Any()
	return &notifier{channels: channels}
}

func (n *notifier) tell(ctx context.Context, list []overview.Summary, t render.Text) {
	for _, notice := range n.needs.News(list) {
		go func() { n.fault.Store(new(n.channels.Send(ctx, notice))) }()
	}
	if fault := n.fault.Load(); fault != nil && *fault != nil {
		t.Hang("", problem.Inline(*fault))
	}
}

// redraw keeps the list up to date in a terminal. To a pipe it prints the table again when it changes.
func redraw(r request, l *listing, interval time.Duration, n *notifier) error {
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
		l.show(t, result)
		if n != nil {
			n.tell(r.ctx, result.Sessions, t)
		}
		if live {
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
