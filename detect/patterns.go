package detect

import (
	"slices"

	"sessionhealth/config"
	"sessionhealth/detect/internal/alert"
	"sessionhealth/detect/internal/pattern"
)

// The two grades of evidence.
const (
	Strong = pattern.Strong
	Weak   = pattern.Weak
)

// Finding is what a detector saw.
type Finding = pattern.Finding

// Pattern describes something that can be turned off.
type Pattern struct {
	Name string `json:"name"`
	Doc  string `json:"description"`
}

// Patterns lists every pattern, and the other alerts that can be turned off, in the order that
// config.Load expects.
func Patterns() (list []Pattern) {
	for _, d := range pattern.All {
		list = append(list, Pattern{d.Name, d.Doc})
	}
	for _, s := range alert.Switches {
		list = append(list, Pattern{s.Name, s.Doc})
	}
	return list
}

// Rules is Patterns in the form that config.LoadFor takes.
func Rules() (rules []config.Rule) {
	for _, p := range Patterns() {
		d := pattern.Named(p.Name)
		rules = append(rules, config.Rule{Name: p.Name, Listed: d.Is(pattern.Listed), Options: d.Options})
	}
	return rules
}

// Findings returns what holds in the recent calls and prompts: strong before weak, going
// on before ended, and then the latest first.
func (s Session) Findings() []Finding {
	findings := pattern.Find(s.State.tracker.History, &s.State.saved.Evidence, s.State.memories, s.Settings, s.gauge().Window().Tokens)
	return slices.DeleteFunc(findings, func(f Finding) bool { return s.State.onlyTrouble && !f.Trouble() })
}

// DistinctFindings is Findings with each loop given once, unless the setting `alerts` asks for all.
func (s Session) DistinctFindings() []Finding {
	if s.Settings.Alerts == config.AlertsAll {
		return s.Findings()
	}
	return pattern.Distinct(s.Findings())
}

// AdviseOn names the next step for a list that Findings returned.
func AdviseOn(findings []Finding) string { return pattern.Advise(findings) }
