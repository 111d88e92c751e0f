package copilot

import (
	"cmp"
	"strings"

	"sessionhealth/internal/event"
	"sessionhealth/internal/host"
	"sessionhealth/internal/plumbing/jsonl"
	"sessionhealth/internal/plumbing/strs"
)

// sourceOwnCommand marks a command that the person ran with "!", and its output.
const sourceOwnCommand = "command output"

func addResult(r *host.Record, data jsonl.Value) {
	id, result, failure := data.Member("toolCallId").Text(), data.Member("result"), data.Member("error")
	var e event.Event
	if data.Get("success").Bool() {
		e = decodeOutput(id, withoutHookContext(result.Member("content").Text()))
	} else {
		e = decodeError(id, failure.Member("message").Text(), failure.Member("code").Text())
	}
	if code := data.Member("shellExecution").Get("exitCode"); code.Int() != 0 {
		e.Result.Outcome = event.OutcomeError
	}
	for range result.Member("binaryResultsForLlm").Elements() {
		e.Images, e.Result.Output = e.Images+1, event.Hash(id) // the pixels are not compared
	}
	if data.Get("isUserRequested").Bool() {
		e.Kind, e.Source = event.KindInjected, sourceOwnCommand
	}
	r.Malformed = id == ""
	r.Add(e)
}

// withoutHookContext drops what hooks added to an output. It has counted with the hook's own line.
func withoutHookContext(text string) string {
	output, _, found := strings.Cut(text, " succeeded. Additional guidance from postToolUse hooks:")
	if start := strings.LastIndex(output, "\n\nTool \""); found && start >= 0 {
		return output[:start]
	}
	return text
}

// decodeOutput reads the text of a call that the host counts as a success, as it does a command that
// failed. The host's own lines are dropped, since their ids and paths differ on every call.
func decodeOutput(id, text string) event.Event {
	body, outcome, process := strings.TrimSpace(text), event.OutcomeOK, ""
	start := strings.LastIndexByte(body, '\n') + 1
	switch last := body[start:]; {
	case strings.HasPrefix(last, "<shellId: ") && strings.Contains(last, " exit code "):
		if body = body[:start]; !strings.HasSuffix(last, " exit code 0>") {
			outcome = event.OutcomeError
		}
	case strings.HasPrefix(last, "<command ") && strings.Contains(last, "shellId: ") && strs.ContainsAny(last, "background", "still running"):
		_, process, _ = strings.Cut(last, "shellId: ")
		process, _, _ = strings.Cut(strings.TrimSuffix(process, ">"), " ")
		body, outcome = body[:start], event.OutcomeRunning
	case strings.HasPrefix(body, "Agent started in background"):
		outcome = event.OutcomeRunning
	}
	if strings.HasPrefix(body, "Output too large to read at once") {
		_, preview, _ := strings.Cut(body, "\n")
		body = cmp.Or(preview, body)
	}
	e := host.NewResult(id, body, 0, outcome)
	e.Chars, e.Result.Process = strs.Chars(text), process
	if strs.HasAnyPrefix(body, "User responded: ", "User selected: ") {
		_, answer, _ := strings.Cut(body, ": ")
		e.Result.Words = &event.Words{Answers: []event.Answer{{Text: answer}}}
	}
	return e
}

func decodeError(id, text, code string) event.Event {
	e := host.NewResult(id, text, 0, event.OutcomeError)
	switch r := e.Result; {
	case strings.HasPrefix(text, "The user rejected"), code == "rejected":
		r.Outcome, r.Refuser = event.OutcomeBlocked, event.RefusedByPerson
		if _, reason, _ := strings.Cut(text, "User feedback: "); reason != "" {
			r.Words = &event.Words{Reason: reason}
		}
	case code == "denied":
		r.Outcome, r.Refuser = event.OutcomeBlocked, event.RefusedByRule
	case strs.HasAnyPrefix(text, "No match found", "Multiple matches found", "Failed to apply patch: Error: Failed to find"):
		r.Outcome = event.OutcomeMismatch
	}
	return e
}
