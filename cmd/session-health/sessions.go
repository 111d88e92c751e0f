package main

import (
	"time"

	"github.com/spf13/cobra"

	"sessionhealth/internal/monitor/overview"
	"sessionhealth/internal/render"
)

type sessionsResult struct {
	Sessions []overview.Summary `json:"sessions"`
}

// listing holds the flags that `sessions` and `watch` share.
type listing struct {
	all   bool
	limit int
}

func (l *listing) addFlags(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&l.all, "all", false, "look in every project")
	cmd.Flags().IntVar(&l.limit, "limit", 15, "how many sessions to show")
}

func (l *listing) read(r request) (sessionsResult, error) {
	if err := positive("limit", l.limit); err != nil {
		return sessionsResult{}, err
	}
	sessions, err := overview.ByNeed(r.ctx, r.Monitor, l.all, l.limit)
	return sessionsResult{sessions}, err
}

func (l *listing) show(t render.Text, r sessionsResult) { t.Sessions(r.Sessions, l.all, time.Now()) }

func sessionsCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "sessions", Short: "List the recent sessions, those that need you first", Args: cobra.NoArgs}
	var l listing
	l.addFlags(cmd)
	return answering(cmd, l.read, l.show)
}
