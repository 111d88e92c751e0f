package detect

import (
	"cmp"
	"slices"

	"sessionhealth/transcript"
)

// A call is a tool call with its answer.
type call struct {
	// Seq counts the session's calls from 1, and Turn the prompts before this call.
	Seq    int
	Turn   int
	Reply  uint32
	Tool   string
	Label  string
	Action transcript.Action
	Traits transcript.Trait
	Input  uint32
	// Family is what the call is about: its file if it edits one, or else its kind of command.
	Family uint32
	// Paths and Task wait here for the answer.
	Paths []string
	Task  *task

	answer
	// Reread is set for a read of content that the agent already had.
	Reread bool
	// For an edit: how many calls ago the file was last seen, and what has changed it since.
	Unseen  int
	Changed change
}

// An answer is what is kept of a result.
type answer struct {
	ID uint32
	// Outcome is 0 while the call is open.
	Outcome transcript.Outcome
	Output  uint32
	Bytes   int
	Line    int
	// Symptom and Failures are kept for a failure only.
	Symptom  []uint16
	Failures int
}

func (c *call) is(t transcript.Trait) bool { return c.Traits&t != 0 }

func (c *call) open() bool { return c.Outcome == 0 }

func (c *call) failed() bool { return c.Outcome.Failed() }

func (c *call) succeeded() bool {
	return c.Outcome == transcript.OutcomeOK || c.Outcome == transcript.OutcomeUnchanged
}

func (c *call) edits() bool {
	return c.Action == transcript.ActionEdit || c.Action == transcript.ActionWrite
}

func (c *call) reads() bool {
	return c.Action == transcript.ActionRead || c.Action == transcript.ActionSearch
}

// changedFiles reports whether the call succeeded in changing something, by any tool.
func (c *call) changedFiles() bool {
	return c.succeeded() && (c.edits() || c.is(transcript.TraitChange))
}

// name is how a finding refers to the call.
func (c *call) name() string {
	if c.Label == "" {
		return c.Tool
	}
	return c.Tool + " `" + c.Label + "`"
}

func (c *call) file() string { return cmp.Or(c.Label, "the file") }

// sameError compares two failures by what they say.
func (c *call) sameError(other *call) bool {
	const alike = 0.7
	return similarity(c.Symptom, other.Symptom) >= alike
}

// similarity is the share of their members that two sets have in common.
func similarity(a, b []uint16) float64 {
	shared := 0
	for _, v := range a {
		if slices.Contains(b, v) {
			shared++
		}
	}
	return float64(shared) / float64(max(len(a)+len(b)-shared, 1))
}
