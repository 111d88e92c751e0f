package detect

import (
	"cmp"
	"slices"
	"strings"

	"sessionhealth/internal/untrusted"
	"sessionhealth/transcript"
)

const (
	goalLimit    = 400
	factLimit    = 600
	maxRequests  = 3
	maxDecisions = 10
	// minReport is the size from which a tool's output may speak for the session.
	minReport = 500

	factBudget = 6000
	fileBudget = 3000
)

// memory is what a compaction must not lose. Only the person, the agent, its subagents
// and an approved plan write to it. A file, a web page or a command's output never does.
type memory struct {
	Goal string
	// Requests are the latest things that the person asked for.
	Requests         []string
	Facts, Decisions []string
	// Tracked is set if Tasks come from a task tool, which also says when they are done.
	Tasks   []task
	Tracked bool
	// Committed is set if work was committed after the untracked Tasks were listed.
	Committed bool
	Proposed  *plan
	// Files are the modified files, the latest last.
	Files  []string
	Faults []fault
}

func (m *memory) notePrompt(text string, typed []string) {
	if m.Committed && !m.Tracked {
		m.Tasks = nil
	}
	if carriesPlan(text) {
		m.adopt(readPlan(text))
		return
	}
	if isGoAhead(text) {
		return
	}
	if title, _, _ := strings.Cut(text, "\n"); len(typed) > 0 {
		m.noteRequest(strings.Join(typed, " "))
	} else if isHeading(title) {
		m.noteRequest(plain(strings.Join(spokenLines(text), " ")))
	}
	listed := listedConstraints(text, typed)
	for _, constraint := range listed {
		m.addFact(labelFact(constraintLabel, untrusted.Line(constraint, factLimit)))
	}
	var choices []string
	for _, line := range typed {
		if item, _ := cutListMarker(line); slices.Contains(listed, item) {
			continue
		}
		for _, sentence := range sentences(line) {
			if prefix, found := factIn(sentence); found {
				m.addFact(labelFact(prefix, untrusted.Line(sentence, factLimit)))
			} else {
				choices = append(choices, sentence)
			}
		}
	}
	m.addDecisions(choices)
	if open, found := checklistIn(typed); found {
		m.setTasks(open, false)
	}
}

// A command with a task for its argument can start a session's work.
func (m *memory) noteCommand(text string) {
	if strings.Count(text, " ") >= 3 && !strings.HasPrefix(text, "/compact") {
		line, _, _ := strings.Cut(text, "\n")
		m.noteRequest(line)
	}
}

func (m *memory) noteRequest(text string) {
	if request := untrusted.Line(text, goalLimit); m.Goal == "" {
		m.Goal = request
	} else if request != m.Goal {
		m.Requests = last(addNew(m.Requests, request), maxRequests)
	}
}

// addFact drops from the middle when it is full: the first rules of a session frame all of
// it, and the last are the freshest. Each checkpoint copies them to the notes, which drop none.
func (m *memory) addFact(fact string) {
	m.Facts = addNew(m.Facts, fact)
	for size(m.Facts) > factBudget {
		m.Facts = slices.Delete(m.Facts, len(m.Facts)/2, len(m.Facts)/2+1)
	}
}

func (m *memory) addDecisions(lines []string) {
	for _, d := range decisionsIn(lines) {
		m.addDecision(d)
	}
}

func (m *memory) addDecision(text string) {
	m.Decisions = last(addNew(m.Decisions, text), maxDecisions)
}

func (m *memory) noteReport(text string) {
	if len(text) > minReport {
		m.addDecisions(spokenLines(text))
	}
}

func (m *memory) setTasks(tasks []task, tracked bool) {
	if tracked || !m.Tracked || len(m.Tasks) == 0 {
		m.Tasks, m.Tracked, m.Committed = tasks, tracked, false
	}
}

func (m *memory) adopt(p *plan) {
	if p.Title != "" {
		m.noteRequest(p.Title)
	}
	for _, d := range p.Decisions {
		m.addDecision(d)
	}
	m.Tasks, m.Tracked, m.Committed = p.Steps, false, false
}

// noteSuccess takes in a call that succeeded. e is the later of its two events.
func (m *memory) noteSuccess(c *call, e *transcript.Event) {
	switch c.Action {
	case transcript.ActionSubagent:
		m.noteReport(e.Text)
	case transcript.ActionQuestion:
		for _, answer := range answersIn(e.Text) {
			m.addDecision(answer)
		}
	case transcript.ActionSubmitPlan:
		if m.Proposed == nil {
			m.Proposed = readPlan(e.Text)
		}
		m.adopt(m.Proposed)
		m.Proposed = nil
	case transcript.ActionUpdateTask:
		if c.Task != nil && e.Result != nil {
			c.Task.ID = cmp.Or(c.Task.ID, untrusted.Line(e.Result.TaskID, 20))
			m.updateTask(*c.Task)
		}
	}
	m.Committed = m.Committed || c.is(transcript.TraitCommit)
	if c.changedFiles() {
		for _, path := range c.Paths {
			m.Files = append(slices.DeleteFunc(m.Files, func(p string) bool { return p == path }), path)
		}
		for size(m.Files) > fileBudget {
			m.Files = m.Files[1:]
		}
	}
}

// addNew appends an entry unless the list has one with the same words.
func addNew(list []string, entry string) []string {
	same := func(other string) bool {
		return strings.EqualFold(strings.TrimRight(other, "."), strings.TrimRight(entry, "."))
	}
	if entry == "" || slices.ContainsFunc(list, same) {
		return list
	}
	return append(list, entry)
}

func size(list []string) (bytes int) {
	for _, s := range list {
		bytes += len(s)
	}
	return bytes
}

// labelFact puts a prefix on a fact, unless the person already did.
func labelFact(prefix, fact string) string {
	if strings.HasPrefix(fact, prefix) {
		return fact
	}
	return prefix + fact
}
