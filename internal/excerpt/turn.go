package excerpt

import (
	"slices"

	"sessionhealth/internal/event"
)

// around is how many steps are kept on each side of the line, besides a turn's first and last.
const around = 16

// Finder looks for the turn that holds a line.
type Finder struct {
	// Line is the line that is asked for. Full keeps every step of its turn, and all of their text.
	Line int
	Full bool

	secrets event.Secrets
	steps   []Step
	// after counts the steps that follow the line.
	after int
	// first and last are the lines that the turn spans so far.
	first, last int
	done        bool
}

// Turn is a prompt and what the agent did about it.
type Turn struct {
	FirstLine int    `json:"first_line"`
	LastLine  int    `json:"last_line"`
	Steps     []Step `json:"steps"`
}

// Done reports whether the turn is over, so that later events change nothing.
func (f *Finder) Done() bool { return f.done }

// FirstLine returns where the turn starts that the events have reached.
func (f *Finder) FirstLine() int { return max(f.first, 1) }

// Fold takes in the next event. It must get all of them from the start, to know the secrets.
func (f *Finder) Fold(e *event.Event) {
	if f.done {
		return
	}
	if e.TextLine == f.Line { // a prompt that waited is cited where it was typed
		f.Line, f.after = e.Line, 0
	}
	if startsTurn(e) {
		if f.done = e.Line > f.Line && len(f.steps) > 0; f.done {
			f.last = e.Line - 1
			return
		}
		f.steps, f.first = nil, e.Line
	}
	f.last = max(f.last, e.Line)
	step, plain := stepOf(f.secrets.Fold(e))
	if step.Cited = e.Line == f.Line; step.Kind != "" && (plain || step.Cited) {
		f.add(step)
	}
}

func startsTurn(e *event.Event) bool {
	return (e.Kind == event.KindPrompt || e.Kind == event.KindNotification || e.Kind == event.KindCommand) && e.Source != event.SourceQueued
}

func (f *Finder) add(step Step) {
	if i := slices.IndexFunc(f.steps, func(s Step) bool { return s.Kind == KindCall && s.call == step.call }); i >= 0 && step.Kind == KindResult {
		step.Tool = f.steps[i].Tool
	}
	if f.steps = append(f.steps, step); step.Line > f.Line {
		f.after++
	}
	switch {
	case f.Full:
	case f.after > around+1:
		f.drop(len(f.steps) - 2)
	case step.Line < f.Line && len(f.steps) > around+1:
		f.drop(1)
	}
}

func (f *Finder) drop(i int) {
	f.steps[i+1].OmittedBefore += f.steps[i].OmittedBefore + 1
	f.steps = slices.Delete(f.steps, i, i+1)
}

// Turn returns what was found. If the session ends before the line, that is its last turn.
func (f *Finder) Turn() Turn {
	t := Turn{FirstLine: f.FirstLine(), LastLine: f.last, Steps: append([]Step{}, f.steps...)}
	for i := range t.Steps {
		s := &t.Steps[i]
		// A call is no use without its result, nor a result without its call.
		inFocus := slices.ContainsFunc(f.steps, func(cited Step) bool { return cited.Cited && s.call != "" && cited.call == s.call })
		if s.Text = f.secrets.Known.Mask(s.Text).String(); !f.Full {
			s.Text = shorten(s.Text, s.room(s.Cited || inFocus))
		}
	}
	return t
}
