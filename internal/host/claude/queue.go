package claude

import (
	"time"

	"sessionhealth/internal/event"
	"sessionhealth/internal/host"
	"sessionhealth/internal/plumbing/jsonl"
)

// decodeQueueOperation reads the queue of messages that were typed while the agent worked. Up to
// about 2.1.100 it is the only trace of one that was delivered in mid-turn.
func decodeQueueOperation(o jsonl.Object, r *host.Record) {
	r.SessionID = o.Get("sessionId").Str
	r.Time, _ = time.Parse(time.RFC3339, o.Get("timestamp").Str)
	content := o.Get("content")
	switch o.Get("operation").Str {
	case "enqueue":
		// Notifications are left out: the host serves the person first, and drops some with no line.
		text, images := host.PlainText(content)
		if e := userText(text, ""); text != "" && (e.Kind == event.KindPrompt || e.Kind == event.KindCommand) {
			e.ID, e.Images, e.Source = o.Get("timestamp").Str, images, event.SourceQueued
			r.Role = host.RoleQueued
			r.Add(e)
		}
	case "remove":
		// A client that names what it removes also writes an attachment for what it delivers.
		if r.Role = host.RoleDelivered; content.Exists() {
			r.Role = host.RoleWithdrawn
		}
	case "dequeue":
		r.Role = host.RoleDequeued
	case "popAll":
		r.Role = host.RoleWithdrawn
	}
}
