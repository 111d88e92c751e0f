package excerpt

import (
	"fmt"
	"strings"
	"testing"

	"sessionhealth/internal/event"
)

func asks(text string) event.Event { return event.Event{Kind: event.KindPrompt, Text: text} }
func says(text string) event.Event { return event.Event{Kind: event.KindText, Text: text} }

func runs(command string) event.Event {
	return event.Event{Kind: event.KindCall, ID: "call", Call: &event.Call{Tool: "Bash", Command: command}}
}

func prints(output string) event.Event {
	return event.Event{Kind: event.KindResult, ID: "call", Text: output, Result: &event.Result{Outcome: event.OutcomeOK}}
}

// find puts each event on a line of its own, and writes the steps as "line:text", with > for the cited one.
func find(f Finder, events ...event.Event) string {
	for i := range events {
		events[i].Line = i + 1
		f.Fold(&events[i])
	}
	var parts []string
	for _, s := range f.Turn().Steps {
		if s.OmittedBefore > 0 {
			parts = append(parts, fmt.Sprint("+", s.OmittedBefore))
		}
		parts = append(parts, fmt.Sprint(map[bool]string{true: ">"}[s.Cited], s.Line, ":", s.Text))
	}
	return strings.Join(parts, " ")
}

func TestTheTurnThatHoldsALine(t *testing.T) {
	thinks := event.Event{Kind: event.KindThinking, Chars: 9}
	waited := event.Event{Kind: event.KindPrompt, Text: "and c", Source: event.SourceQueued, TextLine: 6}
	session := []event.Event{asks("a"), says("A"), asks("b"), thinks, says("B"), {Kind: event.KindTitle}, waited, says("C"), asks("d"), says("\n\n")}
	for line, want := range map[int]string{
		1: ">1:a 2:A",
		2: "1:a >2:A",
		3: ">3:b 5:B 7:and c 8:C",
		4: "3:b >4:(thinking, 9 characters) 5:B 7:and c 8:C",
		6: "3:b 5:B >7:and c 8:C",
		9: ">9:d",
	} {
		if got := find(Finder{Line: line}, session...); got != want {
			t.Errorf("line %d: got %q, want %q", line, got, want)
		}
	}
}

func TestALongTurnKeepsItsEndsAndTheStepsAroundTheLine(t *testing.T) {
	session := []event.Event{asks("go")}
	for range 999 {
		session = append(session, says("x"))
	}
	got := find(Finder{Line: 500}, session...)
	for _, part := range []string{"1:go +482 484:x", "499:x >500:x 501:x", "516:x +483 1000:x"} {
		if !strings.Contains(got, part) {
			t.Errorf("%q is missing from %q", part, got)
		}
	}
	if n := strings.Count(find(Finder{Line: 500, Full: true}, session...), ":"); n != 1000 {
		t.Errorf("the full turn has %d steps", n)
	}
}

func TestOnlyTheCitedCallHasMuchOfItsOutput(t *testing.T) {
	session := []event.Event{asks("go"), runs("seq 9"), prints("1\n2\n3\n4\n5\n6\n7\n8\n9")}
	if got := find(Finder{Line: 1}, session...); !strings.HasSuffix(got, "3:1\n… 7 more lines\n9") {
		t.Errorf("got %q", got)
	}
	if got := find(Finder{Line: 2}, session...); !strings.HasSuffix(got, "4\n5\n6\n7\n8\n9") {
		t.Errorf("got %q", got)
	}
}

func TestSecretsAreMaskedWhereverTheyStandInTheTurn(t *testing.T) {
	const early, late = "Tr0ub4dor&3x", "c0rrect-h0rse!"
	edit := event.Event{Kind: event.KindCall, Call: &event.Call{Changes: []event.Change{{Old: early, New: "- name: DB_PASSWORD\n  value: s3cr3t-v4lue"}}}}
	for _, full := range []bool{false, true} {
		got := find(Finder{Line: 5, Full: full}, says("What is the database password?"), asks(early), asks("try "+late),
			runs("login "+early), prints(strings.Repeat("y", 1995)+" "+early+"\x1b[2J"), edit, runs("mysql --password='"+late+"'"))
		if strings.Contains(got, "Tr0") || strings.Contains(got, "c0rr") || strings.Contains(got, "s3cr") || strings.Contains(got, "\x1b") || !strings.Contains(got, "login ***") {
			t.Errorf("got %q", got)
		}
	}
}
