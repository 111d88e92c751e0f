package track

import (
	"sessionhealth/internal/event"
	"sessionhealth/internal/plumbing/packed"
)

// maxPending bounds the calls that are handed from one hook to the next.
const maxPending = 20

// Pending returns the calls whose results were folded from a hook's input and not from the
// transcript, or nil. When batches follow each other faster than the host writes, the next
// hook would find them in neither place.
func (t *Tracker) Pending() ([]byte, error) {
	if len(t.pending) == 0 {
		return nil, nil
	}
	return packed.Marshal(&t.pending)
}

// FoldPending takes in what Pending returned to the hook before, except what the transcript
// has caught up with. Like a hook's input, it must not be saved with the state.
func (t *Tracker) FoldPending(encoded []byte) {
	var calls []Call
	if len(encoded) == 0 || packed.Unmarshal(encoded, &calls) != nil {
		return
	}
	for _, carried := range calls {
		a := carried.Result
		c := t.findCall(a.HostID)
		if c == nil {
			carried.Result = Result{ID: a.ID, HostID: a.HostID}
			c = t.addCall(carried)
		}
		if c.Open() {
			t.recordResult(c, a, nil, &event.Event{})
		}
	}
}
