package detect

import (
	"slices"

	"sessionhealth/config"
)

const (
	// heuristicCap is how many alerts the patterns with a confidence may raise in a session.
	heuristicCap = 2
	// maxListed bounds the list at Stop. What is left over waits for the next.
	maxListed = 5
)

func (f *Finding) alert() Alert {
	return Alert{Pattern: f.Pattern, Evidence: f.Evidence, Detail: f.Detail, Recipe: f.Recipe, Line: f.Line}
}

func (f *Finding) text() string { return f.Pattern + ": " + f.Detail + ". " + f.Recipe }

// logFindings logs each finding once, and once more if it has become strong. In mid-turn
// a weak one may still do so, and waits.
func (d *decider) logFindings() {
	for _, f := range slices.Backward(d.findings) {
		logged := d.Ledger.any(func(m *Mark) bool {
			return m.Kind == markLogged && m.Name == f.Pattern && (m.Strong || !f.strong()) && m.shares(f.keys)
		})
		if !logged && (f.strong() || d.run.Moment != MidTurn) {
			d.Log = append(d.Log, f.alert())
			d.Logged = append(d.Logged, Mark{Kind: markLogged, Time: d.run.Now, Name: f.Pattern, Keys: f.keys, Strong: f.strong()})
		}
	}
}

// pushFinding raises the most urgent finding that is going on and that the agent has not heard of.
func (d *decider) pushFinding() bool {
	byRank := slices.Clone(d.findings)
	slices.SortStableFunc(byRank, func(a, b Finding) int { return b.rank - a.rank })
	for i := range byRank {
		f := &byRank[i]
		loud := f.strong() || f.Confidence > 0
		eligible := !f.Ended && (f.strong() || d.run.Moment == AtPrompt && (loud || f.Pattern == staleReadName))
		if !eligible || !d.due(f, toAgent) {
			continue
		}
		a := f.alert()
		a.Agent = f.text()
		if loud && d.due(f, toPerson) || d.Settings.Alerts == config.AlertsAll {
			a.Person = f.text()
		}
		d.raise(a, Mark{Keys: d.episode(f), Count: f.Count})
		return true
	}
	return false
}

// listFindings tells the person what is new to them. Anything said to the agent at Stop
// would force another turn.
func (d *decider) listFindings() {
	for i := range d.findings {
		f := &d.findings[i]
		waitsForAgent := f.Pattern == staleReadName && !f.strong() && !f.Ended
		if d.repeating() || len(d.Alerts) < maxListed && !waitsForAgent && d.due(f, toPerson) {
			a := f.alert()
			a.Person = f.text()
			d.raise(a, Mark{Keys: d.episode(f), Count: f.Count})
		}
	}
}

func toAgent(m *Mark) bool  { return m.Agent }
func toPerson(m *Mark) bool { return m.Person }

// due reports whether a finding should be told to the audience that heard stands for.
func (d *decider) due(f *Finding, heard func(*Mark) bool) bool {
	if f.Confidence > 0 && f.Confidence < d.Settings.ConfidenceFloor {
		return false
	}
	if d.repeating() {
		return true
	}
	alerts := d.Ledger.where(func(m *Mark) bool { return m.Kind == markAlert })
	episode := d.episode(f)
	// A weak alert does not settle an episode that has since become strong.
	settling := alerts.where(func(m *Mark) bool { return heard(m) && (m.Strong || !f.strong()) && m.shares(episode) })
	switch {
	case f.Confidence > 0:
		return len(settling) == 0 && len(alerts.where(func(m *Mark) bool { return heard(m) && isHeuristic(m.Name) })) < heuristicCap
	case !f.strong():
		return len(settling) == 0 && !alerts.any(func(m *Mark) bool { return m.Name == f.Pattern && !m.Strong })
	case len(settling) == 0:
		return true
	}
	// It is told again when it has doubled. Another pattern's count is no measure below the
	// three that make a loop.
	latest := settling[len(settling)-1]
	if latest.Name != f.Pattern {
		return f.Count >= 2*max(latest.Count, 3)
	}
	return f.Count >= 2*latest.Count
}

func isHeuristic(pattern string) bool {
	return slices.ContainsFunc(detectors, func(d *detector) bool { return d.name == pattern && d.confidence > 0 })
}

// episode returns the keys of a finding and of those that share a call with it. Weak
// findings gather calls from all over the window, so they do not join others up.
func (d *decider) episode(f *Finding) []uint32 {
	keys := slices.Clone(f.keys)
	for i := range d.findings {
		if other := &d.findings[i]; other.strong() && overlap(other.keys, keys) {
			keys = append(keys, other.keys...)
		}
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}
