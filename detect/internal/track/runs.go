package track

import (
	"slices"
	"strings"

	"sessionhealth/internal/event"
	"sessionhealth/internal/plumbing/bounded"
	"sessionhealth/internal/shell"
)

const (
	maxAwaited = 4
	// checkSpan is how much of each end of a check's output is read. For any other command, the
	// question is only whether it closes as a check does.
	checkSpan, closingSpan = 16 << 10, 1 << 10
)

// Step is how a commit or a push went.
type Step uint8

// The steps. Zero is for a call that makes none.
const (
	StepDone Step = iota + 1
	StepFailed
	// StepUnknown is one whose exit status is hidden, and whose output does not say.
	StepUnknown
)

// Shown is what a result shows of the checks, the commit and the push of a command.
type Shown struct {
	// Command is the label of the call that started them.
	Command      string
	Runs         []shell.Run
	Commit, Push Step
	SkipsHooks   bool
}

// awaited is a command whose output a later call may fetch: it runs in the background, or it has
// written to a file.
type awaited struct {
	ID      uint32
	Command string
	// Process is the host's name for it, if it gave one.
	Process string
	Plan    shell.Plan
}

// isFetchedBy reports whether a call asks for the command's output.
func (a *awaited) isFetchedBy(c *event.Call) bool {
	if c.Process != "" && a.Process != "" {
		return c.Process == a.Process
	}
	if c.Command == "" && len(c.Paths) == 0 {
		return c.Traits&event.TraitPoll != 0 && c.Process == ""
	}
	names := func(mark string) bool {
		return mark != "" && (strings.Contains(c.Command, mark) || c.Action == event.ActionRead && strings.Contains(c.Paths[0], mark))
	}
	// A host keeps the output of a background command in a file that is named after it.
	return a.Process != "" && names(a.Process+".") || slices.ContainsFunc(a.Plan.Checks, func(check shell.Check) bool { return names(check.Log) })
}

// planCall notes on a call what its result may settle.
func (t *Tracker) planCall(c *Call, given *event.Call) {
	if given.Command != "" && !c.Reads() && !c.Edits() {
		if p := shell.ReadPlan(given.Command); len(p.Checks) > 0 || p.Unnamed != nil || p.Commit != nil || p.Push != nil {
			c.Plan = p
		}
		if c.Is(event.TraitChange) {
			_, c.Discards = shell.Discards(given.Command)
		}
	}
	if c.Plan != nil && len(c.Plan.Checks) > 0 || c.Edits() {
		return
	}
	for _, a := range slices.Backward(t.Awaited) {
		if a.isFetchedBy(given) {
			// Only a host that polls through its shell tool gives the command's own exit status.
			c.Plan, c.Fetches, c.FetchesExit = nil, a.ID, given.Command == "" && c.Action == event.ActionShell
			return
		}
	}
}

// readOutput reads a result's text, if it could matter. c is nil for a call that is not known yet.
func readOutput(c *Call, text string) *shell.Output {
	switch {
	case c == nil, c.Fetches != 0, c.Plan != nil && (len(c.Plan.Checks) > 0 || c.Plan.Unnamed == nil):
		return new(shell.ReadOutput(text, checkSpan))
	case c.Plan != nil:
		return new(shell.ReadOutput(text, closingSpan))
	}
	return nil
}

// judge returns what a result shows, or nil.
func (t *Tracker) judge(c *Call, outcome event.Outcome, r reading) *Shown {
	exit := shell.ExitZero
	switch {
	case r.Output == nil, outcome == event.OutcomeBlocked:
		return nil
	case outcome.Failed():
		exit = shell.ExitNonZero
	case r.Unflagged:
		exit = shell.ExitUnknown
	}
	if c.Fetches != 0 {
		return t.judgeFetched(c, outcome, exit, r.Output)
	}
	if c.Plan == nil {
		return nil
	}
	detached := slices.ContainsFunc(c.Plan.Checks, func(check shell.Check) bool { return check.Background }) && r.Output.Closed == 0
	f := judgePlan(c.Plan, c.Label, exit, r.Output)
	if outcome == event.OutcomeRunning || detached {
		f = judgePlan(c.Plan, c.Label, shell.ExitUnknown, &shell.Output{Lines: 1})
		for i := range f.Runs {
			f.Runs[i].Outcome = shell.Running
		}
	}
	if len(f.Runs) > 0 { // the output of an earlier run is out of date
		t.Awaited = slices.DeleteFunc(t.Awaited, func(a awaited) bool { return a.Process == "" || a.Command == c.Label })
	}
	logged := slices.ContainsFunc(f.Runs, func(run shell.Run) bool { return run.Log != "" && run.Outcome != shell.Passed })
	if outcome == event.OutcomeRunning || logged {
		t.Awaited = bounded.Push(t.Awaited, awaited{c.ID, c.Label, r.Process, *c.Plan}, maxAwaited)
	}
	return f
}

func (t *Tracker) judgeFetched(c *Call, outcome event.Outcome, exit shell.Exit, o *shell.Output) *Shown {
	i := slices.IndexFunc(t.Awaited, func(a awaited) bool { return a.ID == c.Fetches })
	if i < 0 || outcome == event.OutcomeRunning {
		return nil
	}
	if !c.FetchesExit {
		exit = o.Exit
	}
	// What was fetched may be only a part of the output.
	o.EmptyInPart, o.Languages, o.Lines = false, 0, max(o.Lines, 1)
	if exit == shell.ExitUnknown {
		o.PassedInPart = 0
	}
	f := judgePlan(&t.Awaited[i].Plan, t.Awaited[i].Command, exit, o)
	settled := slices.ContainsFunc(f.Runs, func(run shell.Run) bool { return run.Outcome != shell.Unknown || run.NoTests })
	if !settled && exit == shell.ExitUnknown {
		return nil
	}
	t.Awaited = slices.Delete(t.Awaited, i, i+1)
	return f
}

// Ended returns a stand-in call for a background command whose exit status the host has announced, or
// nil. The command stays awaited, as its output may say more.
func (t *Tracker) Ended(e *event.Event) *Call {
	if e.Result == nil || e.Result.Process == "" {
		return nil
	}
	i := slices.IndexFunc(t.Awaited, func(a awaited) bool { return a.Process == e.Result.Process })
	if i < 0 {
		return nil
	}
	a, exit := &t.Awaited[i], shell.ExitZero
	if e.Result.Outcome.Failed() {
		exit = shell.ExitNonZero
	}
	c := &Call{Seq: t.Totals.Calls, Turn: t.Totals.Prompts}
	c.ID, c.Line, c.Shown = a.ID, e.Line, judgePlan(&a.Plan, a.Command, exit, &shell.Output{Lines: 1})
	return c
}

func judgePlan(p *shell.Plan, command string, exit shell.Exit, o *shell.Output) *Shown {
	f := &Shown{Command: command, Runs: p.Judge(exit, o)}
	step := func(s *shell.GitStep, done, failed bool) Step {
		switch {
		case s == nil:
			return 0
		case done && !failed, s.Last && exit == shell.ExitZero:
			f.SkipsHooks = f.SkipsHooks || s.SkipsHooks
			return StepDone
		case failed, s.Last && exit == shell.ExitNonZero:
			return StepFailed
		}
		return StepUnknown
	}
	f.Push = step(p.Push, o.Pushed, o.PushRejected)
	hookFailed := slices.ContainsFunc(f.Runs, func(run shell.Run) bool { return run.Hook && run.Failed() }) && !o.PushRejected
	if f.Commit = step(p.Commit, o.Committed, hookFailed); o.NothingToCommit && f.Commit == StepFailed {
		f.Commit = StepUnknown
	}
	return f
}
