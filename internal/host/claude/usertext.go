package claude

import (
	"html"
	"strings"

	"sessionhealth/internal/event"
	"sessionhealth/internal/host"
	"sessionhealth/internal/plumbing/strs"
	"sessionhealth/internal/shell"
)

// hostTags wrap what a host adds around the person's own words.
var hostTags = []string{"system-reminder", "ide_opened_file", "ide_selection", "ide_diagnostics", "user-prompt-submit-hook"}

// userText tells a prompt from the other things that a host writes in the person's name.
// Most carry no flag, so they are known by how they start.
func userText(raw, origin string) event.Event {
	e := event.Event{Chars: strs.Chars(raw)}
	text := stripHostTags(raw)
	switch {
	case strings.HasPrefix(text, "[Request interrupted by user"):
		e.Kind = event.KindInterrupt
	case strs.HasAnyPrefix(text, "<command-name>", "<command-message>"):
		e.Kind = event.KindCommand
		e.Text = strings.TrimSpace(between(text, "command-name") + " " + between(text, "command-args"))
	case strings.HasPrefix(text, "<task-notification>"):
		e.Kind, e.Source = event.KindNotification, "task notification"
		// The result of a background command is shell output, and speaks for nobody.
		switch summary := between(text, "summary"); {
		case strings.HasPrefix(summary, "Agent "):
			e.Text = between(text, "result")
		case strings.HasSuffix(summary, " completed (exit code 0)"):
			e.Result = &event.Result{Outcome: event.OutcomeOK, Process: between(text, "task-id")}
		case strings.HasSuffix(strings.TrimRight(summary, "0123456789"), " failed with exit code "):
			e.Result = &event.Result{Outcome: event.OutcomeError, Process: between(text, "task-id")}
		}
	case strs.HasAnyPrefix(text, "<teammate-message", "Another Claude session sent", "<ci-monitor-ev", "<agent-message", "<agent-notification>", "<bash-notification>", `{"task_id":`),
		origin != "" && origin != "human":
		e.Kind, e.Source = event.KindNotification, "message from another agent"
		if strs.HasAnyPrefix(text, "<teammate-message", "Another Claude session sent a message:\n<teammate-message") {
			e.Text = fromTheLead(text)
		} else if said, found := strings.CutPrefix(text, `<agent-message from="team-lead">`); found {
			said, _, _ = strings.Cut(said, "</agent-message>")
			e.Text = wordsOfFrame(strings.TrimSpace(said))
		}
		e.Lead = e.Text != ""
	case strs.HasAnyPrefix(text, "<local-command-", "<bash-input>", "<bash-stdout>", "<bash-stderr>"),
		text == "" && raw != "":
		e.Kind, e.Source = event.KindInjected, "command output"
		describeShellEscape(&e, text)
	case strings.HasPrefix(text, "Operation stopped by hook:"):
		e.Kind, e.Source = event.KindInjected, "hook output"
	case host.IsSlashCommand(text):
		e.Kind, e.Text = event.KindCommand, text
	default:
		e.Kind, e.Text, e.Plan = event.KindPrompt, text, strings.HasPrefix(text, planLead)
	}
	if e.Kind == event.KindPrompt || e.Kind == event.KindCommand {
		e.Text = markPastes(e.Text)
	}
	return e
}

// markPastes puts the lines that every host shares in place of this one's tags, both of which have an id.
func markPastes(text string) string {
	const longestTag = 40
	for _, tag := range [][2]string{{"<pasted_content", event.PasteStart}, {"</pasted_content", event.PasteEnd}} {
		if !strings.Contains(text, tag[0]) {
			continue
		}
		pieces := strings.Split(text, tag[0])
		for i, piece := range pieces[1:] {
			attributes, _, closed := strings.Cut(piece[:min(len(piece), longestTag)], ">")
			if closed && (attributes == "" || attributes[0] == ' ') {
				pieces[i] = strings.TrimSuffix(pieces[i], "\n")
				pieces[i+1] = "\n" + tag[1] + "\n" + strings.TrimPrefix(piece[len(attributes)+1:], "\n")
			} else {
				pieces[i+1] = tag[0] + piece
			}
		}
		text = strings.TrimSpace(strings.Join(pieces, ""))
	}
	return text
}

// planLead is how the host hands an approved plan to a fresh context.
const planLead = "Implement the following plan:"

// describeShellEscape reads a command that the person ran with "!", or its output.
func describeShellEscape(e *event.Event, text string) {
	switch {
	case strings.HasPrefix(text, "<bash-input>"):
		command := between(text, "bash-input")
		e.Call = host.NewCall("", "", "Bash", host.Arguments{Command: command, Digest: event.Hash(command)}, "").Call
		shell.Describe(e.Call, command)
	case strings.HasPrefix(text, "<bash-std"):
		e.Text = html.UnescapeString(strings.TrimSpace(between(text, "bash-stdout") + "\n" + between(text, "bash-stderr")))
		e.Result = &event.Result{Outcome: event.OutcomeOK, Unflagged: true, Output: event.Hash(e.Text), Saved: savedOutput(e.Text)}
	}
}

func stripHostTags(text string) string {
	for _, tag := range hostTags {
		if !strings.Contains(text, "<"+tag+">") {
			continue
		}
		var kept strings.Builder
		for text != "" {
			before, inside, _ := strings.Cut(text, "<"+tag+">")
			_, after, closed := strings.Cut(inside, "</"+tag+">")
			if !closed {
				before = text
			}
			kept.WriteString(before)
			text = after
		}
		text = kept.String()
	}
	return strings.TrimSpace(text)
}

func between(text, tag string) string {
	_, inside, _ := strings.Cut(text, "<"+tag+">")
	inside, _, _ = strings.Cut(inside, "</"+tag+">")
	return strings.TrimSpace(inside)
}
