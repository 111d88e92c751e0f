package sessionstate

import (
	"testing"
	"time"

	"sessionhealth/internal/event"
)

func TestJudge(t *testing.T) {
	var (
		prompt   = event.Event{Kind: event.KindPrompt}
		text     = event.Event{Kind: event.KindText}
		turnEnd  = event.Event{Kind: event.KindTurnEnd}
		exit     = event.Event{Kind: event.KindExit}
		failure  = event.Event{Kind: event.KindFailure, Text: "API Error: \x1b[31m529"}
		call     = event.Event{Kind: event.KindCall, ID: "a", Call: &event.Call{Tool: "Bash", Label: "make"}}
		result   = event.Event{Kind: event.KindResult, ID: "a"}
		question = event.Event{Kind: event.KindCall, Call: &event.Call{Action: event.ActionQuestion}}
		closed   = Client{Recorded: true}
		open     = Client{Recorded: true, Open: true}
	)
	doing := func(a event.Activity) Client {
		return Client{true, true, event.Presence{Activity: a, Reason: "permission"}}
	}
	for _, c := range []struct {
		events []event.Event
		client Client
		quiet  time.Duration
		want   string
	}{
		{[]event.Event{call}, doing(event.ActivityWaiting), 72 * time.Hour, "needs_you: permission: Bash make"},
		{[]event.Event{question}, open, 0, "needs_you: a question"},
		{[]event.Event{prompt, failure}, doing(event.ActivityIdle), 72 * time.Hour, "stopped: API Error: 529"},
		{[]event.Event{failure, turnEnd}, open, 0, "stopped: API Error: 529"},
		{[]event.Event{failure}, closed, time.Minute, "stopped: API Error: 529"},
		{[]event.Event{failure, exit}, closed, 0, "ended: closed after: API Error: 529"},
		{[]event.Event{failure, prompt, text}, doing(event.ActivityIdle), 0, "idle: turn finished"},
		{[]event.Event{call}, doing(event.ActivityBusy), time.Hour, "working: Bash make"},
		{[]event.Event{call, result}, open, time.Hour, "working: the model is replying"},
		{[]event.Event{text, turnEnd}, open, 0, "idle: turn finished"},
		{[]event.Event{call}, closed, 0, "ended: closed"},
		{[]event.Event{call}, open, 72 * time.Hour, "ended: closed"},
		// A client that keeps no record is judged by its transcript.
		{[]event.Event{call}, Client{}, time.Minute, "working: Bash make"},
		{[]event.Event{call}, Client{}, 30 * time.Minute, "idle: the turn was not finished"},
		{[]event.Event{text}, Client{}, time.Minute, "idle: turn finished"},
		{[]event.Event{text, exit}, Client{}, 0, "ended: closed"},
		{[]event.Event{text}, Client{}, 2 * time.Hour, "ended: no activity for over an hour"},
	} {
		var s State
		for i := range c.events {
			s.Fold(&c.events[i])
		}
		if got := s.Judge(c.client, c.quiet); got.State+": "+got.Reason != c.want {
			t.Errorf("%+v with %+v after %v: got %+v, want %q", s, c.client, c.quiet, got, c.want)
		}
	}
}

func TestThePersonsNameWinsOverAGeneratedOne(t *testing.T) {
	var s State
	for _, e := range []event.Event{{Text: "first", Source: event.SourceGenerated}, {Text: "mine"}, {Text: "later", Source: event.SourceGenerated}} {
		e.Kind = event.KindTitle
		s.Fold(&e)
	}
	if name := s.Judge(Client{}, 0).Name; name != "mine" {
		t.Errorf("got %q", name)
	}
}
