package insights

import (
	"cmp"
	"slices"
	"time"

	"sessionhealth/internal/insights/digest"
)

// history is the sessions with their copies sorted out.
type history struct {
	Scope
	// members holds the oldest first.
	members []*member
	// notes holds those of the period by their kind.
	notes map[digest.Kind][]sighting
}

// member is one transcript of a history.
type member struct {
	Session
	// owns says which of its turns count here, and not in a copy.
	owns []bool
	// kin leads to the member that stands for a session and all its forks and subagents.
	kin *member
}

func (m *member) family() *member {
	for m.kin != nil {
		m = m.kin
	}
	return m
}

func (m *member) join(other *member) {
	if a, b := m.family(), other.family(); a != b {
		a.kin = b
	}
}

// lastActive is in Unix seconds.
func lastActive(d *digest.Digest) int64 { return d.Turns[len(d.Turns)-1].At }

func newHistory(sessions []Session, scope Scope) *history {
	h := &history{Scope: scope, notes: map[digest.Kind][]sighting{}}
	sessions = slices.Clone(sessions)
	slices.SortFunc(sessions, func(a, b Session) int {
		return cmp.Or(cmp.Compare(lastActive(a.Digest), lastActive(b.Digest)), cmp.Compare(a.ID, b.ID))
	})
	byID := map[string]*member{}
	for _, s := range sessions {
		m := &member{Session: s}
		h.members, byID[s.ID] = append(h.members, m), m
	}
	for _, m := range h.members {
		if parent := byID[m.Parent]; parent != nil && m.isSubagent() {
			m.join(parent)
		}
	}
	h.sortOutCopies()
	for _, m := range h.members {
		// A subagent's prompts are not the person's, and its lines are not the session's.
		for i := range m.Notes {
			if n := &m.Notes[i]; !m.isSubagent() && h.counts(m, n.Turn) {
				h.notes[n.Kind] = append(h.notes[n.Kind], sighting{member: m, line: n.Line, at: m.Turns[n.Turn].At, cost: m.CostOf(n), tokens: n.Tokens, note: n})
			}
		}
	}
	return h
}

// sortOutCopies gives each turn to one transcript, and joins the transcripts that share one. A fork
// may have only the start of a turn, so the longest copy counts.
func (h *history) sortOutCopies() {
	type place struct {
		*member
		turn int
	}
	owners := map[uint64]place{}
	for _, m := range h.members {
		m.owns = make([]bool, len(m.Turns))
		for i := range m.Turns {
			t := &m.Turns[i]
			owner, known := owners[t.Key]
			if t.Key == 0 {
				m.owns[i] = i > 0 // a last prompt that got no reply
				continue
			}
			if known {
				m.join(owner.member)
				if t.Copied || owner.owns[owner.turn] && t.Replies <= owner.Turns[owner.turn].Replies {
					continue
				}
				owner.owns[owner.turn] = false
			}
			owners[t.Key], m.owns[i] = place{m, i}, !t.Copied
		}
	}
}

func (m *member) hasTurn(i int, since, until time.Time) bool {
	return m.owns[i] && m.Turns[i].At >= since.Unix() && m.Turns[i].At < until.Unix()
}

// counts reports whether a turn is a transcript's own, and in the period.
func (h *history) counts(m *member, turn int) bool { return m.hasTurn(turn, h.Since, h.Until) }

func (h *history) isActive(m *member) bool {
	for i := range m.Turns {
		if h.counts(m, i) {
			return true
		}
	}
	return false
}

// projectOf is equal for the sessions of one project.
func (h *history) projectOf(m *member) string {
	if h.EveryProject {
		return m.Project
	}
	return ""
}
