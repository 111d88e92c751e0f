package event_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"sessionhealth/internal/event"
	"sessionhealth/internal/host"
	"sessionhealth/internal/plumbing/packed"
)

func prompt(text string) event.Event { return event.Event{Kind: event.KindPrompt, Text: text} }
func reply(text string) event.Event  { return event.Event{Kind: event.KindText, Text: text} }
func output(text string) event.Event {
	return event.Event{Kind: event.KindResult, Text: text, Result: &event.Result{}}
}

func command(text string) event.Event {
	return event.Event{Kind: event.KindCall, Call: &event.Call{Command: text}}
}

func folded(events ...event.Event) *event.Secrets {
	var s event.Secrets
	for _, e := range events {
		s.Fold(&e)
	}
	return &s
}

func TestASecretIsKnownFromAnyEvent(t *testing.T) {
	const secret = "Tr0ub4dor&3x"
	answers := &event.Words{Answers: []event.Answer{{Question: "What is the database password?", Text: secret}}}
	for name, events := range map[string][]event.Event{
		"prompt":        {prompt("the password is " + secret)},
		"answer":        {reply("What is the database password?"), prompt(secret)},
		"question tool": {{Kind: event.KindResult, Text: "answered", Result: &event.Result{Words: answers}}},
		"command":       {command("echo '" + secret + "' | sudo -S true")},
		"own command":   {{Kind: event.KindInjected, Call: &event.Call{Command: "mysql -p'" + secret + "'"}}},
		"slash command": {{Kind: event.KindCommand, Text: "/deploy --password '" + secret + "'"}},
		"edit":          {{Kind: event.KindCall, Call: &event.Call{Changes: []event.Change{{New: "db:5432:app:app:" + secret}}}}},
		"MCP tool":      {host.NewCall("", "", "mcp__db__connect", host.Arguments{}, `{"password":"`+secret+`"}`)},
		"output":        {output("- name: DB_PASSWORD\n  value: " + secret)},
	} {
		stored, err := packed.Marshal(folded(events...))
		var s event.Secrets
		if err != nil || packed.Unmarshal(stored, &s) != nil || bytes.Contains(stored, []byte(secret[:4])) {
			t.Fatalf("%s: stored as %q: %v", name, stored, err)
		}
		later := output("no luck with " + secret + ".")
		if got := s.Fold(&later).Text; got != "no luck with ***." || !strings.Contains(later.Text, secret) {
			t.Errorf("%s: %q, and the given event has %q", name, got, later.Text)
		}
	}
}

func TestOnlyTheNextPromptAnswers(t *testing.T) {
	s := folded(reply("What is the password?"), prompt("skip"), prompt("refactoring"))
	if len(s.Known.Hashes) > 0 {
		t.Error("a secret was learned")
	}
}

func TestALabelKeepsNoStartOfASecret(t *testing.T) {
	call := command("login now swordfish-99x")
	call.Call.Label = "login now swordfi…"
	if c := folded(command("PASSWORD=swordfish-99x run")).Fold(&call).Call; c.Label != "login now …" || c.Command != "login now ***" {
		t.Errorf("the call is %+v", c)
	}
}

func TestAFileFullOfSecretsDoesNotPushOutThePersons(t *testing.T) {
	s := folded(prompt("the password is hunter2x"))
	for i := range 1000 {
		s.Fold(new(output(fmt.Sprintf("DB_PASSWORD=zq%dk!v", i))))
	}
	stored, _ := packed.Marshal(s)
	if got := s.Known.Hide("hunter2x zq999k!v"); got != "*** ***" || len(stored) > 1500 {
		t.Errorf("%q, from %d bytes", got, len(stored))
	}
}
