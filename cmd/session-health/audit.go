package main

import (
	"cmp"
	"time"

	"github.com/spf13/cobra"

	"sessionhealth/internal/monitor"
	"sessionhealth/internal/monitor/answer"
	"sessionhealth/internal/plumbing/problem"
	"sessionhealth/internal/render"
	"sessionhealth/internal/store/history"
)

// auditResult is one audit, or with --compare two.
type auditResult struct {
	*answer.AuditResult
	A *answer.AuditResult `json:"a,omitempty"`
	B *answer.AuditResult `json:"b,omitempty"`
}

// Troubles stands in for the embedded method, whose receiver is nil in a comparison.
func (auditResult) Troubles() []string { return nil }

func auditCommand() *cobra.Command {
	cmd := forSession("audit", "Show where the tokens went")
	cmd.Example = "  session-health audit\n  session-health audit --compare A B\n  session-health audit FILE --sqlite trend.db --trigger auto"
	compare := cmd.Flags().Bool("compare", false, "set two sessions side by side")
	database := cmd.Flags().String("sqlite", "", "also add a row to this history database")
	id := cmd.Flags().String("session-id", "", "the row's session id (default: the session's own)")
	trigger := cmd.Flags().String("trigger", "manual", "the row's trigger")
	cmd.MarkFlagsMutuallyExclusive("compare", "sqlite")
	cmd.Args = func(_ *cobra.Command, args []string) error {
		if *compare != (len(args) == 2) || len(args) > 2 {
			return problem.New("audit takes one session, or two with --compare").WithHint("session-health audit --compare A B")
		}
		return nil
	}
	return answering(cmd, func(r request) (auditResult, error) {
		a, err := answer.Audit(r.ctx, r.Monitor, r.query())
		switch {
		case err == nil && *compare:
			b, err := answer.Audit(r.ctx, r.Monitor, monitor.Query{Session: r.args[1]})
			return auditResult{A: a, B: b}, err
		case err == nil && *database != "":
			err = history.File(*database).Add(r.ctx, cmp.Or(*id, a.Session.ID), *trigger, a.Session.TranscriptPath, &a.Audit, time.Now())
		}
		return auditResult{AuditResult: a}, err
	}, func(t render.Text, r auditResult) {
		if *compare {
			t.Compare(r.A, r.B)
		} else {
			t.Audit(r.AuditResult)
		}
	})
}
