package alert

import (
	"cmp"
	"slices"

	"sessionhealth/config"
	"sessionhealth/detect/internal/ledger"
	"sessionhealth/detect/internal/pattern"
)

const (
	// heuristicCap is how many alerts the patterns with a confidence may raise in a session.
	heuristicCap = 2
	// maxListed bounds the list at Stop. What is left over waits for the next.
	maxListed = 5
)

func alertOf(f *pattern.Finding) Alert {
	return Alert{Pattern: f.Pattern, Evidence: f.Evidence, Detail: f.Detail, Recipe: f.Recipe, Line: f.Line}
}

func textOf(f *pattern.Finding) string { return f.Pattern + ": " + f.Detail + ". " + f.Recipe }

// logFindings logs each finding once, and once more if it has become strong. In mid-turn
// a weak one may still do so, and waits.
func (d *decider) logFindings() {
	for _, f := range slices.Backward(d.findings) {
		logged := d.Ledger.Any(func(m *ledger.Mark) bool {
			return m.Kind == ledger.Logged && m.Name == f.Pattern && (m.Strong || !f.Strong()) && m.Shares(f.Keys)
		})
		if !logged && (f.Strong() || d.run.Moment != MidTurn) {
			d.Log = append(d.Log, alertOf(&f))
			d.Logged = append(d.Logged, ledger.Mark{Kind: ledger.Logged, Time: d.run.Now, Name: f.Pattern, Keys: f.Keys, Strong: f.Strong()})
		}
	}
}

// pushFinding raises the most urgent finding that the agent is due to hear, or with timelyOnly the
// most urgent of those that cannot wait.
func (d *decider) pushFinding(timelyOnly bool) bool {
	byRank := slices.Clone(d.findings)
	slices.SortStableFunc(byRank, pattern.ByRank)
	for i := range byRank {
		f := &byRank[i]
		if timelyOnly && !pattern.Named(f.Pattern).Is(pattern.Timely) || d.withheldFromAgent(f) != "" {
			continue
		}
		a := alertOf(f)
		a.Agent = textOf(f)
		if d.withheldFromPerson(f) == "" || d.tellsAll() {
			a.Person = textOf(f)
		}
		d.raise(a, ledger.Mark{Keys: d.episode(f), Count: f.Count})
		return true
	}
	return false
}

// listFindings tells the person what is new to them. Anything said to the agent at Stop
// would force another turn.
func (d *decider) listFindings() {
	for i := range d.findings {
		f := &d.findings[i]
		if d.repeating() || len(d.Alerts) < maxListed && d.withheldFromPerson(f) == "" {
			a := alertOf(f)
			if a.Person = textOf(f); pattern.Named(f.Pattern).Is(pattern.Timely) && !d.tellsAll() {
				a.Person = f.Pattern + ": " + f.Detail + "." // the recipe is for the agent, which hears at its next hook
			}
			d.raise(a, ledger.Mark{Keys: d.episode(f), Count: f.Count})
		}
	}
}

// withheldFromAgent says why the agent is not to hear of a finding now, or nothing if it is.
func (d *decider) withheldFromAgent(f *pattern.Finding) string {
	switch {
	case f.Ended:
		return whyEnded
	case f.Strong():
	case !pattern.Named(f.Pattern).Is(pattern.Nudges):
		return whyWeak
	case d.run.Moment != AtPrompt:
		return whyWaits
	}
	return d.heardEnough(f, d.run.Moment == AtPrompt && pattern.Named(f.Pattern).Is(pattern.Insistent), func(m *ledger.Mark) bool { return m.Agent })
}

// withheldFromPerson is withheldFromAgent for the person.
func (d *decider) withheldFromPerson(f *pattern.Finding) string {
	switch {
	case f.Ended:
		return whyEnded
	case !f.Strong():
		return whyWeak
	case !f.Trouble(), f.PersonKnows:
		return whyAgentOnly
	}
	return cmp.Or(d.noNews(f), d.heardEnough(f, false, func(m *ledger.Mark) bool { return m.Person }))
}

// noNews says why a finding is for the agent alone, or nothing if the person should hear it too.
// Where the setting `alerts` keeps the agent out, only the person can act.
func (d *decider) noNews(f *pattern.Finding) string {
	detector := pattern.Named(f.Pattern)
	switch {
	case d.tellsAll() || d.Settings.Alerts == config.AlertsPerson:
	case detector.Is(pattern.AboutPerson):
		return whyTheirOwn
	case (detector.Is(pattern.SelfHelp) || f.Reported) && !d.wentOn(f):
		return whyAgentFirst
	case f.InMidTurn && d.run.Moment == MidTurn:
		return whyAgentFirst
	}
	return ""
}

// wentOn reports whether an episode has doubled since the agent was told of it.
func (d *decider) wentOn(f *pattern.Finding) bool {
	episode := d.episode(f)
	return d.Ledger.Any(func(m *ledger.Mark) bool {
		return m.Kind == ledger.Alert && m.Agent && m.Strong && m.Shares(episode) && hasGrown(f, m, false)
	})
}

// heardEnough applies the caps, for the audience that heard stands for.
func (d *decider) heardEnough(f *pattern.Finding, insist bool, heard func(*ledger.Mark) bool) string {
	if f.Confidence > 0 && f.Confidence < d.Settings.ConfidenceFloor {
		return whyUnsure
	}
	if d.repeating() {
		return ""
	}
	alerts, episode := d.Ledger.Alerts(), d.episode(f)
	// A weak alert does not settle an episode that has since become strong.
	settling := alerts.Where(func(m *ledger.Mark) bool { return heard(m) && (m.Strong || !f.Strong()) && m.Shares(episode) })
	switch {
	case len(settling) > 0 && (f.Confidence > 0 || !f.Strong() || !hasGrown(f, &settling[len(settling)-1], insist)):
		return whyTold
	case f.Confidence > 0:
		if len(alerts.Where(func(m *ledger.Mark) bool { return heard(m) && isHeuristic(m.Name) })) >= heuristicCap {
			return whyCapped
		}
	case !f.Strong() && alerts.Any(func(m *ledger.Mark) bool { return m.Name == f.Pattern && !m.Strong }):
		return whyCapped
	}
	return ""
}

// hasGrown reports whether an episode has grown enough to be told again: it has doubled or, with
// insist, grown at all. Another pattern's count is no measure below the three that make a loop.
func hasGrown(f *pattern.Finding, told *ledger.Mark, insist bool) bool {
	switch {
	case insist:
		return f.Count > told.Count
	case told.Name != f.Pattern:
		return f.Count >= 2*max(told.Count, 3)
	}
	return f.Count >= 2*max(told.Count, 2)
}

func isHeuristic(name string) bool { return pattern.Named(name).Confidence > 0 }

// episode returns the keys of a finding and of those that share a call with it. Weak
// findings gather calls from all over the window, so they do not join others up.
func (d *decider) episode(f *pattern.Finding) []uint32 {
	keys := slices.Clone(f.Keys)
	for i := range d.findings {
		if other := &d.findings[i]; other.Strong() && ledger.Overlap(other.Keys, keys) {
			keys = append(keys, other.Keys...)
		}
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}
