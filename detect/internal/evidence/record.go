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
	"sessionhealth/internal/shell/runners"
	"sessionhealth/internal/wording"
)

const (
	maxFailing  = 4
	maxUnlanded = 4
	// life is for how many calls a failure counts with no word of it.
	life = 150
)

// Record is the saved state of this package.
type Record struct {
	// Last is the latest check, and LastTests the latest that runs tests.
	Last, LastTests *Check
	// Edits counts the edits to files that a check could cover.
	Edits int
	// TestsPassedAt is one more than Edits was when tests last passed, or may have.
	TestsPassedAt int
	// LastEdit is the digest of the latest edit that landed.
	LastEdit uint32
	// Failing holds the checks that failed, oldest first, and Unlanded the edits.
	Failing  []Check
	Unlanded []Edit
	// Commit and Push are set while the last of its kind has failed.
	Commit, Push *GitFailure
	// PushedIn is the turn of the last push that worked, until the next commit.
	PushedIn   int
	Weakenings Weakenings
}

// GitFailure is a commit or a push that failed.
type GitFailure struct {
	ID   uint32
	Turn int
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
func (r *Record) CallStarted(c *track.Call, e *event.Event) {
	// A command that names the file may have changed it, or shown that there was no need to. One that
	// only hands the work in has done neither.
	handsIn := c.Is(event.TraitCommit) || e.Call.OpensPR || len(r.Unlanded) > 0 && strings.Contains(e.Call.Command, "git add")
	r.Unlanded = slices.DeleteFunc(r.Unlanded, func(edit Edit) bool {
		return !handsIn && strings.Contains(e.Call.Command, strs.BaseName(edit.Path))
	})
	// Something that is not known may commit or push as well.
	if (r.Commit != nil || r.Push != nil) && (c.Plan == nil || c.Plan.Commit == nil && c.Plan.Push == nil) {
		if what := strings.ToLower(c.Tool + " " + e.Call.Command); !c.Reads() && (e.Call.OpensPR || c.Plan != nil && c.Plan.Unnamed != nil || strs.ContainsAny(what, "push", "commit")) {
			r.Commit, r.Push = nil, nil
		}
	}
	if r.TestsPassedAt > 0 && len(r.Failing) > 0 && r.goesBack(c, e.Call.Command) {
		r.LoseTrack()
	}
	for i := range r.Failing {
		f := &r.Failing[i]
		if f.OfFormat && shell.Formats(e.Call.Command) {
			f.Unsure = true
		}
		if f.Hook && !c.Reads() {
			f.noteHookChange(c, e.Call.Command)
		}
	}
	r.Weakenings.noteCall(c, e.Call, r.Failing)
}

// noteHookChange follows whether the hook that failed has since been removed or turned off.
func (c *Check) noteHookChange(call *track.Call, command string) {
	if command == "" && call.Discards && len(call.Paths) > 0 { // a patch that deletes its file
		command = "rm " + call.Paths[0]
	}
	if command == "" || !shell.HookIsOff(command, c.Name, c.TurnedOffBy != 0) {
		c.TurnedOffBy = 0
	} else if c.TurnedOffBy == 0 {
		c.TurnedOffBy = call.ID
	}
}

// goesBack reports whether a call takes changes back, which may bring back code that had passed. That
// is how a test is shown to fail without its fix, or on another branch.
func (r *Record) goesBack(c *track.Call, command string) bool {
	if c.Discards && command != "" {
		removed, _ := shell.Discards(command)
		isOwn := func(file string) bool { return slices.Contains(r.Weakenings.Own, runners.FileDigest(file)) } // written to try something
		if len(removed) == 0 || slices.ContainsFunc(removed, isOwn) {
			return true
		}
	}
	return shell.Restores(command) || c.Undo != 0 && c.Undo == r.LastEdit
}

// CallEnded implements track.Observer.
func (r *Record) CallEnded(c *track.Call, tests []string, e *event.Event) {
	r.Failing = slices.DeleteFunc(r.Failing, func(f Check) bool { return c.Seq-f.Seq > life })
	for i := range r.Failing {
		if f := &r.Failing[i]; f.TurnedOffBy == c.ID && !c.Succeeded() {
			f.TurnedOffBy = 0
		}
	}
	r.noteFile(c)
	r.Weakenings.noteResult(c, r.Failing)
	if c.Shown != nil {
		r.noteChecks(c, tests, e.Text)
		r.noteGit(c)
	}
	switch {
	case c.Outcome == event.OutcomeBlocked, c.Fetches != 0, c.Shown != nil && len(c.Shown.Runs) > 0:
	case c.Action == event.ActionSubagent:
		r.Commit, r.Push = nil, nil
		r.LoseTrack()
	case c.Is(event.TraitPoll):
		r.LoseTrack()
	case len(r.Failing) > 0 && !c.Reads() && !c.Edits() && c.Succeeded() && !c.Is(event.TraitCommit) && shell.SaysPassed(e.Text): // a runner that is not known
		r.LoseTrack()
	}
}

func (r *Record) noteGit(c *track.Call) {
	note := func(failure **GitFailure, step track.Step) {
		if step == track.StepFailed {
			*failure = &GitFailure{c.ID, c.Turn}
		} else if step != 0 {
			*failure = nil
		}
	}
	note(&r.Commit, c.Shown.Commit)
	if c.Shown.Commit != 0 {
		r.PushedIn = 0
	}
	// With the commits pushed, one more push is of tags, or to another remote.
	if c.Shown.Push != track.StepFailed || r.PushedIn == 0 || r.PushedIn != c.Turn {
		note(&r.Push, c.Shown.Push)
	}
	if c.Shown.Push == track.StepDone {
		r.PushedIn = c.Turn
	}
	r.noteHook(c, shell.CommitHook, c.Shown.Commit)
	r.noteHook(c, shell.PushHook, c.Shown.Push)
}

// noteHook takes in a commit or a push that has got past a hook which failed before.
func (r *Record) noteHook(c *track.Call, name string, step track.Step) {
	i := slices.IndexFunc(r.Failing, func(f Check) bool { return f.Name == name })
	switch {
	case i < 0 || step != track.StepDone:
	case !c.Shown.SkipsHooks && (r.Failing[i].TurnedOffBy == 0 || r.Failing[i].TurnedOffBy == c.ID):
		r.Failing = slices.Delete(r.Failing, i, i+1)
	default:
		r.Weakenings.add(Weakening{How: SkippedHook, Proven: !r.Failing[i].Unsure}, &r.Failing[i], c)
		r.Failing[i].Admitted = true // whether it really was is for weakened-check to say
	}
}

// LoseTrack takes in work that went on out of sight, as in a subagent, in the background or in CI.
func (r *Record) LoseTrack() {
	for i := range r.Failing {
		r.Failing[i].Unsure = true
	}
}

// FoldNotice takes in word of work in the background. ended is set if that was a command with a check.
func (r *Record) FoldNotice(ended *track.Call) {
	if r.LoseTrack(); ended == nil || r.Last == nil {
		return
	}
	// That something ended, nobody knows how, says less than a later check has.
	if r.Last.ID == ended.ID || slices.ContainsFunc(ended.Shown.Runs, func(run shell.Run) bool { return run.Outcome != shell.Unknown }) {
		r.noteChecks(ended, nil, "")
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
	if c.ChangedProject() && !c.Temporary && slices.ContainsFunc(c.Paths, needsCheck) {
		r.Edits, r.LastEdit = r.Edits+1, c.Edit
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
	return !strs.HasAnyPrefix(path.Base(file), "license", "changelog", "readme", ".env") && !strings.Contains(file, "/issue_template/")
}
