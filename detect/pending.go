package detect

import (
	"slices"
	"strings"

	"sessionhealth/internal/untrusted"
	"sessionhealth/transcript"
)

const (
	maxTasks  = 15
	taskLimit = 160
)

// A task is a piece of work that is still to do.
type task struct {
	ID    string
	Title string
	Done  bool
}

// A plan is what is kept of a plan that waits for the person's approval.
type plan struct {
	Title     string
	Steps     []task
	Decisions []string
}

// planLead is how the host hands an approved plan to a fresh context.
const planLead = "Implement the following plan:"

func carriesPlan(prompt string) bool { return strings.HasPrefix(prompt, planLead) }

func addTask(list []task, title string) []task {
	if title = untrusted.Line(strings.TrimSuffix(plain(title), ":"), taskLimit); title == "" || len(list) == maxTasks {
		return list
	}
	return append(list, task{Title: title})
}

func openTasks(given []transcript.Task) (open []task) {
	for _, t := range given {
		if !t.Done {
			open = addTask(open, t.Title)
		}
	}
	return open
}

func (m *memory) updateTask(t task) {
	i := slices.IndexFunc(m.Tasks, func(known task) bool { return known.ID == t.ID && t.ID != "" })
	switch {
	case i >= 0 && t.Done:
		m.Tasks = slices.Delete(m.Tasks, i, i+1)
	case i >= 0 && t.Title != "":
		m.Tasks[i].Title = t.Title
	case i < 0 && !t.Done && t.Title != "":
		if !m.Tracked {
			m.Tasks, m.Tracked = nil, true
		}
		m.Tasks = push(m.Tasks, t, maxTasks)
	}
}

// checklistIn returns the unticked boxes of a checklist, if the lines hold one.
func checklistIn(lines []string) (open []task, found bool) {
	for _, line := range lines {
		item, _ := cutListMarker(line)
		if title, unticked := strings.CutPrefix(item, "[ ] "); unticked {
			open, found = addTask(open, title), true
		} else if strings.HasPrefix(strings.ToLower(item), "[x] ") {
			found = true
		}
	}
	return open, found
}

// stepsIn returns the list that follows a heading such as "Next steps" or "Plan:".
func stepsIn(lines []string) (steps []task, isPlan bool) {
	for i, line := range lines {
		if _, listed := cutListMarker(line); listed || len(line) > 80 || !isHeading(line) && !strings.HasSuffix(strings.TrimRight(line, "*"), ":") && !strings.HasPrefix(line, "**") {
			continue
		}
		words := wordsOf(line)
		planned := words.has("plan", "implementation steps") && !words.has("test plan", "complete", "completed", "done")
		if !planned && !words.has("next steps", "remaining", "still to do", "left to do", "todo", "what's left", "still open") {
			continue
		}
		if items := listAt(lines[i+1:]); len(items) > 0 {
			steps, isPlan = items, planned
		}
	}
	return steps, isPlan
}

// listAt returns the top-level items of the list with which lines start.
func listAt(lines []string) (items []task) {
	for _, line := range lines {
		if line[0] == ' ' || line[0] == '\t' {
			continue
		}
		item, listed := cutListMarker(line)
		if !listed {
			break
		}
		if !containsAny(item, "✅", "✓", "~~") {
			items = addTask(items, item)
		}
	}
	return items
}

func readPlan(text string) *plan {
	lines := spokenLines(text)
	p := &plan{Decisions: decisionsIn(lines)}
	var headings, numbered []task
	for _, line := range lines {
		title := plain(line)
		marker, _, _ := strings.Cut(title, " ")
		switch item, _ := cutListMarker(title); {
		case isHeading(line) && (isOrdinal(marker) || wordsOf(marker).starts("step", "phase", "task", "part")):
			headings = addTask(headings, item)
		case strings.HasPrefix(line, "# ") && p.Title == "":
			p.Title = untrusted.Line(title, taskLimit)
		case isOrdinal(marker) && line[0] != ' ':
			numbered = addTask(numbered, item)
		}
	}
	boxes, _ := checklistIn(lines)
	listed, _ := stepsIn(lines)
	for _, steps := range [][]task{numbered, listed, boxes, headings} {
		if len(steps) > 0 {
			p.Steps = steps
		}
	}
	return p
}
