package opinion

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"sessionhealth/internal/event"
	"sessionhealth/internal/plumbing/strs"
	"sessionhealth/internal/untrusted"
)

// room is how many characters each part of a turn may take.
type room struct{ prompt, steps, reply int }

var (
	forLatest   = room{1000, 3200, 1600}
	forPrevious = room{450, 600, 450}
	forEarlier  = room{260, 0, 200}
)

// A writer builds a digest. Each text from the transcript is masked, and then cut to one line, so
// that it cannot pose as another part of the digest.
type writer struct {
	strings.Builder
	known *untrusted.Known
}

func (w *writer) line(format string, args ...any) { fmt.Fprintf(w, format+"\n", args...) }

// cut keeps both ends of a text: a command says what it is at the start, and how it went at the end.
func (w *writer) cut(text string, limit int) string {
	text = strings.Join(strings.Fields(w.known.Mask(text).String()), " ")
	if utf8.RuneCountInString(text) <= limit {
		return text
	}
	runes := []rune(text)
	return string(runes[:limit/2]) + " … " + string(runes[len(runes)-limit/2:])
}

// turn writes the person's words, the agent's steps and its last words. Of the latest turn, nothing
// after those is written.
func (w *writer) turn(t *turn, r room) {
	steps, after := t.steps[:t.acted], t.steps[t.acted:]
	opening := slices.IndexFunc(steps, func(s *step) bool { return s.role >= byAgent })
	for _, s := range steps[:max(opening, 0)] {
		w.line("%s", w.words(s, r.prompt))
	}
	steps = steps[max(opening, 0):]
	reply := steps[len(steps)-1]
	if reply.role == byAgent {
		steps = steps[:len(steps)-1]
	}
	if r.steps < forLatest.steps && t.record.calls > 0 {
		w.line("  (%s)", w.summary(&t.record))
	}
	w.steps(steps, t, r)
	if reply.role == byAgent {
		w.line("AGENT: %s", w.cut(reply.text, r.reply))
	}
	if r != forLatest {
		for _, s := range after[max(len(after)-3, 0):] {
			w.line("%s", w.words(s, forEarlier.prompt))
		}
	}
}

func (w *writer) words(s *step, limit int) string {
	if s.role == byPerson {
		return "PERSON: " + w.cut(s.text, limit)
	}
	return "  ! " + w.cut(s.text, limit/2)
}

// steps writes the latest steps, and of the earlier ones those that matter most.
func (w *writer) steps(steps []*step, t *turn, r room) {
	groups := group(steps)
	rows := make([]string, len(groups))
	left, personLeft := r.steps, 2*r.prompt
	take := func(i, floor int) bool {
		row := w.row(groups[i], r == forLatest && t.record.edits <= 4)
		if size := utf8.RuneCountInString(row); left-size >= floor {
			rows[i], left = row, left-size
		}
		return rows[i] != ""
	}
	for i, g := range slices.Backward(groups) {
		if g[0].role == byPerson && personLeft > 0 {
			rows[i] = w.words(g[0], r.prompt/2)
			personLeft -= utf8.RuneCountInString(rows[i])
		}
	}
	fill := func(floor int, wanted func(*step) bool) {
		for i, g := range slices.Backward(groups) {
			if r.steps == 0 || rows[i] == "" && wanted(g[0]) && !take(i, floor) {
				return
			}
		}
	}
	every := func(*step) bool { return true }
	fill(r.steps/3, every)
	fill(0, (*step).matters)
	fill(0, every)

	hidden := t.dropped
	for i, row := range rows {
		if row == "" {
			hidden += len(groups[i])
		}
		if hidden > 0 && r == forLatest && (row != "" || i == len(rows)-1) {
			w.line("  (%s not shown)", strs.Count(hidden, "step"))
			hidden = 0
		}
		if row != "" {
			w.line("%s", row)
		}
	}
}

func (s *step) matters() bool {
	return s.role == byHost || s.isCheck || s.outcome >= event.OutcomeBlocked || s.call.Action == event.ActionSubagent
}

// routine names the calls of which a run takes one row, or returns "".
func (s *step) routine() string {
	switch a := s.call.Action; {
	case s.role != byTool || s.outcome >= event.OutcomeBlocked:
	case (a == event.ActionRead || a == event.ActionSearch) && s.call.Command == "":
		return "looked at"
	case a == event.ActionSetTasks || a == event.ActionUpdateTask:
		return "updated its task list"
	case s.edits():
		return "edited"
	}
	return ""
}

func group(steps []*step) (groups [][]*step) {
	for i, s := range steps {
		if i > 0 && s.routine() != "" && s.routine() == steps[i-1].routine() {
			groups[len(groups)-1] = append(groups[len(groups)-1], s)
		} else {
			groups = append(groups, []*step{s})
		}
	}
	return groups
}

func (w *writer) row(g []*step, withChanges bool) string {
	s := g[0]
	switch {
	case s.role == byAgent:
		return "  says: " + w.cut(s.text, 200)
	case s.role != byTool:
		return w.words(s, 500)
	case s.routine() == "":
		return w.call(s)
	}
	var names []string
	for _, s := range g {
		if withChanges && s.edits() && len(s.call.Changes) > 0 {
			names = append(names, w.cut(s.text, 60)+" "+w.change(s.call.Changes[0]))
		} else if s.call.Action < event.ActionSetTasks {
			names = append(names, w.cut(s.text, 60))
		}
	}
	if names = slices.Compact(names); len(names) > listed {
		names = append(names[:listed], fmt.Sprint(len(names)-listed, " more"))
	}
	return "  " + strings.TrimSpace("> "+s.routine()+" "+strings.Join(names, ", "))
}

// change shows the lines that an edit replaced, without those that both texts share.
func (w *writer) change(c event.Change) string {
	before, after := strings.Split(w.known.Mask(c.Old).String(), "\n"), strings.Split(w.known.Mask(c.New).String(), "\n")
	only := func(lines, others []string) string {
		return w.cut(strings.Join(slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return slices.Contains(others, line) }), " "), 110)
	}
	return "{-" + only(before, after) + "-}{+" + only(after, before) + "+}"
}

func (w *writer) call(s *step) string {
	name, size := "$", 160
	if s.call.Command == "" {
		name = w.cut(s.call.Tool, 40)
	}
	if s.matters() {
		size = 280
	}
	result := w.cut(s.result, size)
	switch {
	case s.outcome == 0:
		result = "(no result)"
	case s.outcome.Failed():
		result = "ERROR " + result
	case s.outcome >= event.OutcomeRunning:
		result = "(" + endings[s.outcome] + ") " + result
	case result == "":
		result = "(no output)"
	}
	return "  > " + name + " " + w.cut(s.text, 170) + "\n    = " + result
}
