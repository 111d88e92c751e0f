package carry

import (
	"slices"
	"strings"

	"sessionhealth/internal/event"
	"sessionhealth/internal/plumbing/bounded"
	"sessionhealth/internal/untrusted"
	"sessionhealth/internal/wording"
)

const (
	maxDecisions = 10
	// minReport is the size from which a subagent's report may speak for the session.
	minReport = 500

	answerLead = `The person answered "`
)

// A decision is a sentence that says what was chosen.
type decision struct {
	Text string
	// Open is set for the agent's own choice until a file is changed or the person lets it pass.
	Open bool
	// Unseen is set for the agent's own choice until the person's next prompt.
	Unseen bool
	// Passing is set if it holds only for the step at hand.
	Passing bool
}

// IsAnswer reports whether a decision is the person's answer to a question.
func IsAnswer(decision string) bool { return strings.HasPrefix(decision, answerLead) }

func (m *memory) addDecisions(lines []string, byAgent bool) {
	for _, text := range wording.DecisionsIn(lines) {
		m.addDecision(decision{Text: text, Open: byAgent, Unseen: byAgent, Passing: byAgent && wording.Narrates(text)})
	}
}

// addDecision drops the decisions that the new one takes the place of.
func (m *memory) addDecision(d decision) {
	if slices.ContainsFunc(m.Decisions, func(old decision) bool { return sameWords(old.Text, d.Text) }) {
		return
	}
	if !IsAnswer(d.Text) {
		later := wording.ReadChoice(d.Text)
		m.Decisions = slices.DeleteFunc(m.Decisions, func(old decision) bool {
			earlier := wording.ReadChoice(old.Text)
			return later.Reverses(earlier) || !IsAnswer(old.Text) && later.Restates(earlier)
		})
		if later.Changes() {
			m.Timeline.addReversal(d.Text, true)
		}
	}
	m.Decisions = bounded.Push(m.Decisions, d, maxDecisions)
}

func (m *memory) noteReport(text string) {
	if len(text) > minReport {
		m.addDecisions(wording.ProseLines(text), true)
	}
}

func (m *memory) noteAnswers(answers []event.Answer) {
	for _, a := range answers {
		m.noteSentences(wording.Sentences(a.Text))
		if !strings.HasSuffix(a.Text, "?") {
			m.addDecision(decision{Text: untrusted.Line(answerLead+a.Text+`" to: `+a.Question, wording.DecisionLimit)})
		}
	}
}

// noteAbandoned keeps the sentence that gives an approach up, if one sentence does.
func (m *memory) noteAbandoned(lines []string) bool {
	for _, line := range lines {
		for _, sentence := range wording.Sentences(line) {
			if wording.Abandons(wording.WordsOf(wording.Unquoted(sentence))) {
				m.addDecision(decision{Text: untrusted.Line(wording.Plain(sentence), wording.DecisionLimit)})
				return true
			}
		}
	}
	return false
}

// confirmDecisions takes the open decisions as made, now that the work has followed them.
func (m *memory) confirmDecisions() {
	for i := range m.Decisions {
		m.Decisions[i].Open = false
	}
}

// refuseDecisions drops the open decisions, as the person turned down what came of them.
func (m *memory) refuseDecisions() {
	m.Decisions = slices.DeleteFunc(m.Decisions, func(d decision) bool { return d.Open })
}

// reviewDecisions judges the open decisions by the person's next prompt. A fix that was only
// proposed stays open through a go-ahead, and is dropped if the talk moves on without it.
func (m *memory) reviewDecisions(prompt string) {
	m.Decisions = slices.DeleteFunc(m.Decisions, func(d decision) bool { return d.Passing && !d.Unseen })
	if !slices.ContainsFunc(m.Decisions, func(d decision) bool { return d.Open || d.Unseen }) {
		return
	}
	switch {
	case wording.Declines(prompt) || wording.ReadReaction(nil, prompt).Fails:
		m.Decisions = slices.DeleteFunc(m.Decisions, func(d decision) bool {
			return d.Unseen && wording.Proposes(d.Text) || d.Open && wording.Declines(prompt)
		})
	case !wording.IsRoutine(prompt) && !wording.Agrees(prompt):
		m.Decisions = slices.DeleteFunc(m.Decisions, func(d decision) bool { return d.Open && wording.Proposes(d.Text) })
		m.confirmDecisions()
	}
	for i := range m.Decisions {
		m.Decisions[i].Unseen = false
	}
}
