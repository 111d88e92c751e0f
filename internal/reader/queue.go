package reader

import (
	"slices"

	"sessionhealth/internal/event"
	"sessionhealth/internal/host"
	"sessionhealth/internal/plumbing/bounded"
)

const maxQueued = 16

// queue follows the messages that the person typed while the agent worked, so that each counts
// once, where the agent got it. It keeps no text: a message's line is read again when it is due.
type queue struct {
	Waiting []waiting
	// Delivered digests the messages that were handed over, which the host may yet write again.
	Delivered []uint32
	// Dequeued is set while the next prompt is one that has left the queue already.
	Dequeued bool
}

type waiting struct {
	Offset int64
	Line   int
	Text   uint32
}

func (q *queue) link(f *File, r *host.Record, offset int64, line int) {
	switch r.Role {
	case host.RoleQueued:
		q.Waiting = bounded.Push(q.Waiting, waiting{offset, line, event.Digest(r.Events[0].Text)}, maxQueued)
		r.Events = nil
	case host.RoleDelivered:
		q.deliver(f, r)
	case host.RoleDequeued:
		q.Waiting, q.Dequeued = q.Waiting[min(len(q.Waiting), 1):], true
	case host.RoleWithdrawn:
		q.Waiting = nil
	default:
		if n := len(r.Events); n > 0 && r.Events[n-1].Kind == event.KindPrompt && q.wasDelivered(&r.Events[n-1]) {
			r.Events = r.Events[:n-1]
		}
	}
}

func (q *queue) deliver(f *File, r *host.Record) {
	if len(q.Waiting) == 0 {
		return
	}
	first := q.Waiting[0]
	q.Waiting = q.Waiting[1:]
	if queued := f.recordAt(first.Offset); queued != nil && queued.Role == host.RoleQueued && queued.Events[0].Kind == event.KindPrompt {
		r.Events = queued.Events
		r.Events[0].TextLine = first.Line
		q.Delivered = bounded.Push(q.Delivered, first.Text, maxQueued)
	}
}

// wasDelivered takes in a prompt that has a line of its own, and reports whether it has counted already.
func (q *queue) wasDelivered(prompt *event.Event) bool {
	if prompt.Source != event.SourceQueued {
		if !q.Dequeued { // the host was restarted, and has lost its queue
			q.Waiting = nil
		}
		q.Delivered, q.Dequeued = nil, false
		return false
	}
	text := event.Digest(prompt.Text)
	if i := slices.Index(q.Delivered, text); i >= 0 {
		q.Delivered = slices.Delete(q.Delivered, i, i+1)
		return true
	}
	q.Waiting = slices.DeleteFunc(q.Waiting, func(w waiting) bool { return w.Text == text })
	return false
}
