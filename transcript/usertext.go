package transcript

import (
	"strings"
)

// hostTags wrap what a host adds around the person's own words.
var hostTags = []string{"system-reminder", "ide_opened_file", "ide_selection", "ide_diagnostics", "user-prompt-submit-hook"}

// userText tells a prompt from the other things that a host writes in the person's name.
// Most carry no flag, so they are known by how they start.
func userText(raw, origin string) Event {
	e := Event{Chars: chars(raw)}
	text := stripHostTags(raw)
	switch {
	case strings.HasPrefix(text, "[Request interrupted by user"):
		e.Kind = KindInterrupt
	case hasAnyPrefix(text, "<command-name>", "<command-message>"):
		e.Kind = KindCommand
		e.Text = strings.TrimSpace(between(text, "command-name") + " " + between(text, "command-args"))
	case strings.HasPrefix(text, "<task-notification>"):
		e.Kind, e.Source = KindNotification, "task notification"
		// The result of a background command is shell output, and speaks for nobody.
		if strings.HasPrefix(between(text, "summary"), "Agent ") {
			e.Text = between(text, "result")
		}
	case hasAnyPrefix(text, "<teammate-message", "Another Claude session sent", "<ci-monitor-event"),
		origin != "" && origin != "human":
		e.Kind, e.Source = KindNotification, "message from another agent"
	case hasAnyPrefix(text, "<local-command-", "<bash-input>", "<bash-stdout>", "<bash-stderr>"),
		text == "" && raw != "":
		e.Kind, e.Source = KindInjected, "command output"
	case isSlashCommand(text):
		e.Kind, e.Text = KindCommand, text
	default:
		e.Kind, e.Text = KindPrompt, text
	}
	return e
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

// isSlashCommand recognises a command as a hook gets it, with no tags. A path is not one.
func isSlashCommand(text string) bool {
	name, ok := strings.CutPrefix(text, "/")
	if end := strings.IndexAny(name, " \n"); end >= 0 {
		name = name[:end]
	}
	return ok && name != "" && !strings.ContainsAny(name, "/.")
}
