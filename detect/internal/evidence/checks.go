package evidence

import (
	"cmp"
	"slices"
	"strings"

	"sessionhealth/detect/internal/track"
	"sessionhealth/internal/event"
	"sessionhealth/internal/plumbing/bounded"
	"sessionhealth/internal/plumbing/strs"
	"sessionhealth/internal/shell"
	"sessionhealth/internal/shell/runners"
)

// Check is one run of a check.
type Check struct {
	shell.Run
	// Label is its command, or its own part of a command that has several checks.
	Label           string
	ID              uint32
	Seq, Turn, Line int
	Tests           []string
	// Edits is Record.Edits when it ran.
	Edits int
	// Unsure is set once something has happened that could have fixed it unseen, such as a
	// subagent's work. Admitted is set once the agent has said that it will leave it failing.
	Unsure, Admitted bool
	// TurnedOffBy is the call that put this hook out of action, or 0.
	TurnedOffBy uint32
	// Since is what has been done to the tests since it failed.
	Since changes
}

// IsTest reports whether it runs tests.
func (c *Check) IsTest() bool { return c.Kind&event.TraitTest != 0 }

func (r *Record) noteChecks(c *track.Call, tests []string, output string) {
	var last *Check
	for _, run := range c.Shown.Runs {
		check := Check{Run: run, Label: c.Shown.Command, ID: c.ID, Seq: c.Seq, Turn: c.Turn, Line: c.Line, Edits: r.Edits}
		if run.Failed() && run.Trial && check.IsTest() && r.standsPassed() {
			continue
		}
		if run.Failed() {
			if check.Unsure = run.Trial; len(c.Shown.Runs) > 1 || run.StoppedTests {
				check.Label = run.Name
			}
			if check.IsTest() || len(c.Shown.Runs) == 1 {
				check.Tests, check.Failures = tests, cmp.Or(run.Failures, c.Failures)
			}
		}
		r.Weakenings.noteRun(&check, r.Failing, c)
		r.noteRun(&check, output)
		if check.IsTest() || check.StoppedTests {
			r.LastTests = &check
		}
		if check.IsTest() && !check.Failed() && !check.NoTests {
			r.TestsPassedAt = r.Edits + 1
		}
		// A command stands for its step that failed, or else for its tests.
		if last == nil || !last.Failed() && (check.Failed() || !last.IsTest()) {
			last = &check
		}
	}
	r.Last = cmp.Or(last, r.Last)
}

// standsPassed reports whether nothing has been edited since tests passed. If they then fail on code
// that is put away again, the agent has only shown that they need its change.
func (r *Record) standsPassed() bool { return r.TestsPassedAt == r.Edits+1 }

func (r *Record) noteRun(c *Check, output string) {
	if c.Outcome == shell.Failed {
		r.Failing = slices.DeleteFunc(r.Failing, func(f Check) bool { return f.Family == c.Family && !c.isApartFrom(&f) })
		r.Failing = bounded.Push(r.Failing, *c, maxFailing)
		return
	}
	kept := r.Failing[:0]
	for _, f := range r.Failing {
		reach := c.reach(&f, output)
		if reach == covers && c.Outcome == shell.Passed {
			continue
		}
		f.Unsure = f.Unsure || reach != misses && !c.NoTests
		kept = append(kept, f)
	}
	r.Failing = kept
}

// A reach says whether one check runs what another does.
type reach uint8

const (
	misses reach = iota
	mayCover
	covers
)

// reach says whether a check with this output answers for one that failed before.
func (c *Check) reach(failed *Check, output string) reach {
	edited := c.Edits > failed.Edits
	if c.Kind&failed.Kind == 0 {
		switch {
		case c.Family == failed.Family && c.Name == failed.Name, failed.Kind == event.TraitBuild && (c.IsTest() || c.Wide): // tests that pass have compiled
			return covers
		case c.Wide, c.Script && c.IsTest() && edited: // a project's script may run more than its name says
			return mayCover
		}
		return misses
	}
	named := len(failed.Tests) > 0 && strs.ContainsAny(c.Label+output, failed.Tests...)
	switch {
	case c.Excludes && !failed.Excludes:
		return misses
	case named, c.Reruns && c.Family == failed.Family:
		return covers
	case c.Script && c.Cut && c.isForeignTo(failed): // it may have run those too, out of sight
		return mayCover
	case c.isApartFrom(failed), c.missesFilesOf(failed):
		return misses
	case c.Parent == failed.Parent && c.Base != failed.Base: // another project, or another checkout of this one
		return mayCover
	case !c.Wide && c.Script && isEndToEnd(failed.Name) && !isEndToEnd(c.Name):
		return mayCover
	case c.Filtered && !failed.Filtered && !edited && failed.Failures > 0:
		return misses
	}
	return covers
}

// isEndToEnd knows the tests that a project seldom runs with its others.
func isEndToEnd(name string) bool { return strs.ContainsAny(name, "e2e", "playwright", "cypress") }

// missesFilesOf reports whether it runs only other files than those that a failure has named in full.
func (c *Check) missesFilesOf(failed *Check) bool {
	known := len(failed.Files) > 0 && len(failed.Files) < runners.MaxFiles && !failed.HidesEnd && !failed.Sifted
	return known && len(c.Targets) > 0 && !shares(c.Targets, failed.Files) && !shares(c.Targets, failed.Targets)
}

// runner is equal for the programs that run the same tests.
func (c *Check) runner() string {
	switch program, _, _ := strings.Cut(c.Name, " "); program {
	case "py.test", "unittest", "tox", "nox", "hatch", "manage.py":
		return "pytest"
	case "artisan", "sail", "pest", "paratest":
		return "phpunit"
	default:
		return strings.TrimSuffix(program, "w") // as mvnw is mvn
	}
}

// isForeignTo reports whether the outputs of two commands show the test runners of different ecosystems.
func (c *Check) isForeignTo(failed *Check) bool {
	known := c.IsTest() && c.Languages != 0 && failed.Languages != 0 && failed.IsTest()
	return known && c.Family != failed.Family && c.Languages&failed.Languages == 0
}

// isApartFrom reports whether two checks of one kind surely have nothing in common: they are of
// other tools, other folders, or sibling tasks such as test:unit and test:e2e.
func (c *Check) isApartFrom(failed *Check) bool {
	switch {
	case c.Dir != 0 && failed.Dir != 0 && c.Dir != failed.Dir, c.isForeignTo(failed):
		return true
	case c.Wide || failed.Wide || strings.Contains(failed.Name, "&&"):
		return false
	case c.Script && failed.Script:
		task := func(c *Check) string { return c.Name[strings.LastIndexAny(c.Name, " /")+1:] }
		a, b := task(c), task(failed)
		siblings := strings.Contains(a, ":") && strings.Contains(b, ":") || !c.IsTest() && c.Family != failed.Family
		return siblings && !strings.HasPrefix(a, b) && !strings.HasPrefix(b, a) && !strs.ContainsAny(a+b, "cov", "fix")
	case c.Family != failed.Family:
		// A runner that counted no failure may never have started.
		return !c.Script && !failed.Script && failed.Failures > 0 && (!c.IsTest() || c.runner() != failed.runner())
	}
	return len(c.Folders) > 0 && len(failed.Folders) > 0 && !shares(c.Folders, failed.Folders)
}
