// Package briefing saves a session's checkpoints, and gathers its brief from the saved state, the
// notes, the checkpoints and the transcript. Package brief lays that out as text.
package briefing
