package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"sessionhealth/detect"
	"sessionhealth/internal/cost"
	"sessionhealth/internal/monitor/overview"
	"sessionhealth/internal/plumbing/strs"
	"sessionhealth/internal/sessionstate"
)

// wideTerminal is the width from which a row has room for a bar and for its reason.
const wideTerminal = 120

var stateStyles = map[string]string{sessionstate.NeedsYou: bold + ";" + red, sessionstate.Stopped: red, sessionstate.Working: green, sessionstate.Ended: dim}

// Sessions writes the table of `sessions` and `watch`.
func (t Text) Sessions(list []overview.Summary, everyProject bool, now time.Time) {
	if len(list) == 0 {
		t.Hang("", "No sessions found. --all looks in every project.")
		return
	}
	wide, idWidth := t.Width == 0 || t.Width >= wideTerminal, distinctWidth(list)
	const layout = "%-*.*s %s %4s %s %s %5s %7s  %s"
	context := "  CONTEXT"
	if wide {
		context = " CONTEXT           "
	}
	t.Heading(fmt.Sprintf(layout, idWidth, idWidth, "SESSION", "STATE    ", "AGE", context, "LEVEL  ", "SCORE", "COST", "NAME"))
	for i := range list {
		s := &list[i]
		id, state, age := clean(s.Session.ID), t.paint(stateStyles[s.State], fmt.Sprintf("%-9s", s.State)), age(now.Sub(s.Modified))
		if s.Error != "" {
			t.row("%-*.*s %s %4s  %s", idWidth, idWidth, id, state, age, t.paint(red, "cannot be read as a transcript"))
			continue
		}
		name := truncate(cmp.Or(s.Name, s.Goal), 80)
		if everyProject {
			name = cmp.Or(strs.BaseName(s.Project), "?") + ": " + name
		}
		_, style := urgency(s.Level, s.Capacity)
		context, notes := fmt.Sprintf("%9s", fraction(s)), t.notes(s)
		if wide {
			context = " " + t.paint(style, fill(s, 8)) + " " + context
		}
		if wide && notes != "" {
			name, notes = truncate(name, 32)+" · "+notes, ""
		}
		t.row(layout, idWidth, idWidth, id, state, age, context, t.paint(style, fmt.Sprintf("%-7s", s.Level)), fmt.Sprint(s.Quality.Score), dollars(s.USD), name)
		if notes != "" {
			t.row("%*s └ %s", idWidth, "", notes)
		}
	}
}

// distinctWidth returns how much of each id must be shown to tell the sessions apart.
func distinctWidth(list []overview.Summary) int {
	width := 8
	for i := range list {
		for j := range i {
			a, b := list[i].Session.ID, list[j].Session.ID
			for a != b && width < min(len(a), len(b)) && a[:width] == b[:width] {
				width++
			}
		}
	}
	return width
}

// notes says why a session is in its state, unless that is plain, and what else is wrong with it.
func (t Text) notes(s *overview.Summary) string {
	var notes []string
	if s.Notable {
		notes = append(notes, t.paint(stateStyles[s.State], s.Reason))
	}
	if capacity := t.capacity(s); capacity != "" && s.State != sessionstate.Ended {
		notes = append(notes, capacity)
	}
	notes = append(notes, t.checkNotes(s)...)
	if len(s.Patterns) > 0 {
		notes = append(notes, t.paint(yellow, strings.Join(s.Patterns, ", ")))
	}
	return strings.Join(notes, " · ")
}

// capacity is named in full, because its words are easily taken for those of the level.
func (t Text) capacity(s *overview.Summary) string {
	if !slices.Contains([]string{detect.CapacityWarning, detect.CapacityCritical, detect.CapacityFull}, s.Capacity) {
		return ""
	}
	_, style := urgency(s.Level, s.Capacity)
	return t.paint(style, "capacity "+s.Capacity)
}

// StatusLine writes the one line for the host's status bar.
func (t Text) StatusLine(s *overview.Summary) {
	now := time.Now()
	_, style := urgency(s.Level, s.Capacity)
	parts := []string{t.paint(style, fill(s, 10)) + " " + fraction(s), cmp.Or(t.capacity(s), t.paint(style, s.Level))}
	if turns := s.Pressure.TurnsLeft; turns != nil {
		left := "~" + plural(*turns, "turn") + " left"
		// Beside a bar that is nearly empty, a small number of turns needs its reason.
		if at := s.Pressure.CompactAt; at < s.Window/2 {
			left += " to " + short(at)
		}
		parts = append(parts, left)
	}
	parts = append(parts, t.checkNotes(s)...)
	if s.Opinion != "" {
		parts = append(parts, t.paint(yellow, "second-opinion: "+truncate(clean(s.Opinion), 120)))
	} else if len(s.Patterns) > 0 {
		parts = append(parts, t.paint(yellow, s.Patterns[0]))
	}
	if s.USD != nil {
		parts = append(parts, dollars(s.USD))
	}
	if cache := t.countdown(&s.Outlook, now); cache != "" {
		parts = append(parts, cache)
	}
	limit := func(name string, l *cost.Limit) {
		if l != nil {
			parts = append(parts, t.paint(limitStyle(l), fmt.Sprintf("%s %d%%", name, int(l.UsedPercentage))))
		}
	}
	limit("5h", s.Limits.FiveHour)
	limit("7d", s.Limits.SevenDay)
	for _, l := range s.Limits.Others {
		limit(l.Name(), l)
	}
	t.line("%s", strings.Join(parts, " · "))
}

// countdown says how long the cache lasts, and what sending the context again will then cost.
func (t Text) countdown(o *cost.Outlook, now time.Time) string {
	price := short(o.Context) + " tokens"
	if o.ColdUSD != nil {
		price = dollars(o.ColdUSD)
	}
	switch {
	case o.Cold:
		return t.paint(yellow, "cache cold: "+price+" to go on")
	case o.ExpiresAt != nil:
		return fmt.Sprintf("cache %s (cold %s)", timeLeft(o.ExpiresAt.Sub(now)), price)
	}
	return ""
}

func fill(s *overview.Summary, width int) string {
	return bar(*cmp.Or(s.ContextTokens, new(0)), s.Window, width)
}

func fraction(s *overview.Summary) string {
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
