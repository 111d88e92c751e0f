package detect

import (
	"fmt"
	"slices"
)

// Status is a session's health in brief.
type Status struct {
	ContextTokens *int    `json:"contextTokens"`
	Window        int     `json:"window"`
	Level         string  `json:"level"`
	Capacity      string  `json:"capacity"`
	Quality       Quality `json:"quality"`
	Mode          string  `json:"mode"`
	Prompts       int     `json:"prompts"`
	Calls         int     `json:"calls"`
	Failures      int     `json:"failures"`
	Compactions   int     `json:"compactions"`
	// Patterns names those whose episodes are going on, the strong first.
	Patterns []string `json:"patterns"`
	Advice   string   `json:"advice"`
}

// Status sums the session up.
func (s Session) Status() Status {
	p, findings, t := s.Pressure(), s.Findings(), s.State.Totals
	strong, weak := activePatterns(findings)
	status := Status{
		ContextTokens: p.Tokens, Window: p.Window, Level: p.Level, Capacity: p.Capacity,
		Quality: s.quality(&p, findings), Mode: s.Activity().Mode,
		Prompts: t.Prompts, Calls: t.Calls, Failures: t.Failures, Compactions: p.Compactions,
		Patterns: append(append([]string{}, strong...), weak...), Advice: p.Advice,
	}
	if len(strong) > 0 {
		if status.Advice = findings[0].Recipe; rankOf(&p) > 0 {
			status.Advice += " " + p.Advice
		}
	}
	return status
}

// AdviseOn names the next step for a list that Findings returned.
func AdviseOn(findings []Finding) string {
	i := slices.IndexFunc(findings, func(f Finding) bool { return !f.Ended })
	switch {
	case len(findings) == 0:
		return "No pattern holds in the recent calls. Keep working."
	case i < 0:
		return "These episodes have ended. Keep working."
	case !findings[i].strong():
		return fmt.Sprintf("Only weak signs are going on. Keep working. For %s: %s", findings[i].Pattern, findings[i].Recipe)
	}
	return findings[i].Recipe
}
