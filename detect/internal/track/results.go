package track

import (
	"slices"

	"sessionhealth/internal/event"
	"sessionhealth/internal/plumbing/bounded"
	"sessionhealth/internal/plumbing/strs"
	"sessionhealth/internal/shell"
	"sessionhealth/internal/untrusted"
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
	// Stated is set if it says that something went wrong.
	Stated bool
	// Output is nil if the call can show no check. Process names a command that was left running.
	Output  *shell.Output
	Process string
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
	r := reading{Unflagged: e.Result.Unflagged, Process: untrusted.Line(e.Result.Process, 60), Output: readOutput(c, e.Text)}
	var symptom shell.Symptom
	if a.Outcome.Failed() || r.Unflagged || r.Output != nil && (r.Output.Failed != 0 || r.Output.Broken) {
		symptom = shell.Diagnose(e.Text)
		a.Symptom, a.Failures, r.Stated = symptom.Lines, symptom.Failures, symptom.Stated
		for _, test := range symptom.Tests {
			a.Tests = append(a.Tests, shell.TestDigest(test))
		}
	}
	a.JobRunning = (c == nil || !c.Edits() && c.Check == nil) && shell.SaysRunning(e.Text)
	if c == nil {
		t.Early = bounded.Push(t.Early, earlyResult{a, r}, maxEarly)
		return
	}
	t.recordResult(c, t.settle(c, a, r), symptom.Tests, e)
}

// settle judges a result's checks, and corrects the host's error flag, which misleads both ways.
func (t *Tracker) settle(c *Call, a Result, r reading) Result {
	a.Shown = t.judge(c, a.Outcome, r)
	// To read the log of a failed check is no failure.
	checkFailed := a.Shown != nil && (c.Fetches == 0 || c.FetchesExit) && slices.ContainsFunc(a.Shown.Runs, shell.Run.Failed)
	if checkFailed && r.Output.Failures > 0 {
		a.Failures = r.Output.Failures
	}
	failedSoBefore := func(before Call) bool {
		return before.Failed() && before.Family == c.Family && before.SameError(&Call{Result: a})
	}
	// A search, or a filter after a check, exits with 1 when it finds nothing.
	searched := c.Action == event.ActionSearch && c.Input != c.Family || c.Check != nil && c.Check.Cut && a.Bytes < shortestError
	switch {
	case a.Outcome == event.OutcomeOK && (checkFailed || r.Unflagged && slices.ContainsFunc(t.Calls, failedSoBefore)):
		a.Outcome = event.OutcomeError
	case a.Outcome != event.OutcomeError:
	case (c.Is(event.TraitPoll) || a.JobRunning && !r.Stated) && !c.Is(event.TraitCheck): // still pending, or red: either way only reported
		a.Outcome = event.OutcomeRunning
	case searched && !r.Stated:
		a.Outcome = event.OutcomeOK
	}
	return a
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
	c.Paths, c.Tasks, c.Plan, c.Shown = nil, nil, nil, nil
}
