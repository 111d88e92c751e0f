package pattern

import (
	"errors"

	"sessionhealth/detect/internal/evidence"
	"sessionhealth/detect/internal/track"
	"sessionhealth/internal/event"
	"sessionhealth/internal/plumbing/packed"
	"sessionhealth/internal/wording"
)

// Step is one event, with what the other parts have made of it.
type Step struct {
	*event.Event
	// Message and Claim are set for a text of the agent's that has some prose.
	Message  wording.Message
	Claim    wording.Claim
	History  *track.History
	Evidence *evidence.Record
}

// Memory is a detector's own saved state.
type Memory interface {
	fold(*Step)
	encode() ([]byte, error)
	decode([]byte) error
}

// remember makes a Memory of a plain struct, which fold keeps up to date. It must stay bounded.
func remember[T any](fold func(*T, *Step)) func() Memory {
	return func() Memory { return &memory[T]{update: fold} }
}

type memory[T any] struct {
	value  T
	update func(*T, *Step)
}

func (m *memory[T]) fold(s *Step)             { m.update(&m.value, s) }
func (m *memory[T]) encode() ([]byte, error)  { return packed.Marshal(&m.value) }
func (m *memory[T]) decode(data []byte) error { return packed.Unmarshal(data, &m.value) }

// recalled returns the state of the detector that is running.
func recalled[T any](in *Input) *T { return &in.memory.(*memory[T]).value }

// Memories holds the state of each detector in All, or nil for one that has none.
type Memories []Memory

// NewMemories returns the detectors' states before anything has happened.
func NewMemories() Memories {
	memories := make(Memories, len(All))
	for i, d := range All {
		if d.Memory != nil {
			memories[i] = d.Memory()
		}
	}
	return memories
}

// Fold takes in one event, after the other parts have.
func (memories Memories) Fold(s *Step) {
	for _, m := range memories {
		if m != nil {
			m.fold(s)
		}
	}
}

// Encode returns the states in a form that DecodeMemories reads.
func (memories Memories) Encode() (encoded [][]byte, err error) {
	encoded = make([][]byte, len(memories))
	for i, m := range memories {
		if m != nil && err == nil {
			encoded[i], err = m.encode()
		}
	}
	return encoded, err
}

// DecodeMemories is the reverse of Encode.
func DecodeMemories(encoded [][]byte) (Memories, error) {
	memories := NewMemories()
	if len(encoded) != len(memories) {
		return nil, errors.New("saved with other detectors")
	}
	for i, m := range memories {
		if m == nil {
			continue
		}
		if err := m.decode(encoded[i]); err != nil {
			return nil, err
		}
	}
	return memories, nil
}
