package detect

import (
	"fmt"

	"sessionhealth/config"
	"sessionhealth/detect/internal/alert"
	"sessionhealth/detect/internal/carry"
	"sessionhealth/detect/internal/evidence"
	"sessionhealth/detect/internal/pattern"
	"sessionhealth/detect/internal/pressure"
	"sessionhealth/detect/internal/track"
	"sessionhealth/internal/cost"
	"sessionhealth/internal/event"
	"sessionhealth/internal/plumbing/packed"
	"sessionhealth/internal/sessionstate"
	"sessionhealth/internal/wording"
)

// stateVersion changes whenever the same events would fold to another state.
const stateVersion = 4

// State is what the rules need to know of a session. It is bounded, whatever the session's
// length, and it holds digests where it can do without the text.
type State struct {
	saved    saved
	tracker  track.Tracker
	memories pattern.Memories
	// step is the event that is being folded. It is kept here to spare an allocation for each.
	step pattern.Step
	// onlyTrouble is set if the parts that no pattern looks at are left empty.
	onlyTrouble bool
}

// saved holds each part's own state. Only that part writes it.
type saved struct {
	Context  pressure.Context
	History  track.History
	Work     carry.Work
	Evidence evidence.Record
	// Patterns holds the memories while the state is encoded.
	Patterns [][]byte
	Meter    cost.Meter
	Ending   sessionstate.State
	Secrets  event.Secrets
	Asked    alert.Asked
}

// NewState returns the state of a session in which nothing has happened.
func NewState(t *config.Thresholds) *State {
	s := &State{memories: pattern.NewMemories()}
	s.tracker = track.New(&s.saved.History, t, &s.saved.Work, &s.saved.Evidence)
	return s
}

// NewTroubleState is NewState for a caller that will ask for nothing but the Findings that are
// Trouble. It folds much faster, as it does not follow the work, the cost or how the turn ended.
func NewTroubleState(t *config.Thresholds) *State {
	s := &State{memories: pattern.NewMemories(), onlyTrouble: true}
	s.tracker = track.New(&s.saved.History, t, &s.saved.Evidence)
	return s
}

// Shape is equal for states that can stand in for each other: it covers the format and
// the settings that the fold uses.
func (s *State) Shape() string {
	if s.onlyTrouble {
		return fmt.Sprint(stateVersion, " trouble ", s.tracker.Shape())
	}
	return fmt.Sprint(stateVersion, " ", s.tracker.Shape())
}

// Encode returns the state in a form that only Decode reads, and only in a build whose state
// has the same fields.
func (s *State) Encode() ([]byte, error) {
	whole := s.saved
	var err error
	if whole.Patterns, err = s.memories.Encode(); err != nil {
		return nil, err
	}
	return packed.Marshal(&whole)
}

// Decode replaces the state with an encoded one. After an error the state is unchanged.
func (s *State) Decode(encoded []byte) error {
	var whole saved
	if err := packed.Unmarshal(encoded, &whole); err != nil {
		return err
	}
	memories, err := pattern.DecodeMemories(whole.Patterns)
	if err == nil {
		s.saved, s.memories = whole, memories
	}
	return err
}

// CallCount returns how many calls the state has folded. The live marks of a state also serve
// any later one of the same Shape.
func (s *State) CallCount() int { return s.tracker.Totals.Calls }

// Lagging returns the calls whose results were folded from a hook's input and not from the
// transcript, or nil. When batches follow each other faster than the host writes, the next
// hook would find them in neither place.
func (s *State) Lagging() ([]byte, error) { return s.tracker.Pending() }

// FoldLagging takes in what Lagging returned to the hook before, except what the transcript
// has caught up with. Like a hook's input, it must not be saved with the state.
func (s *State) FoldLagging(encoded []byte) { s.tracker.FoldPending(encoded) }

// Fold takes in one event. A call, a result or the latest prompt that was folded before is
// passed over, so a hook may fold its input without knowing how far the transcript has got.
func (s *State) Fold(e *event.Event) {
	if !s.onlyTrouble {
		e = s.saved.Secrets.Fold(e)
	}
	s.step = pattern.Step{Event: e, History: s.tracker.History, Evidence: &s.saved.Evidence}
	switch e.Kind {
	case event.KindPrompt:
		if !s.foldPrompt(e) {
			return
		}
	case event.KindText:
		s.foldText(e)
	case event.KindCall:
		if !s.tracker.FoldCall(e) {
			return
		}
	case event.KindNotification:
		s.saved.Evidence.FoldNotice(s.tracker.Ended(e))
	case event.KindInjected:
		if e.Call != nil || e.Result != nil {
			s.tracker.FoldOwnCommand(e)
		}
	case event.KindResult:
		s.tracker.FoldResult(e)
	case event.KindInterrupt:
		s.tracker.FoldInterrupt()
	case event.KindFileChanged:
		s.tracker.FoldFileChange(e.Text)
	case event.KindUsage:
		s.tracker.FoldUsage(e.Usage.Context())
	case event.KindCleared:
		s.tracker.FoldCleared()
	case event.KindCompaction:
		s.tracker.FoldCompaction()
	case event.KindOpinion:
		s.memories.Fold(&s.step)
		return
	case event.KindRestart:
		s.saved, s.memories = saved{}, pattern.NewMemories()
	}
	s.saved.Context.Fold(e)
	s.saved.Asked.Fold(e)
	s.memories.Fold(&s.step)
	if !s.onlyTrouble {
		s.saved.Work.Fold(e)
		s.saved.Meter.Fold(e)
		s.saved.Ending.Fold(e)
	}
}

func (s *State) foldPrompt(e *event.Event) (isNew bool) {
	typed, isNew := s.tracker.FoldPrompt(e, s.saved.Context.Reply)
	if !isNew {
		return false
	}
	if !s.onlyTrouble {
		s.saved.Work.FoldPrompt(s.tracker.History, e, typed)
	}
	if e.Source != event.SourceQueued {
		s.saved.Context.StartTurn()
	}
	return true
}

func (s *State) foldText(e *event.Event) {
	if m := wording.ReadMessage(e.Text); len(m.Lines) > 0 {
		s.step.Message, s.step.Claim = m, wording.ReadClaim(m)
		s.tracker.FoldText(m, s.step.Claim)
		s.saved.Evidence.FoldText(m)
		if !s.onlyTrouble {
			s.saved.Work.FoldText(s.tracker.History, m, e.Line)
		}
	}
}
