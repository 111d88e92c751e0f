package wording

import (
	"strings"

	"sessionhealth/internal/plumbing/strs"
	"sessionhealth/internal/untrusted"
)

const (
	// MaxTasks bounds a list of tasks.
	MaxTasks = 15
	// TaskLimit is the longest task, in bytes.
	TaskLimit = 160
)

// Plan is what is kept of a plan.
type Plan struct {
	Title            string
	Steps, Decisions []string
}

// AddTask adds a task to a list as one clean line, if there is room.
func AddTask(list []string, title string) []string {
	if title = untrusted.Line(strings.TrimSuffix(Plain(title), ":"), TaskLimit); title == "" || len(list) == MaxTasks {
		return list
	}
	return append(list, title)
}

// ChecklistIn returns the unticked boxes of a checklist, if the lines hold one.
func ChecklistIn(lines []string) (open []string, found bool) {
	for _, line := range lines {
		item, _ := CutListMarker(line)
		if title, unticked := strings.CutPrefix(item, "[ ] "); unticked {
			open, found = AddTask(open, title), true
		} else if strings.HasPrefix(strings.ToLower(item), "[x] ") {
			found = true
		}
	}
	return open, found
}

// StepsIn returns the list that follows a heading such as "Next steps" or "Plan:".
func StepsIn(lines []string) (steps []string, isPlan bool) {
	for i, line := range lines {
		if _, listed := CutListMarker(line); listed || len(line) > 80 || !IsHeading(line) && !strings.HasSuffix(strings.TrimRight(line, "*"), ":") && !strings.HasPrefix(line, "**") {
			continue
		}
		words := WordsOf(line)
		planned := words.Has("plan", "implementation steps") && !words.Has("test plan", "complete", "completed", "done")
		if !planned && !words.Has("next steps", "remaining", "still to do", "left to do", "todo", "what's left", "still open") {
			continue
		}
		if items := listAt(lines[i+1:]); len(items) > 0 {
			steps, isPlan = items, planned
		}
	}
	return steps, isPlan
}

// listAt returns the top-level items of the list with which lines start.
func listAt(lines []string) (items []string) {
	for _, line := range lines {
		if line[0] == ' ' || line[0] == '\t' {
			continue
		}
		item, listed := CutListMarker(line)
		if !listed {
			break
		}
		if !strs.ContainsAny(item, "✅", "✓", "~~") {
			items = AddTask(items, item)
		}
	}
	return items
}

// ReadPlan takes the title, the steps and the decisions from a plan.
func ReadPlan(text string) *Plan {
	lines := ProseLines(text)
	p := &Plan{Decisions: DecisionsIn(lines)}
	var headings, numbered []string
	for _, line := range lines {
		title := Plain(line)
		marker, _, _ := strings.Cut(title, " ")
		switch item, _ := CutListMarker(title); {
		case IsHeading(line) && (isOrdinal(marker) || WordsOf(marker).Starts("step", "phase", "task", "part")):
			headings = AddTask(headings, item)
		case strings.HasPrefix(line, "# ") && p.Title == "":
			p.Title = untrusted.Line(title, TaskLimit)
		case isOrdinal(marker) && line[0] != ' ':
			numbered = AddTask(numbered, item)
		}
	}
	boxes, _ := ChecklistIn(lines)
	listed, _ := StepsIn(lines)
	for _, steps := range [][]string{numbered, listed, boxes, headings} {
		if len(steps) > 0 {
			p.Steps = steps
		}
	}
	return p
}
