package carry

import (
	"sessionhealth/detect/internal/pressure"
	"sessionhealth/detect/internal/track"
	"sessionhealth/internal/event"
	"sessionhealth/internal/wording"
)

// Work is the saved state of this package.
type Work struct {
	Memory   memory
	Progress progress
}

// Session is what the rules of this package look at.
type Session struct {
	pressure.Gauge
	Work    *Work
	History *track.History
}

// FoldPrompt takes in a prompt that is new to the history, with the lines that the person typed.
func (w *Work) FoldPrompt(h *track.History, e *event.Event, typed []string) {
	w.Memory.Timeline.notePrompt(e)
	w.Memory.notePrompt(e.Text[:min(len(e.Text), wording.ProseLimit)], typed, e.Plan)
	if e.Source != event.SourceQueued {
		w.Progress.startTurn()
	}
	if e.Plan {
		w.Progress.reach(boundaryPlanApproved, h.Totals.Calls, h.Totals.Prompts, e.Line, "")
	}
}

// FoldText takes in a message of the agent's that has some prose.
func (w *Work) FoldText(h *track.History, m wording.Message, line int) {
	w.Memory.addDecisions(m.Lines, true)
	steps, isPlan := wording.StepsIn(m.Lines)
	open, isChecklist := wording.ChecklistIn(m.Lines)
	if isChecklist {
		steps = open
	}
	if isChecklist || len(steps) > 0 {
		w.Memory.setTasks(tasksOf(steps), false)
	}
	abandoned := wording.Abandons(m.Words) && w.Memory.noteAbandoned(m.Lines)
	w.Progress.noteText(h, m, line, abandoned, isPlan && len(steps) >= 2)
}

// Fold takes in an event of any other kind but calls and results, which come through the tracker.
func (w *Work) Fold(e *event.Event) {
	switch e.Kind {
	case event.KindCommand:
		w.Memory.noteCommand(e.Text)
	case event.KindNotification:
		if e.Lead {
			w.Memory.noteAssignment(e.Text)
		} else {
			w.Memory.noteReport(e.Text)
		}
	case event.KindCompaction:
		w.Progress.leaveBoundary()
	}
}

// CallStarted implements track.Observer.
func (w *Work) CallStarted(c *track.Call, e *event.Event) {
	w.Progress.noteCall(c)
	switch c.Action {
	case event.ActionSubmitPlan:
		w.Memory.Proposed = nil
		if e.Text != "" {
			w.Memory.Proposed = wording.ReadPlan(e.Text)
		}
	case event.ActionSetTasks:
		w.Memory.setTasks(openTasks(e.Call.Tasks), true)
	}
}

// CallEnded implements track.Observer.
func (w *Work) CallEnded(c *track.Call, tests []string, e *event.Event) {
	fixed := w.Memory.noteOutcome(c, tests, w.Progress.LastChange)
	if c.Succeeded() {
		w.Memory.noteSuccess(c, e)
		w.Progress.noteSuccess(c, fixed)
	}
	if e.Result != nil && e.Result.Refuser == event.RefusedByPerson {
		w.Memory.refuseDecisions()
		if e.Result.Words != nil {
			w.Memory.noteSentences(wording.Sentences(e.Result.Words.Reason))
		}
	}
	if c.Outcome == event.OutcomeRunning && !c.Is(event.TraitPoll) {
		w.Progress.leaveBoundary() // work goes on in the background
	}
}
