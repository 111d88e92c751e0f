package evidence

import (
	"fmt"

	"sessionhealth/internal/event"
	"sessionhealth/internal/shell"
)

// Verification says what has been checked since what was changed.
type Verification struct {
	// LastCheck is nil if the session has run none.
	LastCheck *CheckRun `json:"last_check"`
	// EditsSinceCheck leaves out edits to prose and pictures.
	EditsSinceCheck int        `json:"edits_since_check"`
	Failing         []CheckRun `json:"failing"`
	// UnlandedEdits are the files whose last edit failed, and that the agent has not come back to.
	UnlandedEdits []string `json:"unlanded_edits"`
}

// CheckRun is a check as a result shows it.
type CheckRun struct {
	Command string `json:"command"`
	// Kind is "test", "build" or "lint", and Outcome "passed", "failed", "running" or "unknown".
	Kind     string   `json:"kind"`
	Outcome  string   `json:"outcome"`
	Failures int      `json:"failures"`
	Tests    []string `json:"tests,omitempty"`
	Filtered bool     `json:"filtered"`
	Cut      bool     `json:"cut"`
	Line     int      `json:"line"`
	// Name is the program with its task, such as `go test`.
	Name string `json:"name"`
	// NoTests is set if the runner says that it ran none.
	NoTests bool `json:"no_tests,omitempty"`
	// Stale is set for a failure that may have been fixed out of sight since, as by a subagent.
	Stale bool `json:"stale,omitempty"`
}

// EditsSinceCheck counts the edits that no check has followed.
func (r *Record) EditsSinceCheck() int {
	if r.Last == nil {
		return r.Edits
	}
	return r.Edits - r.Last.Edits
}

// Verification sums the record up.
func (r *Record) Verification() Verification {
	v := Verification{EditsSinceCheck: r.EditsSinceCheck(), Failing: []CheckRun{}, UnlandedEdits: []string{}}
	if r.Last != nil {
		v.LastCheck = new(r.Last.run())
	}
	for i := range r.Failing {
		v.Failing = append(v.Failing, r.Failing[i].run())
	}
	for _, edit := range r.Unlanded {
		v.UnlandedEdits = append(v.UnlandedEdits, edit.Path)
	}
	return v
}

// KindName names the weightiest kind of check that the command runs.
func (c *Check) KindName() string {
	switch {
	case c.Kind&event.TraitTest != 0:
		return "test"
	case c.Kind&event.TraitBuild != 0:
		return "build"
	}
	return "lint"
}

func (c *Check) run() CheckRun {
	return CheckRun{
		Command: c.Label, Kind: c.KindName(), Outcome: c.Outcome, Failures: c.Failures, Tests: c.Tests,
		Filtered: c.Filtered, Cut: c.Cut, Line: c.Line, Name: c.Name, NoTests: c.NoTests, Stale: c.Unsure,
	}
}

// Advice names the next step before the work can be called done, or nothing if there is none.
func (v *Verification) Advice() string {
	switch {
	case len(v.Failing) > 0:
		return fmt.Sprintf("`%s` failed and has not passed since. Before you say that the work is done, run it again, or say that it fails.", v.Failing[len(v.Failing)-1].Command)
	case len(v.UnlandedEdits) > 0:
		return fmt.Sprintf("The last edit of %s did not land. Read the file before you say that it is changed.", v.UnlandedEdits[len(v.UnlandedEdits)-1])
	case v.LastCheck != nil && v.LastCheck.Outcome == shell.Running:
		return fmt.Sprintf("`%s` was left running. Get its result before you say that the work is done.", v.LastCheck.Command)
	case v.EditsSinceCheck > 0:
		return "No check has followed the last edit. Run one before you say that the work is done."
	case v.LastCheck != nil && v.LastCheck.NoTests:
		return fmt.Sprintf("`%s` ran no tests. Run some before you say that they pass.", v.LastCheck.Command)
	case v.LastCheck != nil && v.LastCheck.Outcome == shell.Unknown:
		return fmt.Sprintf("`%s` does not show how it ended. Run it with no pipe before you say that it passes.", v.LastCheck.Command)
	case v.LastCheck != nil && v.LastCheck.Filtered:
		return "The last test run was filtered. Run the whole suite before you say that all tests pass."
	}
	return ""
}
