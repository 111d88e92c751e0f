package transcript

import (
	"strings"
)

const errorTag = "<tool_use_error>"

// errorTexts gives the meaning of the hosts' own error texts, by how they start. The same
// text occurs with and without errorTag.
var errorTexts = []struct {
	outcome  Outcome
	prefixes []string
}{
	{OutcomeMismatch, []string{"String to replace not found", "old_string not found", "apply_patch verification failed: Failed to find"}},
	{OutcomeNotRead, []string{"File has not been read yet"}},
	{OutcomeModified, []string{"File has been modified since read", "File has been unexpectedly modified"}},
	{OutcomeBlocked, []string{
		"The user doesn't want to", "User rejected", "[Request interrupted", "Interrupted by user", "aborted by user",
		"Sibling tool call errored", "Cancelled: parallel tool call", "Blocked: ",
		"Permission to use ", "Permission for this ", "Claude requested permissions", "This command requires approval",
		"Hook PreToolUse:", "PreToolUse:", "API Error:", "MCP error -32000", "MCP error -32001",
		"exec command rejected", "patch rejected",
	}},
	{OutcomeError, []string{
		"Exit code ", "File does not exist", "File content (", "EISDIR:", "InputValidationError", "No changes to make",
		"Error: No such tool", "apply_patch verification failed",
	}},
}

// knownError recognises an error by its text alone.
func knownError(text string) (Outcome, bool) {
	bare, tagged := strings.CutPrefix(text, errorTag)
	head, _, _ := strings.Cut(bare[:min(len(bare), 200)], "\n")
	if strings.HasPrefix(head, "Exit code ") && strings.Contains(bare[:min(len(bare), 80)], "[Request interrupted") {
		return OutcomeBlocked, true
	}
	if strings.HasPrefix(head, "Found ") && strings.Contains(head, "matches of the string to replace") {
		return OutcomeMismatch, true
	}
	for _, known := range errorTexts {
		if hasAnyPrefix(head, known.prefixes...) {
			return known.outcome, true
		}
	}
	if containsAny(head, "is temporarily unavailable, so", "is blocked by policy", "operation blocked by hook") {
		return OutcomeBlocked, true
	}
	return OutcomeError, tagged
}

// errorOutcome gives the meaning of a result that the host flagged as an error.
func errorOutcome(text string) Outcome {
	outcome, _ := knownError(text)
	return outcome
}

func successOutcome(text string) Outcome {
	switch {
	case hasAnyPrefix(text, "File unchanged since last read", "Wasted call"):
		return OutcomeUnchanged
	case hasAnyPrefix(text, "Command running in background", "Async agent launched"):
		return OutcomeRunning
	}
	return OutcomeOK
}

func resultEvent(id, text string, images int, outcome Outcome) Event {
	e := Event{Kind: KindResult, ID: id, Chars: chars(text), Images: images}
	// The host appends reminders that differ from one call to the next.
	if body, ok := strings.CutSuffix(strings.TrimSpace(text), "</system-reminder>"); ok {
		text = text[:max(strings.LastIndex(body, "<system-reminder>"), 0)]
	}
	e.Text = strings.TrimSpace(text)
	e.Result = &Result{Outcome: outcome, Output: Hash(e.Text)}
	if images > 0 { // the pixels are not compared, so no two are taken for the same
		e.Result.Output = Hash(id)
	}
	if rest, ok := strings.CutPrefix(e.Text, "Task #"); ok {
		e.Result.TaskID, _, _ = strings.Cut(rest[:min(len(rest), 20)], " ")
	}
	return e
}
