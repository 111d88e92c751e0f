package pressure

import (
	"slices"

	"sessionhealth/detect/internal/ledger"
)

// Stage is one step on the way to a full context. The wording is calm on purpose:
// a model that is told it is running out of room tends to cut its work short.
type Stage struct {
	Name, Label string
	// Advice answers a question. Agent and Person are what an alert tells each.
	Advice, Agent, Person string
	// Saves is set if a checkpoint goes with the alert.
	Saves bool
	// Asks is set if the agent is to put a choice to the person.
	Asks bool
}

const threeChoices = "go on and accept compaction, summarise and restart in a fresh session, or pause here"

// stages is in rising order of urgency.
var stages = []Stage{
	{Advice: "There is room. Keep working."},
	{
		Name: "context-warn", Label: "CONTEXT WARN",
		Advice: "Keep working. At the next break call save_checkpoint.",
		Person: "The agent was asked to save a checkpoint at the next break.",
	},
	{
		Name: "context-strong", Label: "CONTEXT STRONG",
		Advice: "Call save_checkpoint now, or split the work with a named checkpoint for each thread. Then carry on. Only the user can free context; should_compact says when to suggest it.",
		Person: "Run /compact at the next task boundary; `session-health should-compact` says when.",
	},
	{
		Name: "context-warning", Label: "CONTEXT CAPACITY", Saves: true,
		Advice: "Call save_checkpoint with what only you know, and keep working. should_compact says when the user could compact.",
		Agent:  "Add what only you know with save_checkpoint, and keep working.",
		Person: "The brief will carry the session through a compaction.",
	},
	{
		Name: "context-critical", Label: "CONTEXT CRITICAL", Saves: true, Asks: true,
		Advice: "Call save_checkpoint. Before you start anything large, let the user choose: " + threeChoices + ".",
		Agent:  "Before you start anything large, let the user choose: " + threeChoices + ".",
		Person: "You can " + threeChoices + ".",
	},
}

// RankOf returns how urgent the context is, from 0 for not at all.
func RankOf(p *Pressure) int {
	critical := p.Capacity == CapacityCritical || p.Capacity == CapacityFull
	switch {
	case critical && !p.MayCompact(): // a guess is no ground for making the person choose
		return 4
	case critical, p.Capacity == CapacityWarning:
		return 3
	case p.Level == LevelStrong:
		return 2
	case p.Level == LevelWarn:
		return 1
	}
	return 0
}

// StageOf returns the stage that the context has reached.
func StageOf(p *Pressure) *Stage { return &stages[RankOf(p)] }

// StageNames lists the context levels that raise an alert.
func StageNames() (names []string) {
	for _, s := range stages[1:] {
		names = append(names, s.Name)
	}
	return names
}

// RankNamed returns 0 for a name that is no context level.
func RankNamed(name string) int {
	return max(slices.IndexFunc(stages, func(l Stage) bool { return l.Name == name }), 0)
}

// Reached reports whether an entry of this kind was made in this epoch at this level or a
// higher one. Entries made under another window say nothing of the levels under this one.
func (g Gauge) Reached(kind string, p *Pressure) bool {
	if kept := g.Context.Kept; kept > 0 && RankOf(new(g.at(kept))) >= RankOf(p) {
		return true // it was reached in the part of the conversation that a rewind kept
	}
	return g.Ledger.Any(func(m *ledger.Mark) bool {
		if m.Kind != kind || m.Epoch != g.Context.Epoch || m.Window != p.Window || RankNamed(m.Name) < RankOf(p) {
			return false
		}
		// If the compaction point has since moved up, the entry stands for a lower level than it names.
		return m.Tokens == 0 || RankOf(new(g.at(m.Tokens))) >= RankOf(p)
	})
}
