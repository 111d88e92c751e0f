package files

import (
	"fmt"
	"strconv"
)

// Options say where and what to install.
type Options struct {
	Host, Scope string
	Statusline  bool
	// Beside shows our status line beside one that the person has, without asking.
	Beside bool
	DryRun bool
	// SecondOpinion, if set, turns that on or off in the person's own settings.
	SecondOpinion *bool
	// SharesServer is set if another host uses the same entry for the server, so that it must stay.
	SharesServer bool
	// StopSeconds is the least timeout that the Stop hook needs.
	StopSeconds int
	// Ask puts a yes-or-no question to the person. It is nil if there is nobody to ask.
	Ask func(question string) bool
}

// Receipts remember what `uninstall` cannot see in a file: which of its objects and lists were
// there, but empty, before `install` filled them.
type Receipts interface {
	Load(file string) (empty []string)
	Save(file string, empty []string) error
}

// Outcome is what was done, or would be.
type Outcome struct {
	// Title is the host's.
	Title, Scope string
	Changes      []Change
	Notes        []string
	// Steps are what is left for the person to do.
	Steps []string
}

// Change is one file that is "created", "updated" or "removed".
type Change struct {
	Path, Action string
}

// A Job is one install or uninstall.
type Job struct {
	*Machine
	Options
	files
	notes, steps []string
	answers      map[string]string
}

// Once returns what find gave the first time that it was asked for this key, even if the job has
// started again since. It is for what is slow, or needs the person.
func (j *Job) Once(key string, find func() string) string {
	if _, known := j.answers[key]; !known {
		j.answers[key] = find()
	}
	return j.answers[key]
}

// Confirm asks the person, at most once. With nobody to ask, the answer is no.
func (j *Job) Confirm(question string) bool {
	return j.Ask != nil && j.Once(question, func() string { return strconv.FormatBool(j.Ask(question)) }) == "true"
}

// Note adds a line for the person to the outcome.
func (j *Job) Note(format string, args ...any) {
	j.notes = append(j.notes, fmt.Sprintf(format, args...))
}

// Next adds something that the person has to do if the job changes any file.
func (j *Job) Next(step string) { j.steps = append(j.steps, step) }
