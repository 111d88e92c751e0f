package detect

import (
	"fmt"
	"slices"
)

const alertPrefix = "[session-health] "

// A contextLevel is one step on the way to a full context. The wording is calm on purpose:
// a model that is told it is running out of room tends to cut its work short.
type contextLevel struct {
	name, label string
	// advice answers a question. agent and person are what an alert tells each.
	advice, agent, person string
	// saves is set if a checkpoint goes with the alert.
	saves bool
}

const threeChoices = "go on and accept compaction, summarise and restart in a fresh session, or pause here"

// contextLevels is in rising order of urgency.
var contextLevels = []contextLevel{
	{advice: "There is room. Keep working."},
	{
		name: "context-warn", label: "CONTEXT WARN",
		advice: "Keep working. At the next break call save_checkpoint, then reground.",
		person: "The agent was asked to checkpoint and reground at the next break.",
	},
	{
		name: "context-strong", label: "CONTEXT STRONG",
		advice: "Call save_checkpoint and then reground now, or split the work with a named checkpoint for each thread. Then carry on.",
		person: "Run /compact at the next seam in the work; `session-health should-compact` says when.",
	},
	{
		name: "context-warning", label: "CONTEXT CAPACITY", saves: true,
		advice: "Call save_checkpoint with what only you know, and keep working. should_compact says when the user could compact.",
		agent:  "Add what only you know with save_checkpoint, and keep working.",
		person: "The brief will carry the session through a compaction.",
	},
	{
		name: "context-critical", label: "CONTEXT CRITICAL", saves: true,
		advice: "Call save_checkpoint. Before you start anything large, let the user choose: " + threeChoices + ".",
		agent:  "Before you start anything large, let the user choose: " + threeChoices + ".",
		person: "You can " + threeChoices + ".",
	},
}

func rankOf(p *Pressure) int {
	switch {
	case p.Capacity == CapacityCritical || p.Capacity == CapacityFull:
		return 4
	case p.Capacity == CapacityWarning:
		return 3
	case p.Level == LevelStrong:
		return 2
	case p.Level == LevelWarn:
		return 1
	}
	return 0
}

func levelOf(p *Pressure) *contextLevel { return &contextLevels[rankOf(p)] }

// rankNamed returns 0 for a name that is no context level.
func rankNamed(name string) int {
	return max(slices.IndexFunc(contextLevels, func(l contextLevel) bool { return l.name == name }), 0)
}

// reached reports whether a mark of this kind was made in this epoch at this level or a
// higher one. Marks made under another window say nothing of the levels under this one.
func (s Session) reached(kind string, p *Pressure) bool {
	return s.Ledger.any(func(m *Mark) bool {
		return m.Kind == kind && m.Epoch == s.State.Context.Epoch && m.Window == p.Window && rankNamed(m.Name) >= rankOf(p)
	})
}

func contextAlert(p *Pressure, run Run) Alert {
	level := levelOf(p)
	a := Alert{Pattern: level.name, Recipe: level.advice}
	agent, person := level.advice, level.person
	switch {
	case level.saves:
		a.Detail = fmt.Sprintf("%s tokens in context (%.0f%% of window %s; %s left before compaction)",
			thousands(*p.Tokens), *p.Percent, thousands(p.Window), thousands(*p.UntilCompaction))
		if agent = level.agent; p.Capacity != CapacityWarning && (run.Moment == MidTurn || run.Subagent) {
			agent = "You can go on with the task."
		}
		if run.Saved {
			agent, person = "Your work is saved in a checkpoint. "+agent, "A checkpoint was saved. "+person
		}
	case p.Level == LevelStrong:
		a.Detail = fmt.Sprintf("%s tokens in context (strong at %s; window %s)", thousands(*p.Tokens), thousands(p.StrongAt), thousands(p.Window))
	default:
		a.Detail = fmt.Sprintf("%s tokens in context (warn at %s; window %s)", thousands(*p.Tokens), thousands(p.WarnAt), thousands(p.Window))
	}
	if run.Subagent {
		person = "This is a subagent's context, not the session's."
	}
	lead := level.label + ": " + a.Detail + ".\n"
	a.Agent, a.Person = lead+agent, lead+person
	return a
}

// resumeAlert reminds both of a level that was announced before the session was closed.
func resumeAlert(p *Pressure) Alert {
	text := fmt.Sprintf("Resumed with %s tokens in context (level %s, capacity %s; window %s).", thousands(*p.Tokens), p.Level, p.Capacity, thousands(p.Window))
	return Alert{Pattern: "context-resume", Agent: text + "\n" + p.Advice, Person: text}
}
