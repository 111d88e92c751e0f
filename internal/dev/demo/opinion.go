package demo

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"sessionhealth/internal/monitor"
	"sessionhealth/internal/opinion/ask"
	"sessionhealth/internal/opinion/consult"
)

// turnOpinionOn writes the demo's own settings. Their command is never run.
func (p *player) turnOpinionOn() error {
	dir := filepath.Join(p.getenv("HOME"), ".claude")
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, "session-health.json"), []byte(`{"second_opinion": {"enabled": true, "command": ["canned"]}}`), 0o600)
}

// consult makes the real request about the turn that has ended, and gives it the canned answer.
func (p *player) consult(ctx context.Context) error {
	m, job := monitor.New(p.dir, p.getenv), consult.Job{Session: monitor.Ref{ID: p.session, TranscriptPath: p.transcript}, Host: "claude"}
	pending, question, err := job.Begin(ctx, m)
	if pending == nil {
		return cmp.Or(err, errors.New("the demo's turn drew no request for a second opinion"))
	}
	p.show("to a model", fmt.Sprintf("a masked digest of %d characters (not sent: the demo calls no model)", len(question.Text.String())))
	reply := ask.Reply{JSON: []byte(p.canned), USD: new(0.0)}
	p.canned = ""
	return pending.Finish(ctx, m, reply, nil)
}
