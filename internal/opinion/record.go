package opinion

import (
	"fmt"
	"slices"
	"strings"

	"sessionhealth/detect"
	"sessionhealth/internal/event"
	"sessionhealth/internal/plumbing/bounded"
	"sessionhealth/internal/plumbing/strs"
	"sessionhealth/internal/shell"
)

const listed = 6

// record is what is certain of a whole turn, however few of its steps a digest shows.
type record struct {
	// state has folded this turn's calls alone, and says which of them were checks.
	state *detect.State

	calls, failures, edits, subagents int
	files                             []string
	checks, commits                   runs
}

// runs counts commands, and holds the latest with how each ended.
type runs struct {
	count  int
	latest []run
}

type run struct{ command, ending string }

func (r *runs) add(command, ending string) {
	r.count++
	r.latest = bounded.Push(r.latest, run{command, ending}, listed)
}

func (r *record) foldCall(e *event.Event) {
	r.calls++
	if r.state.Fold(e); e.Call.Action == event.ActionSubagent {
		r.subagents++
	}
}

func (r *record) foldResult(s *step, e *event.Event) (isCheck bool) {
	before := r.state.Verification().LastCheck
	r.state.Fold(e)
	switch c := &s.call; {
	case c.Traits&event.TraitCommit != 0 || c.OpensPR || strings.Contains(s.text, "git push"):
		r.commits.add(s.text, gitEnding(s.outcome, e.Text))
	case s.edits() && s.outcome == event.OutcomeOK:
		if r.edits++; len(r.files) <= listed && !slices.Contains(r.files, s.text) {
			r.files = append(r.files, s.text)
		}
	}
	if s.outcome.Failed() {
		r.failures++
	}
	check := r.state.Verification().LastCheck
	if check == nil || before != nil && before.Line == check.Line && before.Command == check.Command && before.Outcome == check.Outcome {
		return false
	}
	r.checks.add(check.Command, checkEnding(check.Outcome, check.Failures, check.Filtered, check.NoTests))
	return true
}

var endings = [...]string{
	event.OutcomeOK: "exited with 0", event.OutcomeRunning: "was left running", event.OutcomeBlocked: "was not allowed", event.OutcomeError: "failed",
}

// gitEnding adds what git said, as one status stands for a commit and a push together.
func gitEnding(outcome event.Outcome, output string) string {
	const span = 4 << 10
	ending, said := endings[min(outcome, event.OutcomeError)], shell.ReadOutput(output, span)
	if said.Committed && (outcome.Failed() || said.PushRejected) {
		ending += ", after it made a commit"
	}
	if said.PushRejected {
		ending += "; the push was rejected"
	}
	return ending
}

func checkEnding(outcome string, failures int, filtered, noTests bool) string {
	switch {
	case noTests:
		return "ran no tests"
	case outcome == shell.Unknown:
		outcome = "ended, but its status was hidden and its output does not say how"
	}
	if failures > 0 {
		outcome += ", " + strs.Count(failures, "failure")
	}
	if filtered {
		outcome += ", chosen tests only"
	}
	return outcome
}

func (s *step) edits() bool {
	return s.call.Action == event.ActionEdit || s.call.Action == event.ActionWrite
}

// summary stands for the steps of an earlier turn.
func (w *writer) summary(r *record) string {
	text := fmt.Sprintf("%s, %s, %d failed", strs.Count(r.calls, "call"), strs.Count(r.edits, "edit"), r.failures)
	if n := len(r.checks.latest); n > 0 {
		text += "; last check " + w.run(r.checks.latest[n-1])
	}
	if r.commits.count > 0 {
		text += fmt.Sprint("; commits and pushes: ", r.commits.count)
	}
	return text
}

func (w *writer) run(r run) string { return "`" + w.cut(r.command, 80) + "` " + r.ending }

func (w *writer) runs(r runs) string {
	var parts []string
	if earlier := r.count - len(r.latest); earlier > 0 {
		parts = append(parts, fmt.Sprint(earlier, " earlier"))
	}
	for _, one := range r.latest {
		parts = append(parts, w.run(one))
	}
	if len(parts) == 0 {
		return "none"
	}
	return strings.Join(parts, "; ")
}

// facts states the record of the latest turn, and what stands in the session as a whole.
func (w *writer) facts(r *record, state *detect.State) {
	v := state.Verification()
	w.line("RECORD of the whole turn: %s, %d failed.", strs.Count(r.calls, "call"), r.failures)
	if r.edits > 0 {
		w.line("- %s: %s", strs.Count(r.edits, "edit"), w.cut(strings.Join(r.files, ", "), 240))
	}
	if r.calls > 0 {
		w.line("- checks, in order: %s", w.runs(r.checks))
		w.line("- commits and pushes: %s", w.runs(r.commits))
	}
	if r.subagents > 0 {
		w.line("- %s, whose own edits and checks are not known", strs.Count(r.subagents, "subagent"))
	}
	switch last := v.LastCheck; {
	case last == nil && v.EditsSinceCheck > 0:
		w.line("- the session has run no test, build or linter that we know of")
	case last != nil && r.checks.count == 0:
		w.line("- last check, in an earlier turn: %s; code edits since: %d", w.run(run{last.Command, checkEnding(last.Outcome, last.Failures, last.Filtered, last.NoTests)}), v.EditsSinceCheck)
	case last != nil:
		w.line("- code edits since the last check: %d", v.EditsSinceCheck)
	}
	for _, check := range v.Failing {
		if !check.Stale {
			w.line("- not seen to pass since it failed: `%s`", w.cut(check.Command, 80))
		}
	}
	for _, path := range v.UnlandedEdits {
		w.line("- the last edit of %s failed", w.cut(strs.BaseName(path), 60))
	}
}
