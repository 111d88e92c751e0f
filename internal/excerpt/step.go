package excerpt

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"sessionhealth/internal/event"
	"sessionhealth/internal/plumbing/strs"
	"sessionhealth/internal/untrusted"
)

// The kinds of step. KindHost is whatever neither the person nor the agent wrote.
const (
	KindPerson = "person"
	KindAgent  = "agent"
	KindCall   = "call"
	KindResult = "result"
	KindHost   = "host"
)

// Step is one thing that was said or done.
type Step struct {
	Line int       `json:"line"`
	Time time.Time `json:"time,omitzero"`
	Kind string    `json:"kind"`
	Tool string    `json:"tool,omitempty"`
	// Outcome is "failed", "blocked" or "running" for a result that the host marks so.
	Outcome string `json:"outcome,omitempty"`
	Text    string `json:"text"`
	// Cited is set on the line that was asked for.
	Cited bool `json:"cited,omitempty"`
	// OmittedBefore counts the steps that were left out before this one.
	OmittedBefore int `json:"omitted_before,omitempty"`

	// call is the id that a call and its result share.
	call string
}

// stepOf reports whether the step is plain conversation. The rest is shown only when it is cited.
func stepOf(e *event.Event) (s Step, plain bool) {
	s = Step{Line: e.Line, Time: e.Time, Text: e.Text}
	switch {
	case e.Kind == event.KindPrompt, e.Kind == event.KindCommand:
		s.Kind = KindPerson
	case e.Kind == event.KindInterrupt:
		s.Kind, s.Text = KindPerson, "(interrupted the turn)"
	case e.Kind == event.KindInjected && e.Call != nil:
		s.Kind, s.Text = KindPerson, "! "+e.Call.Command
	case e.Kind == event.KindText:
		s.Kind = KindAgent
		return s, strings.TrimSpace(e.Text) != ""
	case e.Kind == event.KindCall:
		s.Kind, s.Tool, s.Text, s.call = KindCall, untrusted.Identifier(e.Call.Tool, 60), callText(e), e.ID
	case e.Result != nil && e.Kind != event.KindNotification:
		s.Kind, s.Outcome, s.call = KindResult, outcomeOf(e.Result), e.ID
	case e.Kind == event.KindCompaction:
		s.Kind, s.Text = KindHost, "(compacted the conversation)"
	case e.Kind == event.KindRewind:
		s.Kind, s.Text = KindPerson, "(took back part of the conversation)"
	case e.Kind == event.KindFailure, e.Kind == event.KindNotification:
		s.Kind, s.Text = KindHost, cmp.Or(e.Text, "("+e.Source+")")
	case e.Kind == event.KindThinking:
		s.Kind, s.Text = KindAgent, fmt.Sprintf("(thinking, %s characters)", strs.Number(e.Chars))
		return s, false
	case e.Chars > 0:
		s.Kind, s.Text = KindHost, fmt.Sprintf("(%s, %s characters)\n%s", cmp.Or(e.Source, "added text"), strs.Number(e.Chars), e.Text)
		return s, false
	}
	return s, true
}

func callText(e *event.Event) string {
	c := e.Call
	parts := []string{cmp.Or(c.Command, c.Label), c.Detail, e.Text}
	for _, change := range c.Changes {
		parts = append(parts, signed("- ", change.Old), signed("+ ", change.New))
	}
	for _, task := range c.Tasks {
		parts = append(parts, task.Title)
	}
	return strings.Join(parts, "\n")
}

// signed masks first, because a sign at the start of a line could hide the shape of a secret.
func signed(sign, text string) string {
	if text == "" {
		return ""
	}
	return sign + strings.ReplaceAll(strings.TrimRight(untrusted.Text(text), "\n"), "\n", "\n"+sign)
}

func outcomeOf(r *event.Result) string {
	switch {
	case r.Outcome.Failed():
		return "failed"
	case r.Outcome == event.OutcomeBlocked:
		return "blocked"
	case r.Outcome == event.OutcomeRunning:
		return "running"
	}
	return ""
}

// room returns how many lines of a step are shown.
func (s *Step) room(inFocus bool) int {
	switch {
	case inFocus:
		return 40
	case s.Kind == KindPerson, s.Kind == KindAgent:
		return 12
	case s.Outcome != "":
		return 6
	}
	return 3
}

// shorten drops the blank lines of a masked text, and keeps its start and its end.
func shorten(text string, room int) string {
	var lines []string
	for line := range strings.SplitSeq(text, "\n") {
		if line = strings.TrimRight(line, " \t"); line != "" {
			lines = append(lines, untrusted.Cut(line, 50*room))
		}
	}
	if len(lines) <= room {
		return strings.Join(lines, "\n")
	}
	head := room / 2
	tail := len(lines) - (room - 1 - head)
	return fmt.Sprintf("%s\n… %s more lines\n%s", strings.Join(lines[:head], "\n"), strs.Number(tail-head), strings.Join(lines[tail:], "\n"))
}
