package detect

import (
	"sessionhealth/internal/packed"
	"sessionhealth/transcript"
)

// maxLagging bounds the calls that are handed from one hook to the next.
const maxLagging = 20

// Lagging returns the calls whose results were folded from a hook's input and not from the
// transcript, or nil. When batches follow each other faster than the host writes, the next
// hook would find them in neither place.
func (s *State) Lagging() ([]byte, error) {
	if len(s.lagging) == 0 {
		return nil, nil
	}
	return packed.Marshal(&s.lagging)
}

// FoldLagging takes in what Lagging returned to the hook before, except what the transcript
// has caught up with. Like a hook's input, it must not be saved with the state.
func (s *State) FoldLagging(encoded []byte) {
	var calls []call
	if len(encoded) == 0 || packed.Unmarshal(encoded, &calls) != nil {
		return
	}
	for _, carried := range calls {
		a := carried.answer
		c := s.findCall(a.ID)
		if c == nil {
			carried.answer = answer{ID: a.ID}
			c = s.addCall(carried)
		}
		if c.open() {
			s.settle(c, a, nil, &transcript.Event{})
		}
	}
}
