package claude

import (
	"strings"

	"sessionhealth/internal/event"
	"sessionhealth/internal/host"
	"sessionhealth/internal/plumbing/strs"
)

func decodeResult(id, text string, images int, outcome event.Outcome) event.Event {
	// The host appends reminders that differ from one call to the next.
	output := text
	if body, ok := strings.CutSuffix(strings.TrimSpace(text), "</system-reminder>"); ok {
		output = text[:max(strings.LastIndex(body, "<system-reminder>"), 0)]
	}
	if bare, tagged := strings.CutPrefix(output, errorTag); tagged {
		output = strings.TrimSuffix(strings.TrimSpace(bare), "</tool_use_error>")
	}
	e := host.NewResult(id, output, images, outcome)
	if len(output) < len(text) {
		e.Chars = strs.Chars(text)
	}
	if rest, ok := strings.CutPrefix(e.Text, "Task #"); ok {
		e.Result.TaskID, _, _ = strings.Cut(rest[:min(len(rest), 20)], " ")
	}
	if strings.HasPrefix(e.Text, "#") {
		e.Result.DoneTasks = doneTasks(e.Text)
	}
	if outcome == event.OutcomeRunning {
		_, rest, _ := strings.Cut(e.Text, " with ID: ")
		e.Result.Process = rest[:strings.IndexAny(rest+".", ". \n")]
	}
	if outcome == event.OutcomeBlocked {
		e.Result.Refuser = refuser(e.Text)
	}
	e.Result.Words, e.Result.Saved = wordsIn(e.Text, e.Result.Refuser), savedOutput(e.Text)
	return e
}

// doneTasks reads the lines of TaskList, such as "#3 [completed] Write the tests".
func doneTasks(text string) (ids string) {
	for line := range strings.Lines(text) {
		if id, _, done := strings.Cut(line, " [completed] "); done && id != "" && id[0] == '#' && strs.IsNumber(id[1:]) {
			ids += " " + id[1:] + " "
		}
	}
	return ids
}

// refuser returns 0 for a call that nobody turned down, such as a cancelled sibling.
func refuser(text string) event.Refuser {
	head := text[:min(len(text), 200)]
	switch {
	case strs.HasAnyPrefix(head, "The user doesn't want to", "User rejected"):
		return event.RefusedByPerson
	case strs.HasAnyPrefix(head, "Permission to use ", "Permission for this ", "Claude requested permissions", "This command requires approval", "Hook PreToolUse:", "PreToolUse:", "Blocked: "),
		strs.ContainsAny(head, "is blocked by policy", "operation blocked by hook"):
		return event.RefusedByRule
	}
	return 0
}

func wordsIn(text string, by event.Refuser) *event.Words {
	if by == event.RefusedByPerson {
		// With that opening the host, not the person, wrote the reason.
		if _, reason, _ := strings.Cut(text, "the user said:\n"); reason != "" && !strings.HasPrefix(reason, "The user wants to clarify") {
			return &event.Words{Reason: reason}
		}
	}
	if !strs.HasAnyPrefix(text, "User has answered your question", "Your questions have been answered", "The user answered") {
		return nil
	}
	words := &event.Words{}
	for rest := text; ; {
		question, after, more := strings.Cut(rest, `"="`)
		if !more {
			return words
		}
		var answer event.Answer
		_, answer.Question, _ = strings.Cut(question, `"`)
		answer.Text, rest, _ = strings.Cut(after, `"`)
		words.Answers = append(words.Answers, answer)
	}
}
