package track

import (
	"slices"

	"sessionhealth/internal/event"
	"sessionhealth/internal/plumbing/bounded"
	"sessionhealth/internal/plumbing/strs"
	"sessionhealth/internal/shell"
)

const (
	// shortestError is more than a host's own line about an exit status.
	shortestError = 20
	denialEnd     = 160
)

// earlyResult is a result whose call has not been seen yet.
type earlyResult struct {
	Result
	reading
}

// reading is what an output says of its call's outcome.
type reading struct {
	// Stated is set if it says that something went wrong, and FailsCheck if it says so as a check does.
	Stated, FailsCheck bool
	// Unflagged is set if the host gave no exit status.
	Unflagged bool
}

// FoldResult takes in a result. One that comes before its call waits for it.
func (t *Tracker) FoldResult(e *event.Event) {
	a := Result{HostID: event.Digest(e.ID), Outcome: e.Result.Outcome, Output: event.Narrow(e.Result.Output), Bytes: strs.Bytes(e.Text), Line: e.Line, Refuser: e.Result.Refuser}
	a.Explained = e.Result.Words != nil && a.Refuser != 0
	if a.Refuser == event.RefusedByRule {
		// A denial starts by quoting the call, and ends with its reason.
		a.Output = event.Digest(e.Text[max(len(e.Text)-denialEnd, 0):])
	}
	c := t.findCall(a.HostID)
	if c != nil && !c.Open() {
		return
	}
	var symptom shell.Symptom
	if a.Outcome.Failed() || e.Result.Unflagged || c == nil || c.Is(event.TraitCheck) {
		symptom = shell.Diagnose(e.Text)
		a.Symptom, a.Failures = symptom.Lines, symptom.Failures
		for _, test := range symptom.Tests {
			a.Tests = append(a.Tests, shell.TestDigest(test))
		}
	}
	r := reading{Stated: symptom.Stated, Unflagged: e.Result.Unflagged}
	if c == nil {
		r.FailsCheck = shell.CheckFailed(e.Text, symptom, event.TraitTest)
		t.Early = bounded.Push(t.Early, earlyResult{a, r}, maxEarly)
		return
	}
	r.FailsCheck = c.Is(event.TraitCheck) && shell.CheckFailed(e.Text, symptom, c.Traits)
	a.Outcome = t.correctOutcome(c, a, r)
	t.recordResult(c, a, symptom.Tests, e)
}

// correctOutcome corrects the host's error flag, which misleads both ways.
func (t *Tracker) correctOutcome(c *Call, a Result, r reading) event.Outcome {
	check := c.Is(event.TraitCheck)
	switch a.Outcome {
	case event.OutcomeError:
		if c.Is(event.TraitPoll) && !check { // still pending, or red: either way only reported
			return event.OutcomeRunning
		}
		// A search, or a filter after a check, exits with 1 when it finds nothing.
		searched := c.Action == event.ActionSearch && c.Input != c.Family || c.Check != nil && c.Check.Cut && a.Bytes < shortestError
		if searched && !r.Stated {
			return event.OutcomeOK
		}
	case event.OutcomeOK:
		failedSoBefore := func(before Call) bool {
			return before.Failed() && before.Family == c.Family && before.SameError(&Call{Result: a})
		}
		statusHidden := r.Unflagged || c.Check == nil || c.Check.Masked
		if check && statusHidden && r.FailsCheck || r.Unflagged && slices.ContainsFunc(t.Calls, failedSoBefore) {
			return event.OutcomeError
		}
	}
	return a.Outcome
}

// recordResult gives a call its result, and draws everything that follows from it.
func (t *Tracker) recordResult(c *Call, a Result, tests []string, e *event.Event) {
	if !a.Outcome.Failed() {
		a.Symptom, a.Failures, a.Tests = nil, 0, nil
	}
	if a.Line == 0 {
		a.Line = c.Line
	}
	a.ID = c.ID
	c.Result = a
	if e.FromHook() {
		t.pending = bounded.Push(t.pending, *c, maxPending)
	}
	if c.Failed() && c.Reply != t.Totals.FailedReply {
		t.Totals.Failures++
		t.Totals.FailedReply = c.Reply
	}
	t.Seen.note(c, t.largeBytes)
	if c.ChangedProject() {
		t.Turn.Changed, t.Turn.Passing = true, 0
	}
	// A subagent's edits are in a transcript of its own.
	if c.ChangedProject() || c.Action == event.ActionSubagent && !c.Failed() {
		t.Totals.Changes++
	}
	if c.Refuser == event.RefusedByPerson {
		t.Totals.Stops++
	}
	for _, o := range t.observers {
		o.CallEnded(c, tests, e)
	}
	c.Paths, c.Tasks = nil, nil
}
