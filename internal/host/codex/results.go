package codex

import (
	"strings"

	"github.com/tidwall/gjson"

	"sessionhealth/internal/event"
	"sessionhealth/internal/host"
	"sessionhealth/internal/plumbing/strs"
)

// decodeResult reads the status out of the text, as there is no error flag. The header is
// dropped, since its ids and times differ on every call.
func decodeResult(id, text string, images int) event.Event {
	outcome, body, process := event.OutcomeOK, text, ""
	unflagged := false
	header, after, found := strings.Cut(text, "Output:\n")
	switch {
	case found && strs.HasAnyPrefix(text, "Chunk ID:", "Command:", "Wall time", "Exit code:", "Script "):
		body = after
		outcome, process = readStatus(header)
		if _, thrown, threw := strings.Cut(body, "Script error:\n"); threw && outcome == event.OutcomeError {
			body, outcome = thrown, thrownOutcome(thrown)
		} else if outcome == event.OutcomeOK && strings.HasPrefix(text, "Script ") {
			body, outcome, unflagged = readPrinted(body)
		}
	case strings.HasPrefix(text, `{"output":`):
		body = gjson.Get(text, "output").Str
		if gjson.Get(text, "metadata.exit_code").Int() != 0 {
			outcome = event.OutcomeError
		}
	case strings.HasPrefix(text, "exec_command failed"):
		outcome = thrownOutcome(text)
	default:
		outcome = textOutcome(text)
	}
	if outcome == event.OutcomeError && strings.Contains(body[:min(len(body), 200)], "apply_patch verification failed: Failed to find") {
		outcome = event.OutcomeMismatch
	}
	e := host.NewResult(id, body, images, outcome)
	e.Chars, e.Result.Process, e.Result.Unflagged = strs.Chars(text), process, unflagged
	if strings.HasPrefix(text, `{"answers":`) {
		e.Result.Words = answersIn(text)
	}
	switch {
	case outcome != event.OutcomeBlocked, strings.HasPrefix(text, "aborted by user"):
	case strings.Contains(body[:min(len(body), 300)], "rejected by user"):
		e.Result.Refuser = event.RefusedByPerson
	default:
		e.Result.Refuser = event.RefusedByRule
	}
	return e
}

// answersIn reads the person's answers, which are filed under the ids of their questions. The reader
// gives a lone answer its whole question.
func answersIn(text string) *event.Words {
	words := &event.Words{}
	for id, answer := range gjson.Get(text, "answers").ForEach {
		var chosen []string
		for _, part := range answer.Get("answers").Array() {
			chosen = append(chosen, strings.TrimPrefix(part.Str, "user_note: "))
		}
		words.Answers = append(words.Answers, event.Answer{Question: strings.ReplaceAll(id.Str, "_", " ") + "?", Text: strings.Join(chosen, ", ")})
	}
	if len(words.Answers) == 1 {
		words.Answers[0].Question = ""
	}
	return words
}

// readPrinted reads what a script printed. A script completes even if its command fails, so the
// exit code is known only if it printed the command's whole record.
func readPrinted(printed string) (output string, outcome event.Outcome, unflagged bool) {
	if !strings.HasPrefix(strings.TrimSpace(printed), `{"chunk_id":`) {
		return printed, event.OutcomeOK, true
	}
	outcome = event.OutcomeOK
	gjson.ForEachLine(printed, func(record gjson.Result) bool {
		output += record.Get("output").Str
		if record.Get("exit_code").Int() != 0 {
			outcome = event.OutcomeError
		} else if record.Get("session_id").Exists() && outcome == event.OutcomeOK {
			outcome = event.OutcomeRunning
		}
		return true
	})
	return output, outcome, false
}

// thrownOutcome tells a call that was turned down from one that could not be made.
func thrownOutcome(text string) event.Outcome {
	if textOutcome(text) == event.OutcomeBlocked || strings.HasPrefix(text, "exec_command failed") && strs.ContainsAny(text, "Denied", "Rejected") {
		return event.OutcomeBlocked
	}
	return event.OutcomeError
}

func readStatus(header string) (outcome event.Outcome, process string) {
	for line := range strings.Lines(header) {
		line = strings.TrimSpace(line)
		last := line[strings.LastIndexByte(line, ' ')+1:]
		switch {
		case strs.HasAnyPrefix(line, "Process running with session ID", "Script running with cell ID"):
			return event.OutcomeRunning, last
		case strs.HasAnyPrefix(line, "Process exited with code", "Exit code:") && last != "0", line == "Script failed":
			return event.OutcomeError, ""
		}
	}
	return event.OutcomeOK, ""
}

// textOutcome reads a result that has no header.
func textOutcome(text string) event.Outcome {
	switch {
	case strings.HasPrefix(text, "apply_patch verification failed"):
		return event.OutcomeError
	case strs.HasAnyPrefix(text, "aborted by user", "exec command rejected", "patch rejected", "Command blocked by"):
		return event.OutcomeBlocked
	}
	return event.OutcomeOK
}
