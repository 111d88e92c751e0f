package render

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"sessionhealth/internal/monitor"
)

// Sessions writes the table of `sessions` and `watch`.
func (t Text) Sessions(list []monitor.Summary, everyProject bool, now time.Time) {
	if len(list) == 0 {
		t.Hang("", "No sessions found. --all looks in every project.")
		return
	}
	const layout = "%-8.8s %4s  %s %9s %s %5s  %s"
	t.Heading(fmt.Sprintf(layout, "SESSION", "AGE", "CONTEXT ", "TOKENS", "LEVEL   ", "SCORE", "PATTERN OR GOAL"))
	for _, s := range list {
		age := age(now.Sub(s.Modified))
		if s.Error != "" {
			t.row("%-8.8s %4s  %s", clean(s.Session.ID), age, t.paint(red, "cannot be read as a transcript"))
			continue
		}
		about := t.paint(dim, s.Goal)
		if len(s.Patterns) > 0 {
			about = t.paint(yellow, strings.Join(s.Patterns, ", "))
		}
		if everyProject {
			about = cmp.Or(s.Project[strings.LastIndexAny(s.Project, `/\`)+1:], "?") + ": " + about
		}
		word, style := urgency(s.Level, s.Capacity)
		t.row(layout, s.Session.ID, age, t.paint(style, fill(&s, 8)), fraction(&s), t.paint(style, fmt.Sprintf("%-8s", word)), fmt.Sprint(s.Quality.Score), about)
	}
}

// StatusLine writes the one line for the host's status bar.
func (t Text) StatusLine(s *monitor.Summary) {
	word, style := urgency(s.Level, s.Capacity)
	parts := []string{t.paint(style, fill(s, 10)) + " " + fraction(s), t.paint(style, word)}
	if turns := s.Pressure.TurnsLeft; turns != nil {
		parts = append(parts, "~"+plural(*turns, "turn")+" left")
	}
	if len(s.Patterns) > 0 {
		parts = append(parts, t.paint(yellow, s.Patterns[0]))
	}
	t.line("%s", strings.Join(parts, " · "))
}

func fill(s *monitor.Summary, width int) string {
	return bar(*cmp.Or(s.ContextTokens, new(0)), s.Window, width)
}

func fraction(s *monitor.Summary) string {
	return known(s.ContextTokens, short) + "/" + short(s.Window)
}

func age(d time.Duration) string {
	switch {
	case d < time.Minute:
		return "now"
	case d < time.Hour:
		return fmt.Sprintf("%dm", int(d.Minutes()))
	case d < 48*time.Hour:
		return fmt.Sprintf("%dh", int(d.Hours()))
	}
	return fmt.Sprintf("%dd", int(d.Hours()/24))
}
