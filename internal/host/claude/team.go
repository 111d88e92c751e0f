package claude

import (
	"strings"

	"github.com/tidwall/gjson"

	"sessionhealth/internal/plumbing/jsonl"
)

// assigns reports whether a sender gives out the work. The host has one fixed name for the lead, and
// one under which it hands an idle member the next task on the lead's list.
func assigns(sender string) bool { return sender == "team-lead" || sender == "task-list" }

// fromTheLead returns what the lead of an agent team says in a batch of teammates' messages. The
// host marks a message whose sender it could not verify.
func fromTheLead(text string) string {
	var said []string
	for strings.Contains(text, "<teammate-message ") {
		var attributes, body string
		_, text, _ = strings.Cut(text, "<teammate-message ")
		attributes, text, _ = strings.Cut(text, `">`)
		body, text, _ = strings.Cut(text, "</teammate-message>")
		sender, _, _ := strings.Cut(strings.TrimPrefix(attributes, `teammate_id="`), `"`)
		if !assigns(sender) || strings.HasSuffix(attributes, `verified="false`) {
			continue
		}
		if body = wordsOfFrame(strings.TrimSpace(body)); body != "" {
			said = append(said, body)
		}
	}
	return strings.Join(said, "\n\n")
}

// fromTheLeadInMailbox is fromTheLead for the messages of an attachment.
func fromTheLeadInMailbox(messages jsonl.Value) string {
	var said []string
	for m := range messages.Elements() {
		if assigns(m.Member("from").Text()) && m.Member("provenance").Text() != "forged" {
			said = append(said, wordsOfFrame(strings.TrimSpace(m.Member("text").Text())))
		}
	}
	return strings.TrimSpace(strings.Join(said, "\n\n"))
}

// wordsOfFrame returns a message as it is, unless it is one of the team's protocol. Of those, only a
// task and the verdict on a plan say anything about the work.
func wordsOfFrame(body string) string {
	if !strings.HasPrefix(body, `{"type":`) {
		return body
	}
	frame := gjson.Parse(body)
	if frame.Get("type").Str == "task_assignment" {
		return strings.TrimSpace(frame.Get("subject").Str + "\n" + frame.Get("description").Str)
	}
	return frame.Get("feedback").Str
}
