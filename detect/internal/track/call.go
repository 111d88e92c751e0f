package track

import (
	"cmp"

	"sessionhealth/internal/event"
	"sessionhealth/internal/shell"
)

// EpisodeGap is how many calls with no recurrence end an episode.
const EpisodeGap = 10

// Call is a tool call with its result.
type Call struct {
	// Seq counts the session's calls from 1, and Turn the prompts before this call.
	Seq    int
	Turn   int
	Reply  uint32
	Tool   string
	Label  string
	Action event.Action
	Traits event.Trait
	Input  uint32
	// Family is what the call is about: its file if it edits one, or else its kind of command.
	Family uint32
	// Paths and Tasks wait here for the result.
	Paths []string
	Tasks []event.Task
	// PlanFile is set for a call to the file in which the host keeps a plan.
	PlanFile bool
	// Temporary is set if its files are all under /tmp, and no part of the project.
	Temporary bool
	// Time is when it was made, in Unix seconds, or 0 if only a hook has told of it.
	Time int64
	// Signature and Check are those of a shell command.
	Signature uint32
	Check     *event.Check
	// Plan waits here for the result. Fetches is the ID of an earlier command whose output this call
	// asks for, and FetchesExit is set if it gets that command's exit status too.
	Plan        *shell.Plan
	Fetches     uint32
	FetchesExit bool
	// Discards is set if it removes files, or takes changes back.
	Discards bool
	// Edit digests the texts of an edit, and Undo those of the edit that would take it back.
	// Removed digests the text that it takes out, if it leaves none of that in place.
	Edit, Undo, Removed uint32

	Result
	// Reread is set for a read of content that the agent already had.
	Reread bool
	// For an edit: how many calls ago the file was last seen, and what has changed it since.
	Unseen  int
	Changed Change
}

// Result is what is kept of a result.
type Result struct {
	// HostID digests the host's id for the call. ID differs from it if a provider reused that.
	ID, HostID uint32
	// Outcome is 0 while the call is open.
	Outcome event.Outcome
	Output  uint32
	Bytes   int
	Line    int
	// Symptom, Failures and Tests are kept for a failure only.
	Symptom  []uint16
	Failures int
	// Tests digests the names of the first tests that failed.
	Tests   []uint16
	Refuser event.Refuser
	// Explained is set if the person said why they turned the call down.
	Explained bool
	// JobRunning is set if the output says that some job has not finished.
	JobRunning bool
	// Shown is set only until the observers have heard of the result.
	Shown *Shown
}

// Is reports whether the call has one of the traits.
func (c *Call) Is(t event.Trait) bool { return c.Traits&t != 0 }

// Open reports whether the call has no result yet.
func (c *Call) Open() bool { return c.Outcome == 0 }

// Failed reports whether the call ended in a failure of the agent's own.
func (c *Call) Failed() bool { return c.Outcome.Failed() }

// Succeeded reports whether the call did what it was asked.
func (c *Call) Succeeded() bool {
	return c.Outcome == event.OutcomeOK || c.Outcome == event.OutcomeUnchanged
}

// Edits reports whether the call is to a tool that edits or writes files.
func (c *Call) Edits() bool {
	return c.Action == event.ActionEdit || c.Action == event.ActionWrite
}

// Reads reports whether the call reads or searches.
func (c *Call) Reads() bool {
	return c.Action == event.ActionRead || c.Action == event.ActionSearch
}

// ChangedFiles reports whether the call succeeded in changing something, by any tool.
func (c *Call) ChangedFiles() bool {
	return c.Succeeded() && (c.Edits() || c.Is(event.TraitChange))
}

// Waits reports whether the call waits for something, or has been told that it is not ready.
func (c *Call) Waits() bool { return c.Is(event.TraitPoll) || c.JobRunning }

// Name is how a finding refers to the call.
func (c *Call) Name() string {
	if c.Label == "" {
		return c.Tool
	}
	return c.Tool + " `" + c.Label + "`"
}

// File is how a finding refers to the call's file.
func (c *Call) File() string { return cmp.Or(c.Label, "the file") }

// SameError compares two failures by what they say.
func (c *Call) SameError(other *Call) bool {
	const alike = 0.7
	return Similarity(c.Symptom, other.Symptom) >= alike
}

// Similarity is the share of their members that two sets have in common.
func Similarity(a, b []uint16) float64 {
	shared := shell.Shared(a, b)
	return float64(shared) / float64(max(len(a)+len(b)-shared, 1))
}

// FixedBy reports whether a later call did what this one failed to do.
func (c *Call) FixedBy(later Call) bool {
	return later.Succeeded() && later.Reply != c.Reply && later.Family == c.Family && later.Edits() == c.Edits() &&
		later.Is(event.TraitPoll) == c.Is(event.TraitPoll)
}

// Pick returns the calls for which keep is true.
func Pick(calls []Call, keep func(*Call) bool) (picked []*Call) {
	for i := range calls {
		if keep(&calls[i]) {
			picked = append(picked, &calls[i])
		}
	}
	return picked
}

// ChangedProject reports whether the call changed a file that it names, other than a plan. Git's
// own moves name none. It can only be asked while the call still has its Paths.
func (c *Call) ChangedProject() bool { return c.ChangedFiles() && !c.PlanFile && len(c.Paths) > 0 }
