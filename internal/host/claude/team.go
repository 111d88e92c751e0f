package claude

import (
	"strings"

	"github.com/tidwall/gjson"
)

// fromTheLead returns what the lead of an agent team says in a batch of teammates' messages. The
// host gives the lead one fixed name, and marks a message whose sender it could not verify.
func fromTheLead(text string) string {
	var said []string
	for strings.Contains(text, "<teammate-message ") {
		var attributes, body string
		_, text, _ = strings.Cut(text, "<teammate-message ")
		attributes, text, _ = strings.Cut(text, `">`)
		body, text, _ = strings.Cut(text, "</teammate-message>")
		if !strings.HasPrefix(attributes+`"`, `teammate_id="team-lead"`) || strings.HasSuffix(attributes, `verified="false`) {
			continue
		}
		if body = wordsOfFrame(strings.TrimSpace(body)); body != "" {
			said = append(said, body)
		}
	}
	return strings.Join(said, "\n\n")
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
