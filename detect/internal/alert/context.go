package alert

import (
	"fmt"

	"sessionhealth/detect/internal/pressure"
	"sessionhealth/internal/plumbing/strs"
)

const (
	alertPrefix   = "[session-health] "
	contextResume = "context-resume"
)

func contextAlert(p *pressure.Pressure, run Run) Alert {
	stage := pressure.StageOf(p)
	a := Alert{Pattern: stage.Name, Recipe: stage.Advice}
	agent, person := stage.Advice, stage.Person
	switch {
	case stage.Saves:
		a.Detail = fmt.Sprintf("%s tokens in context (%.0f%% of window %s; %s left before compaction)",
			strs.Number(*p.Tokens), *p.Percent, strs.Number(p.Window), strs.Number(*p.UntilCompaction))
		if p.MayCompact() {
			a.Detail = fmt.Sprintf("%s tokens in context (the host may compact at about %s, which is a guess; %s)", strs.Number(*p.Tokens), strs.Number(p.CompactAt), describeWindow(p))
		}
		if agent = stage.Agent; stage.Asks && (run.Moment == MidTurn || run.Subagent) {
			agent = "You can go on with the task."
		}
		if run.Saved {
			agent, person = "Your work is saved in a checkpoint. "+agent, "A checkpoint was saved. "+person
		}
	case p.Level == pressure.LevelStrong:
		a.Detail = fmt.Sprintf("%s tokens in context (strong at %s; window %s)", strs.Number(*p.Tokens), strs.Number(p.StrongAt), strs.Number(p.Window))
	default:
		a.Detail = fmt.Sprintf("%s tokens in context (warn at %s; window %s)", strs.Number(*p.Tokens), strs.Number(p.WarnAt), strs.Number(p.Window))
	}
	if run.Subagent {
		person = "This is a subagent's context, not the session's."
	}
	lead := stage.Label + ": " + a.Detail + ".\n"
	a.Agent, a.Person = lead+agent, lead+person
	return a
}

func describeWindow(p *pressure.Pressure) string {
	if p.WindowGuessed() {
		return "the window is taken to be " + strs.Number(p.Window)
	}
	return "window " + strs.Number(p.Window)
}

// resumeAlert reminds both of a level that was announced before the session was closed.
func resumeAlert(p *pressure.Pressure) Alert {
	text := fmt.Sprintf("Resumed with %s tokens in context (level %s, capacity %s; window %s).", strs.Number(*p.Tokens), p.Level, p.Capacity, strs.Number(p.Window))
	return Alert{Pattern: contextResume, Agent: text + "\n" + p.Advice, Person: text}
}
