package reader

import (
	"slices"

	"sessionhealth/internal/event"
	"sessionhealth/internal/host"
	"sessionhealth/internal/plumbing/bounded"
	"sessionhealth/internal/untrusted"
)

const (
	maxScripts     = 8
	maxScriptPaths = 4
)

// scripts makes each thing that a script did count once. Where the transcript lists the calls that
// scripts make, those count and the script is only their wrapper. Elsewhere the script stands for
// what its text suggests.
type scripts struct {
	Listed bool
	Open   []script
}

// script is one that has no result yet, with what its text suggests.
type script struct {
	ID            uint64
	Tool, Label   string
	Action        event.Action
	Traits        event.Trait
	Input, Family uint64
	Paths         []string
	// Called is set once a call of the script's has been listed, and Failed if the last one failed.
	Called, Failed bool
}

// link returns how many of the record's events, from the first, belong to inner calls.
func (s *scripts) link(r *host.Record) (inner int) {
	s.Listed = s.Listed || r.ListsInnerCalls
	switch {
	case r.Role == host.RoleScript && s.Listed:
		s.start(&r.Events[0])
	case r.Role == host.RoleInnerCall:
		for i := range s.Open { // the line does not say which script made the call
			s.Open[i].Called, s.Open[i].Failed = true, r.Events[1].Result.Outcome.Failed()
		}
		return len(r.Events)
	case r.Role == host.RoleTurnStart:
		s.Open = nil
	case len(s.Open) > 0 && len(r.Events) == 1 && r.Events[0].Kind == event.KindResult:
		r.Events = append(s.finish(&r.Events[0]), r.Events[0])
		return len(r.Events) - 1
	}
	return 0
}

func (s *scripts) start(e *event.Event) {
	c := e.Call
	open := script{ID: event.Hash(e.ID), Tool: c.Tool, Label: c.Label, Action: c.Action, Traits: c.Traits, Input: c.Input, Family: c.Family}
	for _, path := range c.Paths[:min(len(c.Paths), maxScriptPaths)] {
		open.Paths = append(open.Paths, untrusted.Path(path, 300))
	}
	s.Open = bounded.Push(s.Open, open, maxScripts)
	e.Call = &event.Call{Tool: c.Tool, Label: c.Label, Action: event.ActionScript, Input: c.Input, Family: c.Input}
}

// finish takes in a script's result. It returns a call and its result for what no line has listed:
// a patch that was refused, a script that threw, a poll, or a command that is still running.
func (s *scripts) finish(e *event.Event) []event.Event {
	i := slices.IndexFunc(s.Open, func(open script) bool { return open.ID == event.Hash(e.ID) })
	if i < 0 {
		return nil
	}
	done, result, text := s.Open[i], *e.Result, e.Text
	s.Open = slices.Delete(s.Open, i, i+1)
	e.Text, e.Result = "", &event.Result{Outcome: event.OutcomeOK, Output: result.Output}

	wentThrough := result.Outcome == event.OutcomeOK || result.Outcome == event.OutcomeRunning
	edits := done.Action == event.ActionEdit || done.Action == event.ActionWrite
	if done.Called && (wentThrough || done.Failed && result.Outcome != event.OutcomeMismatch) {
		return nil
	}
	call := &event.Call{Tool: done.Tool, Label: done.Label, Action: done.Action, Traits: done.Traits, Input: done.Input, Family: done.Family, Paths: done.Paths}
	switch {
	case done.Called && !edits: // the script itself failed, after its calls went well
		call = &event.Call{Tool: done.Tool, Input: done.Input, Family: done.Input}
	case wentThrough && (edits || done.Input != done.Family): // it will be listed when it ends
		result.Outcome = event.OutcomeRunning
	}
	id := e.ID + " inner"
	return []event.Event{{Kind: event.KindCall, ID: id, Call: call}, {Kind: event.KindResult, ID: id, Text: text, Result: &result}}
}
