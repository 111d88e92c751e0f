package shell

import (
	"slices"
	"strings"

	"sessionhealth/internal/event"
	"sessionhealth/internal/shell/runners"
)

// The outcomes of a check. Unknown is that of one whose exit status is hidden and whose output
// proves nothing, and of one that ran no tests.
const (
	Passed  = "passed"
	Failed  = "failed"
	Running = "running"
	Unknown = "unknown"
)

// The names of the checks that git's hooks run.
const (
	CommitHook = "git commit"
	PushHook   = "git push"
)

// Run is how a check went.
type Run struct {
	Check
	Outcome string
	// NoTests is set if the runner says that it ran none.
	NoTests bool
	// Failures, Passes and Skips are the tool's own counts, or 0.
	Failures, Passes, Skips int
	// Names and Files are those of runners.Report, for a failure.
	Names, Files []uint32
	// Languages are those of the test runners that its output shows, or 0.
	Languages runners.Languages
	// StoppedTests is set if its failure kept a later step's tests from running.
	StoppedTests bool
	// Hook is set if git ran it, for a commit or a push.
	Hook bool
}

// Judge says how each check of a command went, and leaves out those that never ran.
func (p *Plan) Judge(exit Exit, o *Output) (runs []Run) {
	checks := p.Checks
	if len(checks) == 0 {
		if run, found := p.judgeHook(exit, o); found {
			return []Run{run}
		}
		if p.Unnamed == nil || o.Closed|o.Ran == 0 {
			return nil
		}
		checks = []Check{*p.Unnamed}
		checks[0].Kind, checks[0].Wide = o.Closed|o.Ran, true
	}
	for _, c := range checks {
		runs = append(runs, Run{Check: c, Outcome: Unknown, Languages: o.Languages})
	}
	for i := range runs {
		runs[i].judgePass(exit, o)
	}
	runs = blame(runs, exit, o)
	for i := len(runs) - 2; i >= 0; i-- {
		// A step that let the next one run has passed.
		if next := &runs[i+1]; runs[i].Gates && runs[i].Outcome == Unknown && !runs[i].NoTests && (next.Outcome != Unknown || next.NoTests) {
			runs[i].Outcome = Passed
		}
	}
	if run, found := p.judgeHook(exit, o); found && run.Outcome == Failed && !slices.ContainsFunc(runs, Run.Failed) {
		runs = append(runs, run)
	}
	return runs
}

// Failed reports whether the check failed.
func (r Run) Failed() bool { return r.Outcome == Failed }

// exit returns what is known of the step's own status. ExitNonZero may be that of another check.
func (v *View) exit(command Exit, o *Output) Exit {
	switch {
	case v.Echoed && o.Exit != ExitUnknown:
		return o.Exit
	case v.Masked, v.Shared && command == ExitNonZero:
		return ExitUnknown
	}
	return command
}

// showsAll reports whether a head or a tail had room for the whole output, whose blank ends are trimmed.
func (v *View) showsAll(o *Output) bool { return !v.Cut || o.Lines+2 < v.Lines && !v.Sifted }

// mayHideProject reports whether a full head or tail shows only some of the projects that ran. A
// lone summary is taken for the only one, if there was room for a second and no solution was named.
func (r *Run) mayHideProject(o *Output) bool {
	const twoSummaries = 3
	several := r.Workspaces || o.Projects > 1 || o.Projects == 1 && (r.Solution || r.Lines < twoSummaries)
	return several && r.Lines > 0 && o.Lines+2 >= r.Lines
}

// judgePass settles a run that the status or the output shows to have passed, or to have had no tests.
func (r *Run) judgePass(exit Exit, o *Output) {
	exit = r.exit(exit, o)
	passed := o.Passed
	hidesStart := o.MayHideFailures && (r.Lines > 0 || r.Log != "")
	if !r.HidesEnd && !hidesStart || r.showsAll(o) || exit == ExitZero {
		passed |= o.PassedInPart
	}
	tests := r.Kind&event.TraitTest != 0
	noneShown := (o.Passed|o.PassedInPart|o.Failed)&event.TraitTest == 0
	onlyEmptyParts := noneShown && o.EmptyInPart && !o.Started
	none := noneShown && (r.ExcludesAll || o.Empty) || onlyEmptyParts && r.showsAll(o)
	switch {
	case tests && none && o.Failed == 0 && !o.Broken:
		r.NoTests = true
		return
	case exit == ExitZero:
		if o.EndsFailed && (tests || r.Script) { // a script may swallow the status of its runner
			return
		}
	case o.Failed&r.Kind != 0, r.Script && (o.Failed != 0 && r.Wide || o.Broken), tests && (onlyEmptyParts || r.mayHideProject(o)):
		return
	case passed&r.Kind != 0 && (tests || o.Failed == 0 && !o.Broken), r.Wide && passed != 0:
	case o.Finished && o.Failed == 0 && !o.Broken:
	case r.Name == "cargo clippy" && passed&event.TraitBuild != 0 && o.Failed == 0: // it closes as a build does
	case r.Silent && o.Lines == 0 && r.showsAll(o) && exit != ExitNonZero:
	default:
		return
	}
	if r.Outcome = Passed; r.Script {
		r.Kind |= o.Ran
	}
	if r.Wide {
		r.Kind |= passed
	}
	if (r.Name == "gradle build" || r.Name == "gradlew build") && !onlyEmptyParts { // Gradle's build takes in its tests
		r.Kind |= event.TraitTest
	}
	if r.Kind&event.TraitTest != 0 {
		r.Passes, r.Skips = o.Passes, o.Skips
	}
}

// mayHaveStarted is false if the failure could as well be that of a step which prepares for the check.
func (r *Run) mayHaveStarted(o *Output) bool {
	return o.Failed != 0 || slices.Contains(o.Tasks, r.task()) || !r.AfterSetUp && !o.NoFolder
}

// task digests the last word of its name, as Output.Tasks does.
func (r *Run) task() uint32 { return event.Digest(r.Name[strings.LastIndexByte(r.Name, ' ')+1:]) }

// blame settles the runs that failed, and drops those that a failure kept from running.
func blame(runs []Run, exit Exit, o *Output) []Run {
	var suspects []int
	for i := range runs {
		r := &runs[i]
		if own := r.exit(exit, o); r.Outcome == Unknown && !r.NoTests && r.mayHaveStarted(o) && (o.Failed != 0 || o.Broken || own == ExitNonZero) {
			suspects = append(suspects, i)
		}
	}
	if last := &runs[len(runs)-1]; len(suspects) == 0 {
		// The tests passed and the command failed all the same, as for too little coverage.
		own := last.exit(exit, o)
		if last.Outcome == Passed && (own == ExitNonZero || own == ExitUnknown && o.Overruled && !last.Followed) {
			if last.Outcome = Failed; last.Kind != event.TraitBuild {
				last.Kind = event.TraitLint
			}
		}
		return runs
	}
	narrow := func(keep func(r *Run) bool) {
		if kept := slices.DeleteFunc(slices.Clone(suspects), func(i int) bool { return !keep(&runs[i]) }); len(kept) > 0 {
			suspects = kept
		}
	}
	// Had the first step failed, no other could have said that it passed.
	narrow(func(r *Run) bool { return r != &runs[0] || !r.Gates || r.Script || r.Kind&o.Passed == 0 })
	narrow(func(r *Run) bool { return r.Kind&o.Failed != 0 })
	if (o.Closed|o.Failed)&event.TraitTest == 0 { // tests that run say so
		narrow(func(r *Run) bool { return r.Kind != event.TraitTest })
	}
	for _, task := range slices.Backward(o.Tasks) {
		narrow(func(r *Run) bool { return r.task() == task })
	}
	first := suspects[0]
	if r := &runs[first]; o.NoScript && o.Failed == 0 && len(o.Tasks) == 0 { // a check that does not exist has not failed
		r.NoTests, r.Gates = r.Kind&event.TraitTest != 0, false
		return runs[:first+1]
	}
	runs[first].fail(o)
	for _, i := range suspects[1:] {
		if r := &runs[i]; r.Kind&o.Failed != 0 && r.Kind != runs[first].Kind {
			r.fail(o)
		} else if r.Name != runs[first].Name && len(runs[first].Name) < 60 { // nothing says which of them it was
			runs[first].Name += " && " + r.Name
			runs[first].Script, runs[first].Folders = true, nil
		} else {
			runs[first].Folders = nil
		}
	}
	end := first + 1
	for end < len(runs) && runs[end-1].Gates && runs[end].Outcome == Unknown {
		runs[first].StoppedTests = runs[first].StoppedTests || runs[end].Kind == event.TraitTest && o.Closed&event.TraitTest == 0
		end++
	}
	return slices.Delete(runs, first+1, end)
}

func (r *Run) fail(o *Output) {
	if r.Outcome = Failed; r.Wide && r.Kind != event.TraitTest && o.Failed != 0 {
		r.Kind = o.Failed
	} else if r.Kind == event.TraitBuild { // a build may run the tests too
		r.Kind |= o.Failed & event.TraitTest
	}
	if r.Failures = o.Problems; r.Kind&event.TraitTest != 0 {
		r.Failures, r.Passes, r.Skips, r.Names, r.Files = o.Failures, o.Passes, o.Skips, o.Names, o.Files
	}
}

// judgeHook finds the checks that git ran before a commit or a push.
func (p *Plan) judgeHook(exit Exit, o *Output) (run Run, found bool) {
	var failed bool
	switch {
	case p.Commit != nil && !p.Commit.SkipsHooks && (p.Push == nil || !o.Committed && !o.PushRejected):
		run.Name, failed = CommitHook, !o.Committed && !o.NothingToCommit && (exit != ExitZero || !p.Commit.Last)
	case p.Push != nil && !p.Push.SkipsHooks:
		run.Name, failed = PushHook, o.PushRejected
	default:
		return run, false
	}
	run.Hook, run.Script, run.Wide, run.Family, run.Kind = true, true, true, event.Digest(run.Name), event.TraitLint
	switch {
	case failed && (o.HookFailed || o.Failed != 0 && p.Unnamed == nil):
		run.fail(o)
		return run, true
	case !failed && o.Failed == 0 && o.Passed|o.PassedInPart != 0 && p.Unnamed == nil:
		run.Outcome, run.Kind = Passed, o.Passed|o.PassedInPart|o.Ran
		return run, true
	}
	return run, false
}

// CheckFailed reports whether the output of a check says that it failed, for when its exit status
// is not known. s is the output's symptom.
func CheckFailed(output string, s Symptom, kinds event.Trait) bool {
	r := runners.Read(output[max(len(output)-symptomSpan, 0):])
	return r.Failed != 0 || r.Broken || s.Failures > 0 && (r.Passed|r.PassedInPart)&kinds == 0
}
