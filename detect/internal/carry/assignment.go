package carry

import (
	"slices"
	"strings"

	"sessionhealth/internal/untrusted"
	"sessionhealth/internal/wording"
)

// leadsMark follows each entry that comes from the lead of an agent team, and not from the person.
const leadsMark = " (from the team's lead)"

// IsMember reports whether the session's work was given to it by a team's lead.
func (m *memory) IsMember() bool { return strings.HasSuffix(m.Goal, leadsMark) }

// noteAssignment takes in a message from the lead. In a session that the person opened it is no
// request, and it never lifts a rule of the person's.
func (m *memory) noteAssignment(text string) {
	// An assignment is a document of the lead's own, so its headings do not start a paste.
	lines := wording.ProseLines(text)
	var sentences []string
	for _, line := range lines {
		sentences = append(sentences, wording.Sentences(line)...)
	}
	for _, sentence := range sentences {
		if lift := wording.ReadLift(sentence); lift != nil {
			m.Facts = slices.DeleteFunc(m.Facts, func(fact string) bool {
				rule, isLeads := strings.CutSuffix(fact, leadsMark)
				return isLeads && lift.Lifts(rule)
			})
		}
	}
	listed := wording.ListedConstraints(text, lines)
	for _, sentence := range sentences {
		label, isRule := wording.FactIn(sentence)
		if isRule && label == wording.ConstraintLabel || slices.ContainsFunc(listed, func(item string) bool { return strings.HasPrefix(item, sentence) }) {
			m.addLeadsRule(sentence)
		}
	}
	if (m.Goal == "" || m.IsMember()) && len(text) >= shortestRequest && !wording.IsRoutine(text) {
		m.addRequest(bothEnds(wording.Plain(strings.Join(lines, " "))) + leadsMark)
	}
	if open, found := wording.ChecklistIn(lines); found {
		for i := range open {
			open[i] += leadsMark
		}
		m.setTasks(tasksOf(open), false)
	}
}

// addLeadsRule adds a fact if there is room, since none of the person's may make way for it.
func (m *memory) addLeadsRule(sentence string) {
	fact := labelFact(wording.ConstraintLabel, untrusted.Line(sentence, factLimit)) + leadsMark
	if size(m.Facts)+len(fact) <= factBudget {
		m.addFact(fact)
	}
}
