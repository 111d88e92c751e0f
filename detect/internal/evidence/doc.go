// Package evidence keeps what has been checked since what was changed: the last check, the checks
// that failed and have not passed since, the edits that never landed, and the failures that were
// got round. It alone writes the Record, and it does not judge what the agent says.
package evidence
