package claude

import (
	"strings"

	"sessionhealth/internal/event"
	"sessionhealth/internal/plumbing/strs"
)

const errorTag = "<tool_use_error>"

// errorTexts gives the meaning of the host's own error texts, by how they start. The same
// text occurs with and without errorTag.
var errorTexts = []struct {
	outcome  event.Outcome
	prefixes []string
}{
	{event.OutcomeMismatch, []string{"String to replace not found", "old_string not found"}},
	{event.OutcomeNotRead, []string{"File has not been read yet"}},
	{event.OutcomeModified, []string{"File has been modified since read", "File has been unexpectedly modified"}},
	{event.OutcomeBlocked, []string{
		"The user doesn't want to", "User rejected", "[Request interrupted", "Interrupted by user",
		"Sibling tool call errored", "Cancelled: parallel tool call", "Blocked: ",
		"Permission to use ", "Permission for this ", "Claude requested permissions", "This command requires approval",
		"Hook PreToolUse:", "PreToolUse:", "API Error:", "MCP error -32000", "MCP error -32001",
	}},
	{event.OutcomeError, []string{
		"Exit code ", "File does not exist", "File content (", "EISDIR:", "InputValidationError", "No changes to make",
		"Error: No such tool",
	}},
}

// knownError recognises an error by its text alone.
func knownError(text string) (event.Outcome, bool) {
	bare, tagged := strings.CutPrefix(text, errorTag)
	head, _, _ := strings.Cut(bare[:min(len(bare), 200)], "\n")
	if strings.HasPrefix(head, "Exit code ") && strings.Contains(bare[:min(len(bare), 80)], "[Request interrupted") {
		return event.OutcomeBlocked, true
	}
	if strings.HasPrefix(head, "Found ") && strings.Contains(head, "matches of the string to replace") {
		return event.OutcomeMismatch, true
	}
	for _, known := range errorTexts {
		if strs.HasAnyPrefix(head, known.prefixes...) {
			return known.outcome, true
		}
	}
	if strs.ContainsAny(head, "is temporarily unavailable, so", "is blocked by policy", "operation blocked by hook") {
		return event.OutcomeBlocked, true
	}
	return event.OutcomeError, tagged
}

func successOutcome(text string) event.Outcome {
	switch {
	case strs.HasAnyPrefix(text, "File unchanged since last read", "Wasted call"):
		return event.OutcomeUnchanged
	case strs.HasAnyPrefix(text, "Command running in background", "Async agent launched"):
		return event.OutcomeRunning
	}
	return event.OutcomeOK
}
