package alert

import (
	"cmp"
	"fmt"
	"time"

	"sessionhealth/detect/internal/ledger"
	"sessionhealth/internal/cost"
	"sessionhealth/internal/event"
	"sessionhealth/internal/plumbing/strs"
)

// The alerts about money and limits. Only the person can act on them, so only the person hears them.
const (
	CacheMiss  = "cache-miss"
	ColdResume = "cold-resume"
	UsageLimit = ledger.UsageLimit
)

func (d *decider) watchCost() {
	d.tellLimits()
	switch {
	case !d.run.reachesPerson():
	case d.run.Moment == AtResume:
		d.tellColdResume()
	default:
		d.tellBudget()
		d.tellMiss()
		d.tellCostlyContext()
	}
}

func (r Run) reachesPerson() bool { return !r.Subagent && r.Moment != AtEnd }

func (s Session) switchedOff(name string) bool {
	_, off := s.Settings.Disabled[name]
	return off || s.Ledger.Muted(name)
}

func (s Session) told(name string, about func(*ledger.Mark) bool) bool {
	return s.Ledger.Any(func(m *ledger.Mark) bool { return m.Kind == ledger.Alert && m.Name == name && about(m) })
}

func (d *decider) tellPerson(a Alert, m ledger.Mark) {
	a.Person = a.Pattern + ": " + a.Detail + " " + a.Recipe
	d.Log = append(d.Log, a)
	d.raise(a, m)
}

// LimitsToTell returns the usage limits that are nearly used up, less those that the person has
// been told of since they were last reset.
func (s Session) LimitsToTell(run Run) (limits []*cost.Limit) {
	if !run.reachesPerson() || s.switchedOff(UsageLimit) {
		return nil
	}
	for _, l := range s.Meter.Limits(run.Now).Above(cost.NearLimit) {
		// The time of a reset moves by some seconds from one report to the next, so it identifies nothing.
		stillHolds := func(told ledger.ToldLimit) bool {
			return told.Minutes == l.Minutes && told.Bucket == bucketDigest(l) && int64(told.Resets) >= run.Now.Unix()/60
		}
		if !ledger.Has(s.Ledger, stillHolds) {
			limits = append(limits, l)
		}
	}
	return limits
}

func bucketDigest(l *cost.Limit) uint32 {
	if l.Bucket == "" {
		return 0
	}
	return event.Digest(l.Bucket)
}

func (d *decider) tellLimits() {
	for _, l := range d.LimitsToTell(d.run) {
		recipe := "Ask the agent to call save_checkpoint while it still can."
		if d.run.Saved {
			recipe = "A checkpoint is saved: if the work is cut off, ask the agent to reground in a new session."
		}
		resets := d.run.Now.Add(time.Duration(cmp.Or(l.Minutes, event.FiveHours)) * time.Minute)
		if l.ResetsAt != nil {
			resets = *l.ResetsAt
		}
		mark := ledger.ToldLimit{Minutes: l.Minutes, Bucket: bucketDigest(l), Resets: int(resets.Unix() / 60)}.Mark()
		d.tellPerson(Alert{Pattern: UsageLimit, Detail: l.Sentence(d.run.Now), Recipe: recipe}, mark)
	}
}

func (d *decider) tellColdResume() {
	o := d.Meter.Outlook(d.Settings.Prices, d.run.Now)
	// The same pause may be resumed several times with nothing sent.
	pause := event.Digest(fmt.Sprint(d.Meter.Cache.At))
	if !o.WorthClearing() || d.switchedOff(ColdResume) || d.told(ColdResume, func(m *ledger.Mark) bool { return m.Digest == pause }) {
		return
	}
	goOn, afresh := "sends", "sends about "+strs.Number(o.ClearContext)
	if o.ColdUSD != nil {
		goOn, afresh = "costs "+cost.Dollars(*o.ColdUSD)+" at list price to send", "costs about "+cost.Dollars(*o.ClearUSD)
	}
	d.tellPerson(Alert{
		Pattern: ColdResume,
		Detail:  fmt.Sprintf("the prompt cache has expired, so going on %s %s tokens again.", goOn, strs.Number(o.Context)),
		Recipe:  fmt.Sprintf("Running /clear and asking the agent to reground %s.", afresh),
	}, ledger.Mark{Digest: pause})
}

// A person who has heard of one miss in a session has heard the remedy, so there is no second alert.
func (d *decider) tellMiss() {
	loss := &d.Meter.Cache.Miss
	// The reply that ends a turn is not yet written at Stop, so its miss is seen in the next turn.
	if loss.Cause == "" || loss.TurnsAgo > 1 || d.switchedOff(CacheMiss) || d.told(CacheMiss, func(*ledger.Mark) bool { return true }) {
		return
	}
	miss := cost.Prices(d.Settings.Prices).Miss(loss)
	pause := event.Digest(fmt.Sprint(loss.Before))
	if !costly(miss) || d.told(ColdResume, func(m *ledger.Mark) bool { return m.Digest == pause }) {
		return
	}
	price := ""
	if miss.USD != nil {
		price = ", for " + cost.Dollars(*miss.USD) + " at list price"
	}
	cause, recipe := explainMiss(loss)
	detail := fmt.Sprintf("%s, and %s tokens were sent again%s.", cause, strs.Number(miss.Tokens), price)
	d.tellPerson(Alert{Pattern: CacheMiss, Detail: detail, Recipe: recipe, Line: miss.Line}, ledger.Mark{})
}

// costly asks more of a miss with no known cause, because the person can do less about it. Size
// counts too, because a subscriber pays in tokens, but not on a model whose tokens are cheap.
func costly(miss cost.Miss) bool {
	const dear, large, cheap = 1.0, 150_000, 0.55
	switch {
	case miss.USD == nil:
		return miss.Tokens >= large && miss.Cause != cost.CauseUnknown
	case miss.Cause == cost.CauseUnknown:
		return *miss.USD >= 2*dear
	}
	return *miss.USD >= dear || miss.Tokens >= large && *miss.USD >= cheap
}

func explainMiss(loss *cost.Loss) (cause, recipe string) {
	switch loss.Cause {
	case cost.CauseIdle:
		cause = "the prompt cache expired in a pause of " + cost.Span(loss.Pause)
	case cost.CauseModel:
		cause = "the change of model lost the prompt cache"
	case cost.CauseTools:
		cause = "a change to the tools lost the prompt cache"
	default:
		cause = "the prompt cache was lost for no recorded reason"
	}
	return cause, cost.Remedy(loss.Cause)
}
