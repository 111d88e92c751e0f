package carry

import (
	"cmp"
	"slices"
	"strings"

	"sessionhealth/detect/internal/track"
	"sessionhealth/internal/event"
	"sessionhealth/internal/plumbing/bounded"
	"sessionhealth/internal/plumbing/strs"
	"sessionhealth/internal/untrusted"
	"sessionhealth/internal/wording"
)

const (
	goalLimit   = 400
	factLimit   = 600
	maxRequests = 3
	// shortestRequest is in bytes, which say about as much in one script as in another.
	shortestRequest = 10
	// listLife is how many requests an unticked list of steps outlasts.
	listLife = 2
	// trackedLife is the same for a task list, which an agent may stop keeping up to date.
	trackedLife = 8

	factBudget = 6000
	fileBudget = 3000
)

// memory is what a compaction must not lose. Only the person, the agent, its subagents, its
// team's lead and an approved plan write to it. A file, a web page or a command's output never does.
type memory struct {
	Goal string
	// Requests are the latest things that the person asked for.
	Requests  []string
	Facts     []string
	Decisions []decision
	Timeline  timeline
	// Tracked is set if Tasks come from a task tool, which also says when they are done.
	Tasks   []event.Task
	Tracked bool
	// Committed is set if work was committed after the untracked Tasks were listed.
	Committed bool
	// TaskAge counts the requests since the Tasks last changed.
	TaskAge  int
	Proposed *wording.Plan
	// Files are the modified files, the latest last.
	Files  []string
	Faults []fault
}

func (m *memory) notePrompt(text string, typed []string, isPlan bool) {
	m.reviewDecisions(text)
	if m.Committed && !m.Tracked {
		m.Tasks = nil
	}
	if isPlan {
		m.adopt(wording.ReadPlan(text))
		return
	}
	if wording.IsRoutine(text) || len(text) < shortestRequest {
		m.lift(typed)
		return
	}
	if m.TaskAge++; m.TaskAge >= listLife && !m.Tracked || m.TaskAge >= trackedLife {
		m.Tasks = nil
	}
	if title, _, _ := strings.Cut(text, "\n"); len(typed) > 0 {
		m.noteRequest(strings.Join(typed, " "))
	} else if wording.IsHeading(title) {
		m.noteRequest(wording.Plain(strings.Join(wording.ProseLines(text), " ")))
	}
	listed := wording.ListedConstraints(text, typed)
	var sentences []string
	for _, line := range typed {
		if item, _ := wording.CutListMarker(line); !slices.Contains(listed, item) {
			sentences = append(sentences, wording.Sentences(line)...)
		}
	}
	m.noteSentences(sentences)
	for _, constraint := range listed {
		m.addFact(labelFact(wording.ConstraintLabel, untrusted.Line(constraint, factLimit)))
	}
	if open, found := wording.ChecklistIn(typed); found {
		m.setTasks(tasksOf(open), false)
	}
}

// lift drops the rules and the decisions that the person's sentences take back.
func (m *memory) lift(sentences []string) {
	for _, sentence := range sentences {
		lift := wording.ReadLift(sentence)
		if lift == nil {
			continue
		}
		before := len(m.Facts)
		m.Facts = slices.DeleteFunc(m.Facts, lift.Lifts)
		if lift.Outright || len(m.Facts) < before {
			m.Decisions = slices.DeleteFunc(m.Decisions, func(d decision) bool { return Reverses(sentence, d.Text) })
			m.Timeline.addReversal(sentence, false)
		}
	}
}

// noteSentences takes in what the person wrote in one message. Its sentences lift only the rules
// of earlier messages, since an exception that stands beside its rule does not end it.
func (m *memory) noteSentences(sentences []string) {
	m.lift(sentences)
	var choices []string
	for _, sentence := range sentences {
		if prefix, found := wording.FactIn(sentence); found {
			m.addFact(labelFact(prefix, untrusted.Line(sentence, factLimit)))
		} else {
			choices = append(choices, sentence)
		}
	}
	m.addDecisions(choices, false)
}

// A command with a task for its argument can start a session's work.
func (m *memory) noteCommand(text string) {
	if strings.Count(text, " ") >= 3 && !strings.HasPrefix(text, "/compact") {
		line, _, _ := strings.Cut(text, "\n")
		m.noteRequest(line)
	}
}

func (m *memory) noteRequest(text string) { m.addRequest(bothEnds(text)) }

func (m *memory) addRequest(request string) {
	if m.Goal == "" {
		m.Goal = request
	} else if request != m.Goal {
		m.Requests = bounded.Last(addNew(m.Requests, request), maxRequests)
	}
}

// bothEnds makes a request one short line. It keeps the end, where the order often is.
func bothEnds(text string) string {
	line := untrusted.Line(text, wording.ProseLimit)
	if len(line) <= goalLimit {
		return line
	}
	return untrusted.Cut(line, goalLimit/2) + " " + strings.ToValidUTF8(line[len(line)-goalLimit/2+1:], "")
}

// addFact drops the oldest when it is full. Each checkpoint copies them to the notes, which drop none.
func (m *memory) addFact(fact string) {
	m.Facts = addNew(m.Facts, fact)
	for size(m.Facts) > factBudget {
		m.Facts = m.Facts[1:]
	}
}

func (m *memory) setTasks(tasks []event.Task, tracked bool) {
	if tracked || !m.Tracked || len(m.Tasks) == 0 {
		m.Tasks, m.Tracked, m.Committed, m.TaskAge = tasks, tracked, false, 0
	}
}

func (m *memory) adopt(p *wording.Plan) {
	if p.Title != "" {
		m.noteRequest(p.Title)
	}
	for _, d := range p.Decisions {
		m.addDecision(decision{Text: d})
	}
	m.Tasks, m.Tracked, m.Committed, m.TaskAge = tasksOf(p.Steps), false, false, 0
}

// noteSuccess takes in a call that succeeded. e is the later of its two events.
func (m *memory) noteSuccess(c *track.Call, e *event.Event) {
	switch c.Action {
	case event.ActionSubagent:
		m.noteReport(e.Text)
	case event.ActionQuestion:
		if e.Result != nil && e.Result.Words != nil {
			m.noteAnswers(e.Result.Words.Answers)
		}
	case event.ActionSubmitPlan:
		if m.Proposed == nil {
			m.Proposed = wording.ReadPlan(e.Text)
		}
		m.adopt(m.Proposed)
		m.Proposed = nil
	case event.ActionUpdateTask:
		for _, task := range c.Tasks {
			if e.Result != nil {
				task.ID = cmp.Or(task.ID, untrusted.Line(e.Result.TaskID, 20))
				m.updateTask(task)
			}
		}
	}
	if c.Is(event.TraitPoll) && e.Result != nil {
		m.Tasks = slices.DeleteFunc(m.Tasks, func(t event.Task) bool { return strs.HasWord(e.Result.DoneTasks, t.ID) })
	}
	m.Committed = m.Committed || c.Is(event.TraitCommit)
	if c.ChangedProject() {
		m.confirmDecisions()
	}
	if c.ChangedFiles() {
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
	if entry == "" || slices.ContainsFunc(list, func(other string) bool { return sameWords(other, entry) }) {
		return list
	}
	return append(list, entry)
}

func sameWords(a, b string) bool {
	return strings.EqualFold(strings.TrimRight(a, "."), strings.TrimRight(b, "."))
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
