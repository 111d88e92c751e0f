package insights

import (
	"fmt"
	"slices"
	"sort"
	"strings"
	"time"

	"sessionhealth/internal/insights/digest"
)

const kindHabit = "habit"

// Habit is what a model saw in a project's prompts. Its quotes have been checked, and its texts made safe.
type Habit struct {
	Title, Rule string
	Evidence    []Evidence
	// WrittenIn names the instructions file if that has the rule already, and Enforce is then a hook
	// or a check that the model proposed, if it did.
	WrittenIn, Enforce string
	// MayBeNewer is set if that file has changed since the evidence, and the rule may have come only then.
	MayBeNewer bool
}

// Reading is the part of a session that a model is to read.
type Reading struct {
	Session
	// Findings are its episodes of trouble.
	Findings []Episode
	owns     []bool
}

// Owns reports whether a line is the session's own, and not a copy of one that another session has.
func (r *Reading) Owns(line int) bool { return r.owns[turnAt(r.Digest, line)] }

func turnAt(d *digest.Digest, line int) int {
	return max(sort.Search(len(d.Turns), func(i int) bool { return d.Turns[i].Line > line })-1, 0)
}

// Readings lists the sessions of the period, the one that was last active at the end. Each is read
// whole, so that what is sent does not change as the start of the period moves through it.
func Readings(sessions []Session, scope Scope) (list []Reading) {
	h := newHistory(sessions, scope)
	for _, m := range h.members {
		if m.isSubagent() || !h.isActive(m) {
			continue
		}
		r := Reading{Session: m.Session, owns: m.owns}
		for i := range m.Notes {
			if n := &m.Notes[i]; n.Kind == digest.Trouble && m.owns[n.Turn] {
				r.Findings = append(r.Findings, Episode{n.Key, Evidence{SessionID: m.ID, Line: n.Line}})
			}
		}
		list = append(list, r)
	}
	return list
}

// habits turns those with evidence from enough sessions into suggestions.
func (h *history) habits() (found []Suggestion) {
	if len(h.Habits) == 0 {
		return nil
	}
	byID := map[string]*member{}
	for _, m := range h.members {
		byID[m.ID] = m
	}
	for _, habit := range h.Habits {
		var g group
		for _, e := range habit.Evidence {
			if m := byID[e.SessionID]; m != nil {
				turn := turnAt(m.Digest, e.Line)
				g = append(g, sighting{member: m, turn: turn, line: e.Line, at: m.Turns[turn].At, note: &digest.Note{Quote: e.Quote}})
			}
		}
		if g.sessions() < LeastSessions {
			continue
		}
		if habit.WrittenIn == "" {
			found = append(found, h.suggest(kindHabit, g, habit.Title, "Add to "+strings.Join(instructionsOf(g), " and "), "- "+habit.Rule))
			continue
		}
		change := fmt.Sprintf("%s has this rule, and it keeps being broken: %s\nEnforce it with a hook or a check, and show me the change first.", habit.WrittenIn, habit.Rule)
		if habit.Enforce != "" {
			change += " One way: " + habit.Enforce
		}
		if habit.MayBeNewer {
			change += fmt.Sprintf("\nIf git shows that the rule was added after %s, leave it at that.", time.Unix(g.latest().at, 0).In(h.Until.Location()).Format(time.DateOnly))
		}
		s := h.suggest(kindHabit, g, fmt.Sprintf("Already written in %s, and still broken: %s", habit.WrittenIn, habit.Title), "Ask the agent", change)
		s.WrittenIn = habit.WrittenIn
		found = append(found, s)
	}
	return found
}

func instructionsOf(g group) (files []string) {
	for _, s := range g {
		files = append(files, s.Host.InstructionsFile(false))
	}
	slices.Sort(files)
	return slices.Compact(files)
}
