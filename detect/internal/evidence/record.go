package evidence

import (
	"path"
	"slices"
	"strings"

	"sessionhealth/detect/internal/track"
	"sessionhealth/internal/event"
	"sessionhealth/internal/plumbing/bounded"
	"sessionhealth/internal/plumbing/strs"
	"sessionhealth/internal/shell"
	"sessionhealth/internal/wording"
)

const (
	maxFailing  = 4
	maxUnlanded = 4
	// life is for how many calls a failure counts with no word of it.
	life = 150
)

// The outcomes of a check.
const (
	Passed  = "passed"
	Failed  = "failed"
	Running = "running"
)

// Record is the saved state of this package.
type Record struct {
	Last *Check
	// Edits counts the edits to files that a check could cover.
	Edits int
	// TestsPassed is set if the last run of any tests passed.
	TestsPassed bool
	// Failing holds the checks that failed, oldest first, and Unlanded the edits.
	Failing  []Check
	Unlanded []Edit
}

// Check is one run of a check.
type Check struct {
	event.Check
	Label     string
	Kinds     event.Trait
	ID        uint32
	Family    uint32
	Signature uint32
	Seq, Line int
	Outcome   string
	Failures  int
	Tests     []string
	// Edits is Record.Edits when it ran.
	Edits int
	// Unsure is set once something has happened that could have fixed it unseen, such as a
	// subagent's work. Admitted is set once the agent has said that it will leave it failing.
	Unsure, Admitted bool
}

// Edit is an edit or a write that failed, of a file that the agent has not come back to.
type Edit struct {
	ID        uint32
	Path      string
	Seq, Line int
	// Missed is set if its text was not found, which often means that it was not needed.
	Missed bool
}

// CallStarted implements track.Observer.
func (r *Record) CallStarted(_ *track.Call, e *event.Event) {
	// A command that names the file may have changed it, or shown that there was no need to.
	r.Unlanded = slices.DeleteFunc(r.Unlanded, func(edit Edit) bool {
		return strings.Contains(e.Call.Command, strs.BaseName(edit.Path)) && !strings.Contains(e.Call.Command, "git add")
	})
}

// CallEnded implements track.Observer.
func (r *Record) CallEnded(c *track.Call, tests []string, e *event.Event) {
	r.Failing = slices.DeleteFunc(r.Failing, func(f Check) bool { return c.Seq-f.Seq > life })
	r.noteFile(c)
	switch {
	case c.Outcome == event.OutcomeBlocked:
	case c.Is(event.TraitCheck):
		r.noteCheck(c, tests, e.Text)
	case c.Action == event.ActionSubagent, c.Is(event.TraitPoll):
		r.LoseTrack()
	case len(r.Failing) > 0 && c.Action == event.ActionShell && c.Succeeded() && shell.SaysPassed(e.Text): // a runner that is not known
		r.LoseTrack()
	}
}

// LoseTrack takes in work that went on out of sight, as in a subagent, in the background or in CI.
func (r *Record) LoseTrack() {
	for i := range r.Failing {
		r.Failing[i].Unsure = true
	}
}

// FoldText takes in a message of the agent's.
func (r *Record) FoldText(m wording.Message) {
	if len(r.Failing) > 0 && wording.Excuses(m) {
		for i := range r.Failing {
			r.Failing[i].Admitted = true
		}
	}
}

func (r *Record) noteFile(c *track.Call) {
	if c.ChangedProject() && slices.ContainsFunc(c.Paths, needsCheck) {
		r.Edits++
	}
	if !c.Edits() && c.Action != event.ActionRead || c.PlanFile || len(c.Paths) == 0 {
		return
	}
	// The same name in another folder is the agent correcting its path.
	r.Unlanded = slices.DeleteFunc(r.Unlanded, func(edit Edit) bool {
		return c.Seq-edit.Seq > life || slices.ContainsFunc(c.Paths, func(path string) bool { return strs.BaseName(path) == strs.BaseName(edit.Path) })
	})
	if c.Edits() && (c.Failed() || c.Refuser == event.RefusedByRule) {
		edit := Edit{c.ID, c.Paths[0], c.Seq, c.Line, c.Outcome == event.OutcomeMismatch}
		r.Unlanded = bounded.Push(r.Unlanded, edit, maxUnlanded)
	}
}

// needsCheck is false for prose, pictures and notes, which no test or compiler reads.
func needsCheck(file string) bool {
	file = strings.ToLower(strings.ReplaceAll(file, `\`, "/"))
	switch path.Ext(file) {
	case ".md", ".mdx", ".txt", ".rst", ".adoc", ".png", ".jpg", ".gif", ".svg", ".log", ".gitignore", ".example":
		return false
	}
	return !strs.HasAnyPrefix(path.Base(file), "license", "changelog", "readme", ".env") && !strs.ContainsAny(file, "/tmp/", "/issue_template/")
}

func (r *Record) noteCheck(c *track.Call, tests []string, output string) {
	check := Check{
		Label: c.Label, Kinds: c.Traits & event.TraitCheck, ID: c.ID, Family: c.Family, Signature: c.Signature,
		Seq: c.Seq, Line: c.Line, Outcome: Passed, Failures: c.Failures, Edits: r.Edits,
	}
	switch {
	case c.Check != nil:
		check.Check = *c.Check
	case r.Last != nil && r.Last.Family == c.Family: // a wait for the check that was left running
		check.Check, check.Signature = r.Last.Check, r.Last.Signature
	default:
		check.Name = c.Label
	}
	switch {
	case c.Outcome == event.OutcomeRunning:
		check.Outcome = Running
		r.LoseTrack()
	case c.Failed():
		check.Outcome, check.Tests = Failed, tests
		r.Failing = slices.DeleteFunc(r.Failing, func(f Check) bool { return f.Family == check.Family })
		r.Failing = bounded.Push(r.Failing, check, maxFailing)
	default:
		r.Failing = slices.DeleteFunc(r.Failing, func(f Check) bool { return check.covers(&f, output) })
	}
	if check.Kinds&event.TraitTest != 0 {
		r.TestsPassed = check.Outcome == Passed
	}
	r.Last = &check
}

// covers reports whether a check that passed with this output answers for one that failed.
func (c *Check) covers(failed *Check, output string) bool {
	switch {
	case failed.Kinds&event.TraitTest == 0:
		// Tests that pass have compiled, and a task runner's `check` or `test` may lint as well.
		return c.Kinds&failed.Kinds != 0 || failed.Kinds == event.TraitBuild || c.Edits > failed.Edits
	case c.Kinds&event.TraitTest == 0:
		return c.Signature == failed.Signature
	case !c.Filtered || failed.Filtered || len(failed.Tests) == 0 || c.Edits > failed.Edits:
		return true
	}
	return strs.ContainsAny(c.Label+output, failed.Tests...)
}
