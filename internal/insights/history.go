package insights

import (
	"cmp"
	"slices"
	"time"

	"sessionhealth/internal/insights/digest"
	"sessionhealth/internal/wording"
)

// history is the sessions with their copies sorted out.
type history struct {
	Scope
	// members holds the oldest first.
	members []*member
	// notes holds those of the period by their kind.
	notes map[digest.Kind][]sighting
	// sessions and spent are the period's, and starts holds when each project's sessions began, in order.
	sessions int
	spent    int64
	starts   map[string][]int64
	// whole is set if this is one project of several.
	whole *history
	// These keep the work of usedNames, lastRun and readRequest.
	used []string
	ran  map[[2]string]int64
	read map[string]wording.Request
}

// member is one transcript of a history.
type member struct {
	Session
	// owns says which of its turns count here, and not in a copy.
	owns []bool
	// kin leads to the member that stands for a session and all its forks and subagents.
	kin *member
	// spent is the cost of its turns that count.
	spent int64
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
	h := &history{Scope: scope, read: map[string]wording.Request{}}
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
		for i := range m.Turns {
			if h.counts(m, i) {
				m.spent += m.Turns[i].Cost
			}
		}
	}
	h.index()
	return h
}

// byProject returns the history of each project.
func (h *history) byProject() (list []*history) {
	if len(h.starts) <= 1 {
		return []*history{h}
	}
	projects := map[string]*history{}
	for _, m := range h.members {
		if projects[m.Project] == nil {
			projects[m.Project] = &history{Scope: h.Scope, whole: h, read: h.read}
			list = append(list, projects[m.Project])
		}
		projects[m.Project].members = append(projects[m.Project].members, m)
	}
	for _, project := range list {
		project.index()
	}
	return list
}

// index works out once what every rule asks for.
func (h *history) index() {
	h.notes, h.starts, h.sessions = map[digest.Kind][]sighting{}, map[string][]int64{}, h.totals(h.Since, h.Until).Sessions
	for _, m := range h.members {
		h.spent += m.spent
		if m.kin == nil && lastActive(m.Digest) >= h.Since.Unix() {
			h.starts[h.projectOf(m)] = append(h.starts[h.projectOf(m)], m.Turns[0].At)
		}
		// A subagent's prompts are not the person's, and its lines are not the session's.
		for i := range m.Notes {
			if n := &m.Notes[i]; !m.isSubagent() && h.counts(m, n.Turn) {
				h.notes[n.Kind] = append(h.notes[n.Kind], sighting{member: m, turn: n.Turn, line: n.Line, at: m.Turns[n.Turn].At, cost: m.CostOf(n), tokens: n.Tokens, note: n})
			}
		}
	}
	for _, starts := range h.starts {
		slices.Sort(starts)
	}
}

// sortOutCopies gives each turn to one transcript, and joins the transcripts that share one. A fork
// may have only the start of a turn, so the longest copy counts.
func (h *history) sortOutCopies() {
	type turnOf struct {
		*member
		turn int
	}
	owners := map[uint64]turnOf{}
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
			owners[t.Key], m.owns[i] = turnOf{m, i}, !t.Copied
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
