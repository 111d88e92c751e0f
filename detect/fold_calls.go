package detect

import (
	"slices"
	"strings"

	"sessionhealth/internal/untrusted"
	"sessionhealth/transcript"
)

const (
	// maxEarly bounds the results that are held for a call whose line comes later.
	maxEarly  = 8
	maxPaths  = 8
	pathLimit = 200
)

func (s *State) findCall(id uint32) *call {
	for i := len(s.Calls) - 1; i >= 0; i-- {
		if s.Calls[i].ID == id {
			return &s.Calls[i]
		}
	}
	return nil
}

func (s *State) foldCall(e *transcript.Event) {
	id, reply, given := digest(e.ID), digest(e.Reply), e.Call
	if known := s.findCall(id); known != nil {
		if e.Line == 0 {
			s.batch.name, s.batch.reply = reply, known.Reply
		}
		return
	}
	if given.Action == transcript.ActionOwn {
		return
	}
	if reply == s.batch.name {
		reply = s.batch.reply
	}
	c := call{
		Reply: reply, answer: answer{ID: id, Line: e.Line},
		Tool: given.Tool, Label: given.Label, Action: given.Action, Traits: given.Traits,
		Input: narrow(given.Input), Family: narrow(given.Family),
	}
	for _, path := range given.Paths[:min(len(given.Paths), maxPaths)] {
		c.Paths = append(c.Paths, untrusted.Path(path, pathLimit))
	}
	if len(c.Paths) > 0 && (c.edits() || c.Action == transcript.ActionRead) {
		c.Family = fileID(c.Paths[0])
	}
	s.noteIntent(&c, e)
	added := s.addCall(c)

	if i := slices.IndexFunc(s.Early, func(a answer) bool { return a.ID == id }); i >= 0 {
		early := s.Early[i]
		s.Early = slices.Delete(s.Early, i, i+1)
		early.Line = e.Line
		s.settle(added, early, nil, e)
	}
}

func (s *State) addCall(c call) *call {
	s.Totals.Calls++
	c.Seq, c.Turn = s.Totals.Calls, s.Totals.Prompts
	s.Seen.checkEdit(&c)
	s.Calls = push(s.Calls, c, s.maxCalls)
	return &s.Calls[len(s.Calls)-1]
}

func (s *State) foldResult(e *transcript.Event) {
	a := answer{ID: digest(e.ID), Outcome: e.Result.Outcome, Output: narrow(e.Result.Output), Bytes: len(e.Text), Line: e.Line}
	c := s.findCall(a.ID)
	if c != nil && !c.open() {
		return
	}
	var symptom transcript.Symptom
	if a.Outcome.Failed() || e.Result.Unflagged || c != nil && c.is(transcript.TraitCheck) {
		symptom = transcript.Diagnose(e.Text)
		a.Symptom, a.Failures = symptom.Lines, symptom.Failures
	}
	if c == nil {
		s.Early = push(s.Early, a, maxEarly)
		return
	}
	a.Outcome = s.judge(c, a, symptom, e.Result.Unflagged)
	s.settle(c, a, symptom.Tests, e)
}

// judge corrects the host's error flag, which misleads both ways.
func (s *State) judge(c *call, a answer, symptom transcript.Symptom, unflagged bool) transcript.Outcome {
	check := c.is(transcript.TraitCheck)
	switch a.Outcome {
	case transcript.OutcomeError:
		if c.is(transcript.TraitPoll) && !check { // still pending, or red: either way only reported
			return transcript.OutcomeRunning
		}
		if c.Action == transcript.ActionSearch && !symptom.Stated && c.Input != c.Family { // the shell's "nothing found"
			return transcript.OutcomeOK
		}
	case transcript.OutcomeOK:
		failedSoBefore := func(before call) bool {
			return before.failed() && before.Family == c.Family && before.sameError(&call{answer: a})
		}
		if check && a.Failures > 0 || unflagged && slices.ContainsFunc(s.Calls, failedSoBefore) {
			return transcript.OutcomeError
		}
	}
	return a.Outcome
}

// settle gives a call its answer, and draws everything that follows from it.
func (s *State) settle(c *call, a answer, tests []string, e *transcript.Event) {
	if !a.Outcome.Failed() {
		a.Symptom, a.Failures = nil, 0
	}
	if a.Line == 0 {
		a.Line = c.Line
	}
	if c.answer = a; e.Line == 0 {
		s.lagging = push(s.lagging, *c, maxLagging)
	}
	if c.failed() && c.Reply != s.Totals.FailedReply {
		s.Totals.Failures++
		s.Totals.FailedReply = c.Reply
	}
	s.Seen.note(c, s.largeBytes)
	mended := s.Memory.noteOutcome(c, tests, s.Progress.LastChange)
	if c.succeeded() {
		s.Memory.noteSuccess(c, e)
		s.Progress.noteSuccess(c, mended)
	}
	if c.Outcome == transcript.OutcomeRunning && !c.is(transcript.TraitPoll) {
		s.Progress.Seam = seam{} // work goes on in the background
	}
	c.Paths, c.Task = nil, nil
}

// closeCalls ends the calls that never got a result, as when the host was killed.
func (s *State) closeCalls() {
	for i := range s.Calls {
		if c := &s.Calls[i]; c.open() {
			c.Outcome, c.Paths, c.Task = transcript.OutcomeBlocked, nil, nil
		}
	}
}

// fileID is equal for the spellings of one path that Windows allows.
func fileID(path string) uint32 {
	if len(path) > 1 && path[1] == ':' {
		path = strings.ToLower(strings.ReplaceAll(path, `\`, "/"))
	}
	return digest(path)
}
