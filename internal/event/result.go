package event

// Outcome says how a call ended.
type Outcome uint8

// The outcomes. Those from OutcomeError on are the agent's own failures.
const (
	OutcomeOK Outcome = iota + 1
	// OutcomeUnchanged is the host's stub for a Read of a file that has not changed.
	OutcomeUnchanged
	// OutcomeRunning is a command that goes on in the background.
	OutcomeRunning
	// OutcomeBlocked is a rejection, a denial, an interrupt, an outage or a cancelled sibling.
	OutcomeBlocked
	OutcomeError
	// OutcomeMismatch is an edit whose text was not found, or was found more than once.
	OutcomeMismatch
	// OutcomeNotRead is an edit refused because the file had not been read.
	OutcomeNotRead
	// OutcomeModified is an edit refused because the file changed after it was read.
	OutcomeModified
)

// Failed reports whether the outcome is the agent's own failure.
func (o Outcome) Failed() bool { return o >= OutcomeError }

// Result describes what a tool returned. The output is the event's Text.
type Result struct {
	Outcome Outcome
	// Unflagged is set when the source has no error flag, so that OutcomeOK is a guess.
	Unflagged bool
	// Output is equal for equal outputs.
	Output uint64
	// TaskID is the id that the host gave to a new task.
	TaskID string
	// DoneTasks holds the ids that a listing of the host's tasks shows as completed, perhaps by other
	// agents, with a blank on both sides of each.
	DoneTasks string
	// Process names the command, if it is still running and later calls can refer to it.
	Process string
	// Refuser says who turned the call down, if the outcome is OutcomeBlocked and someone did.
	Refuser Refuser
	// Words is set if the result holds words of the person's own.
	Words *Words
	// Saved is set if the output is only a preview of one that the host saved.
	Saved *Saved
}

// Refuser is who turned a call down.
type Refuser uint8

// The refusers. RefusedByRule is a permission rule, a hook, a classifier or a sandbox.
const (
	RefusedByPerson Refuser = iota + 1
	RefusedByRule
)

// Words are what the person said in answer to a call.
type Words struct {
	// Reason is why they turned it down.
	Reason string
	// Answers count only if the call was an ActionQuestion, as any output could look like them.
	Answers []Answer
}

// Answer is the person's answer to one of the agent's questions.
type Answer struct {
	Question, Text string
}
