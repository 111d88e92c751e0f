package alert

import (
	"fmt"
	"slices"

	"sessionhealth/detect/internal/ledger"
	"sessionhealth/internal/cost"
	"sessionhealth/internal/event"
	"sessionhealth/internal/plumbing/strs"
)

// The alerts about what a session spends.
const (
	Budget        = ledger.Budget
	CostlyContext = ledger.CostlyContext
)

// DecideBudget is Decide for the budget alone.
func (s Session) DecideBudget(run Run) Decision {
	d := decider{Session: s, run: run}
	d.Ledger = slices.Clip(d.Ledger)
	d.tellBudget()
	return d.Decision
}

// In the mark, Digest identifies the budget, so that a new one starts afresh, and Count is the step
// in percent. It is 0 for the word that a model has no price.
func (d *decider) tellBudget() {
	budget := d.Settings.BudgetUSD
	if budget <= 0 || d.switchedOff(Budget) {
		return
	}
	prices := cost.Prices(d.Settings.Prices)
	usd, priced := prices.USD(d.Meter.Totals...)
	usd += d.run.SubagentsUSD
	hostUSD, _ := d.Meter.HostUSD()
	if !priced && hostUSD != nil {
		usd, priced = max(usd, *hostUSD), true
	}
	now := ledger.ToldBudget{Budget: event.Digest(fmt.Sprint(budget)), Step: budgetStep(usd / budget)}
	if now.Step == 0 && priced || ledger.Has(d.Ledger, func(told ledger.ToldBudget) bool { return told.Budget == now.Budget && told.Step >= now.Step }) {
		return
	}
	if now.Step == 0 {
		d.tellPerson(Alert{
			Pattern: Budget, Detail: fmt.Sprintf("no price is known for %s, so its requests do not count towards budget_usd.", prices.Unpriced(d.Meter.Totals)),
			Recipe: `Add it under "prices" in the settings.`,
		}, now.Mark())
		return
	}
	subagents := ""
	if d.run.SubagentsUSD > 0 {
		subagents = " (" + cost.Dollars(d.run.SubagentsUSD) + " in subagents)"
	}
	d.tellPerson(Alert{
		Pattern: Budget,
		Detail:  fmt.Sprintf("this session has cost %s at list price%s, which is %d%% of its budget of %s.", cost.Dollars(usd), subagents, percent(usd/budget), cost.Dollars(budget)),
		Recipe:  "Nothing is stopped. `session-health cost` shows what it paid for.",
	}, now.Mark())
}

// percent rounds down, but not for the noise of binary fractions.
func percent(share float64) int { return int(min(100*share+1e-6, 1e9)) }

// budgetStep returns the highest of 80, 100, 200, 400 and so on that a share has reached, or 0.
func budgetStep(share float64) int {
	const early, whole = 80, 100
	used := percent(share)
	switch {
	case used < early:
		return 0
	case used < whole:
		return early
	}
	step := whole
	for 2*step <= used {
		step *= 2
	}
	return step
}

// Compacting costs money and loses detail, so it is suggested only where it saves enough.
const (
	// leastRereadUSD is what re-reading must have cost since the person last heard of it.
	leastRereadUSD = 5.0
	// leastSavingUSD is what a compaction must save on each turn.
	leastSavingUSD = 0.25
	// leastGainUSD is what it must save in all, before the host would compact by itself.
	leastGainUSD = 2.0
)

// tellCostlyContext speaks between turns only, when the person can run /compact.
func (d *decider) tellCostlyContext() {
	if d.run.Moment == MidTurn || d.switchedOff(CostlyContext) || ledger.Has(d.Ledger, func(told ledger.ToldReread) bool { return told.Epoch == d.Context.Epoch }) {
		return
	}
	prices := cost.Prices(d.Settings.Prices)
	reread := prices.RereadUSD(d.Meter.Totals)
	if reread < leastRereadUSD || ledger.Has(d.Ledger, func(told ledger.ToldReread) bool { return reread < float64(told.Cents)/100+leastRereadUSD }) {
		return
	}
	o := d.Meter.Outlook(prices, d.run.Now)
	if o.SavingUSD == nil || *o.SavingUSD < leastSavingUSD || o.RereadShare <= 0.5 {
		return
	}
	moment := "A task has just ended"
	if !d.AtBoundary() {
		// A session that only reads and explains never comes to a check or a commit.
		if reread < 2*leastRereadUSD || d.History.Turn.Changed || d.AsksPerson || d.run.Moment != AtStop || !d.AtRest() {
			return
		}
		moment = "No change is under way"
	}
	if left := d.pressure.TurnsLeft; left != nil && *o.SavingUSD*float64(*left) < leastGainUSD {
		return
	}
	d.tellPerson(Alert{
		Pattern: CostlyContext,
		Detail: fmt.Sprintf("re-reading the context (%s tokens) is now %d%% of what a turn costs, and has cost %s so far at list price.",
			strs.Number(o.Context), percent(o.RereadShare), cost.Dollars(reread)),
		Recipe: fmt.Sprintf("%s: /compact would save about %s on each turn, and cost about %s once.", moment, cost.Dollars(*o.SavingUSD), cost.Dollars(*o.CompactionUSD)),
	}, ledger.ToldReread{Tokens: o.Context, Cents: int(100 * reread)}.Mark())
}
