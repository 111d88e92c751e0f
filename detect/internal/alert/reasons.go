package alert

import (
	"cmp"
	"slices"

	"sessionhealth/detect/internal/ledger"
	"sessionhealth/detect/internal/pressure"
)

// Reason says what became of a finding or of the context level in one run. It holds no text from
// the transcript.
type Reason struct {
	Pattern, Evidence string
	Line, Count       int
	// Agent and Person say whether each heard of it, and if not, why.
	Agent, Person string
}

// Why something was or was not raised.
const (
	whyRaised     = "raised"
	whyMuted      = "the setting `alerts` keeps it back"
	whySilenced   = "it is muted for this session"
	whyAnswered   = "another run of the hook has answered this event"
	whyNoLevel    = "the context is below every level, or its size is unknown"
	whyBaseline   = "the context has hardly grown since the compaction"
	whyTold       = "already told"
	whyCapped     = "this kind of alert has reached its cap for the session"
	whyEnded      = "the episode has ended"
	whyWeak       = "the evidence is weak, so it is only logged"
	whyWaits      = "the evidence is weak, so it waits for a prompt"
	whyUnsure     = "its confidence is below confidence_floor"
	whyAgentOnly  = "only the agent can act on it"
	whyTheirOwn   = "the person said or did it themselves"
	whyAgentFirst = "the agent hears first, and the person if it goes on"
	whyOutranked  = "a more urgent alert took this run"
	whyMoment     = "this event does not carry it"
)

// explainAll fills in the Reasons after the decision. why, if set, holds for everything.
func (d *decider) explainAll(why string) {
	if !d.run.Explain {
		return
	}
	pushes := d.run.Moment == AtPrompt || d.run.Moment == MidTurn
	level, withheld := Reason{Pattern: cmp.Or(pressure.StageOf(&d.pressure).Name, "context"), Count: d.Tokens()}, cmp.Or(why, d.contextWithheld())
	level.Agent, level.Person = withheld, withheld
	if withheld != whyNoLevel && d.aimed(Alert{Person: whyRaised}).Person == "" {
		level.Person = whyAgentOnly
	}
	d.addReason(level, nil, pushes, pushes)
	for i := range d.findings {
		f := &d.findings[i]
		r := Reason{f.Pattern, f.Evidence, f.Line, f.Count, cmp.Or(why, d.withheldFromAgent(f)), cmp.Or(why, d.withheldFromPerson(f))}
		d.addReason(r, f.Keys, pushes, pushes || d.run.Moment == AtStop)
	}
}

// addReason completes a reason with what this run did, and with whom its event can reach.
func (d *decider) addReason(r Reason, keys []uint32, reachesAgent, reachesPerson bool) {
	var raised ledger.Mark
	if i := slices.IndexFunc(d.Marks, func(m ledger.Mark) bool {
		return m.Kind == ledger.Alert && m.Name == r.Pattern && (keys == nil || m.Shares(keys))
	}); i >= 0 {
		raised = d.Marks[i]
	}
	complete := func(withheld string, meant, delivered, reaches bool) string {
		switch {
		case meant && delivered:
			return whyRaised
		case meant:
			return whyMuted
		case withheld != "":
			return withheld
		case reaches:
			return whyOutranked
		}
		return whyMoment
	}
	r.Agent = complete(r.Agent, raised.Agent, raised.Chars > 0, reachesAgent)
	r.Person = complete(r.Person, raised.Person, !raised.Muted, reachesPerson)
	d.Reasons = append(d.Reasons, r)
}
