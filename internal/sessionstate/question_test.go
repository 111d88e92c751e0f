package sessionstate

import (
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"sessionhealth/internal/event"
)

func ending(events ...event.Event) *State {
	var s State
	for i := range events {
		s.Fold(&events[i])
	}
	return &s
}

func says(text string) event.Event { return event.Event{Kind: event.KindText, Text: text} }

func TestClosingQuestion(t *testing.T) {
	for text, want := range map[string]string{
		"The fix is in.\n\nShall I push it?":                     "Shall I push it?",
		"The fix is in. **Shall I push it?**\r\n":                "Shall I push it?",
		"Shall I push it? It would go to main.":                  "Shall I push it? It would go to main.",
		"Which do you want?\n\n1. Postgres\n2. SQLite":           "Which do you want?",
		"What next?\n\n1. Push\n2. Something else?":              "What next?",
		"I need to know:\n- Which port?\n- Which user?":          "Which user?",
		"修正しました。\n\nプッシュしますか？":                                   "プッシュしますか？",
		"هل أرفع التغييرات؟":                                     "هل أرفع التغييرات؟",
		"Is DB_PASSWORD=hunter2hunter2 right?":                   "Is DB_PASSWORD=*** right?",
		"Should I commit?\n\nI have left the changes unstaged.":  "Should I commit?",
		"It is ready. Please confirm that I may drop the table.": "Please confirm that I may drop the table.",
		"It is ready. Let me know if you need more.":             "",
		"The fix is in.": "",
		"Why did it fail?\n\nThe port was taken. It is free now.":     "",
		"Why did it fail? The port was taken.":                        "",
		"Why did it fail? A typo. Shall I push?":                      "Shall I push?",
		"It now calls `a?.b` and `ok ? x : y`.":                       "",
		"See https://example.com/search?q=cart for the page.":         "",
		"The dialog says \"Are you sure?\" before it deletes.":        "",
		"The query is:\n```sql\nSELECT * FROM t WHERE id = ?\n```":    "",
		"You asked:\n> Is it safe?":                                   "",
		"Checked:\n- Does it build? Yes.\n- Do the tests pass? Yes.":  "",
		"## What changed?\n\n- The cart rounds last.\n- It has tests": "",
	} {
		if got := ending(says(text)).Question(); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestAQuestionNeedsThePersonUntilTheSessionMovesOn(t *testing.T) {
	asks, turnEnd := says("Shall I push it?"), event.Event{Kind: event.KindTurnEnd}
	idle := Client{true, true, event.Presence{Activity: event.ActivityIdle}}
	for _, c := range []struct {
		state  *State
		client Client
		want   string
	}{
		{ending(asks), idle, NeedsYou},
		{ending(asks, turnEnd), Client{Recorded: true, Open: true}, NeedsYou},
		{ending(asks), Client{}, NeedsYou},
		{ending(asks), Client{true, true, event.Presence{Activity: event.ActivityBusy}}, Working},
		{ending(asks, turnEnd), Client{Recorded: true}, Ended},
		{ending(asks, event.Event{Kind: event.KindInterrupt}), idle, Idle},
		{ending(asks, turnEnd, event.Event{Kind: event.KindPrompt}, says("Pushed.")), idle, Idle},
	} {
		if got := c.state.Judge(c.client, time.Minute); got.State != c.want {
			t.Errorf("%+v with %+v: got %+v, want %s", c.state, c.client, got, c.want)
		}
	}
}

func FuzzClosingQuestion(f *testing.F) {
	f.Add("Which?\n\n1. a\n  b\n* c？")
	f.Add(strings.Repeat("é", tailSize) + " so?")
	f.Fuzz(func(t *testing.T, text string) {
		if q := closingQuestion(text); !utf8.ValidString(q) || strings.ContainsAny(q, "\n\x1b") || utf8.RuneCountInString(q) > questionLimit {
			t.Errorf("got %q", q)
		}
	})
}
