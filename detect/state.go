package detect

import (
	"fmt"

	"sessionhealth/config"
	"sessionhealth/internal/packed"
	"sessionhealth/transcript"
)

// stateVersion changes whenever the same events would fold to another state.
const stateVersion = 1

// State is what the rules need to know of a session. It is bounded, whatever the session's
// length, and it holds digests where it can do without the text.
type State struct {
	data
	maxCalls   int
	largeBytes int
	// lagging holds the calls that were settled by a hook's input.
	lagging []call
	// batch maps a hook's name for its batch to the reply that the transcript has part of.
	batch struct{ name, reply uint32 }
}

// data is the part of State that is saved.
type data struct {
	Context  contextState
	Calls    []call
	Early    []answer
	Seen     seenState
	Prompts  []prompt
	Memory   memory
	Progress progress
	Totals   totals
}

type totals struct {
	Prompts, Calls, Failures int
	// FailedReply is the last reply that had a failure, as its failures count once.
	FailedReply uint32
}

// NewState returns the state of a session in which nothing has happened.
func NewState(t *config.Thresholds) *State {
	return &State{maxCalls: max(t.PatternWindow, 2*episodeGap), largeBytes: t.LargeResultBytes}
}

// Shape is equal for states that can stand in for each other: it covers the format and
// the settings that the fold uses.
func (s *State) Shape() string { return fmt.Sprint(stateVersion, s.maxCalls, s.largeBytes) }

// Encode returns the state in a form that only Decode reads, and only in a build whose state
// has the same fields.
func (s *State) Encode() ([]byte, error) { return packed.Marshal(&s.data) }

// Decode replaces the state with an encoded one. After an error the state is unchanged.
func (s *State) Decode(encoded []byte) error { return packed.Unmarshal(encoded, &s.data) }

// Fold takes in one event. A call, a result or the latest prompt that was folded before is
// passed over, so a hook may fold its input without knowing how far the transcript has got.
func (s *State) Fold(e *transcript.Event) {
	switch e.Kind {
	case transcript.KindPrompt:
		s.foldPrompt(e)
	case transcript.KindCommand:
		s.Memory.noteCommand(e.Text)
	case transcript.KindNotification:
		s.Memory.noteReport(e.Text)
	case transcript.KindInterrupt:
		s.closeCalls()
		s.Progress.Interrupted = true
	case transcript.KindUsage:
		s.Context.noteUsage(e)
	case transcript.KindModel:
		s.Context.noteModel(e.Usage)
	case transcript.KindRefusal:
		s.Context.Refused = true
	case transcript.KindText:
		s.foldText(e)
	case transcript.KindCall:
		s.foldCall(e)
	case transcript.KindResult:
		s.foldResult(e)
	case transcript.KindFileChanged:
		s.Seen.noteChange(e.Text)
	case transcript.KindCompaction:
		s.closeCalls()
		s.Context.startEpoch(e.ID)
		s.Seen = seenState{Since: s.Totals.Calls}
		s.Progress.Seam = seam{}
	}
	if e.Reply == "" && e.Line > 0 {
		s.Context.Unsent += e.Chars
	}
}

func digest(parts ...string) uint32 { return narrow(transcript.Hash(parts...)) }

func narrow(h uint64) uint32 { return uint32(h ^ h>>32) }

// push appends to a list that keeps only its last n entries.
func push[T any](list []T, v T, n int) []T { return last(append(list, v), n) }

func last[T any](list []T, n int) []T { return list[max(len(list)-n, 0):] }
