package detect

import (
	"slices"
	"strings"

	"sessionhealth/internal/untrusted"
	"sessionhealth/transcript"
)

// researchReads is how many reads and searches with no edit make a phase of research.
const researchReads = 5

// progress follows where the work stands.
type progress struct {
	// Unverified counts the changes since a check last passed, and Reads the turn's reads
	// since the last change. LastChange is the Seq of that change.
	Unverified, Reads, LastChange int
	// Announced is the Seq of the next call, if the agent's last words promised an edit.
	Announced int
	// Changed is set if this turn changed a file, and Claimed if the agent then said it was done.
	Changed, Claimed bool
	Interrupted      bool
	Seam             seam
}

// A seam is a point between two pieces of work.
type seam struct {
	Kind            seamKind
	Seq, Turn, Line int
	Label           string
}

type seamKind uint8

const (
	seamAbandoned seamKind = iota + 1
	seamResearched
	seamPlanApproved
	seamPlanWritten
	seamDebugged
	seamCommitted
	seamVerified
)

func (p *progress) reach(kind seamKind, seq, turn, line int, label string) {
	p.Seam = seam{kind, seq, turn, line, label}
}

func (p *progress) startTurn() {
	p.Announced, p.Reads, p.Changed, p.Interrupted = 0, 0, false, false
}

// noteIntent takes in what a call says by being made, whatever comes of it.
func (s *State) noteIntent(c *call, e *transcript.Event) {
	if c.edits() || c.is(transcript.TraitChange) {
		s.Progress.Announced = 0
	}
	if c.edits() && !c.writesPlan() {
		s.Progress.Seam = seam{} // the next piece of work has begun, whether or not this edit lands
	}
	switch c.Action {
	case transcript.ActionSubmitPlan:
		if s.Memory.Proposed = nil; e.Text != "" {
			s.Memory.Proposed = readPlan(e.Text)
		}
	case transcript.ActionSubagent:
		s.Progress.Seam = seam{}
	case transcript.ActionSetTasks:
		s.Memory.setTasks(openTasks(e.Call.Tasks), true)
	case transcript.ActionUpdateTask:
		t := e.Call.Tasks[0]
		c.Task = &task{untrusted.Line(t.ID, 20), untrusted.Line(t.Title, taskLimit), t.Done}
	}
}

// writesPlan reports whether an open call is to the file in which the host keeps a plan.
func (c *call) writesPlan() bool {
	return len(c.Paths) > 0 && containsAny(c.Paths[0], "/.claude/plans/", `\.claude\plans\`)
}

func (p *progress) noteSuccess(c *call, mendedCheck bool) {
	reach := func(kind seamKind) { p.reach(kind, c.Seq, c.Turn, c.Line, c.name()) }
	if c.changedFiles() && !c.writesPlan() {
		p.LastChange = c.Seq
		if len(c.Paths) > 0 { // not git's own moves, which make nothing new to verify
			p.Unverified++
			p.Reads, p.Changed = 0, true
			p.Seam = seam{}
		}
	}
	switch {
	case c.is(transcript.TraitCommit):
		p.Unverified = 0
		reach(seamCommitted)
	case c.is(transcript.TraitCheck) && p.Unverified > 0:
		p.Unverified = 0
		if reach(seamVerified); mendedCheck {
			reach(seamDebugged)
		}
	case c.Action == transcript.ActionSubmitPlan:
		reach(seamPlanApproved)
	case c.Action == transcript.ActionStartPlan && p.Reads >= researchReads:
		reach(seamResearched)
	case c.reads(), c.Action == transcript.ActionWeb:
		p.Reads++
	case c.Action == transcript.ActionSubagent:
		p.Reads += 2
	}
}

func (s *State) foldText(e *transcript.Event) {
	lines := spokenLines(e.Text)
	if len(lines) == 0 {
		return
	}
	p := &s.Progress
	reach := func(kind seamKind) { p.reach(kind, s.Totals.Calls, s.Totals.Prompts, e.Line, "") }
	s.Memory.addDecisions(lines)
	steps, isPlan := stepsIn(lines)
	if open, found := checklistIn(lines); found {
		steps = open
		s.Memory.setTasks(open, false)
	} else if len(steps) > 0 {
		s.Memory.setTasks(steps, false)
	}

	words := wordsOf(unquoted(strings.Join(lines, " ")))
	// A question between two reports of the same fault leaves the claim standing.
	p.Claimed = claimsDone(words, p.Changed) || p.Claimed && !p.Changed
	if p.Announced = 0; announcesEdit(lines[len(lines)-1]) {
		p.Announced = s.Totals.Calls + 1
	}
	const fullAnswer = 40
	if p.Seam.Turn < s.Totals.Prompts && words.count() > fullAnswer {
		p.Seam = seam{} // the talk has moved on
	}
	switch {
	case abandons(words) && s.noteAbandoned(lines):
		reach(seamAbandoned)
	case p.Changed:
	case isPlan && len(steps) >= 2:
		reach(seamPlanWritten)
	case p.Reads >= researchReads && concludesResearch(words):
		p.Reads = 0
		reach(seamResearched)
	}
}

// noteAbandoned keeps the sentence that gives an approach up, if one sentence does.
func (s *State) noteAbandoned(lines []string) bool {
	for _, line := range lines {
		list := sentences(line)
		if i := slices.IndexFunc(list, func(sentence string) bool { return abandons(wordsOf(unquoted(sentence))) }); i >= 0 {
			s.Memory.addDecision(untrusted.Line(plain(list[i]), decisionLimit))
			return true
		}
	}
	return false
}

func claimsDone(words phrase, changed bool) bool {
	return words.has("fixed", "resolved", "should work", "should now", "works now", "now works", "working now", "should fix", "that fixes", "this fixes") ||
		changed && words.has("done", "i've", "now", "updated", "added", "changed", "ready", "try")
}

func announcesEdit(line string) bool {
	list := sentences(line)
	if len(list) == 0 {
		return false
	}
	sentence := list[len(list)-1]
	words := wordsOf(unquoted(sentence))
	act, promised := words.after("let me", "i'll", "i will", "i'm going to", "i am going to", "i need to")
	return promised && !strings.HasSuffix(sentence, "?") && !words.has("if", "once", "when", "unless", "and i'll", "let me know") &&
		act.without("now", "also", "first", "just", "then").starts("edit", "update", "fix", "add", "change", "modify", "write", "rewrite",
			"replace", "remove", "rename", "refactor", "implement", "apply", "patch")
}

func concludesResearch(words phrase) bool {
	if words.has("full picture", "complete picture", "enough context", "enough information", "good understanding", "research is done", "research is complete") {
		return words.has("plan", "design", "propose", "approach")
	}
	const fullReport = 120
	return words.count() >= fullReport && words.has("i recommend", "i'd recommend", "my recommendation", "recommended approach", "i propose", "proposed", "proposal", "option a", "option 1")
}
