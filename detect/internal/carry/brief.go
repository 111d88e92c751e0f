package carry

import (
	"cmp"
	"slices"
	"strings"

	"sessionhealth/internal/plumbing/bounded"
	"sessionhealth/internal/untrusted"
)

// Brief is what an agent needs to carry on with a session's work. Every entry is one line.
type Brief struct {
	Goal string `json:"goal,omitempty"`
	// Requests are the person's latest, which in a long session say more than the first.
	Requests  []string `json:"requests,omitempty"`
	Branch    string   `json:"branch,omitempty"`
	Facts     []string `json:"facts,omitempty"`
	Decisions []string `json:"decisions,omitempty"`
	Pending   []string `json:"pending,omitempty"`
	// Unticked is set if Pending is from a plan or a list, so that some of it may be done.
	Unticked   bool     `json:"unticked,omitempty"`
	Context    []string `json:"context,omitempty"`
	Unresolved []string `json:"unresolved,omitempty"`
	// Files are the modified files, the latest first.
	Files []string `json:"files,omitempty"`
}

// Brief derives the brief from the transcript alone.
func (s Session) Brief() Brief {
	m := &s.Work.Memory
	b := Brief{
		Goal: m.Goal, Requests: slices.Clone(m.Requests), Facts: slices.Clone(m.Facts),
		Unticked: !m.Tracked && len(m.Tasks) > 0, Files: slices.Clone(m.Files),
	}
	slices.Reverse(b.Files)
	for _, d := range m.Decisions {
		b.Decisions = append(b.Decisions, d.Text)
	}
	for _, t := range m.Tasks {
		b.Pending = append(b.Pending, t.Title)
	}
	for _, f := range m.Faults {
		b.Unresolved = append(b.Unresolved, f.Text)
	}
	return b
}

// Hide returns the brief without the known secrets. An entry may be older than the event that gave one away.
func (b Brief) Hide(secrets *untrusted.Known) Brief {
	b.Goal = secrets.Hide(b.Goal)
	for _, list := range []*[]string{&b.Requests, &b.Facts, &b.Decisions, &b.Pending, &b.Context, &b.Unresolved} {
		*list = slices.Clone(*list)
		for i, entry := range *list {
			(*list)[i] = secrets.Hide(entry)
		}
	}
	return b
}

// Merge returns the brief with what the agent gave put first, and no entry twice.
func (b Brief) Merge(given Brief) Brief {
	b.Goal = cmp.Or(given.Goal, b.Goal)
	b.Facts = union(given.Facts, b.Facts)
	b.Decisions = union(given.Decisions, b.Decisions)
	b.Pending = union(given.Pending, b.Pending)
	b.Context = union(given.Context, b.Context)
	b.Unresolved = union(given.Unresolved, b.Unresolved)
	return b
}

// Update returns what the agent has given so far, after it gives more. Decisions and context
// add up. A list of pending or unresolved work replaces the one before, even if it is empty.
func (b Brief) Update(given Brief) Brief {
	const most = 30
	b.Goal = cmp.Or(given.Goal, b.Goal)
	b.Decisions = bounded.Last(union(b.Decisions, given.Decisions), max(most, len(given.Decisions)))
	b.Context = bounded.Last(union(b.Context, given.Context), max(most, len(given.Context)))
	if given.Pending != nil {
		b.Pending = given.Pending
	}
	if given.Unresolved != nil {
		b.Unresolved = given.Unresolved
	}
	return b
}

// Thread returns the brief of one thread of the session. A list that the agent gave stands
// alone, since the derived one mixes all the threads. The facts hold for every thread.
func (b Brief) Thread(given Brief) Brief {
	if given.Goal != "" {
		b.Requests = nil
	}
	if given.Decisions != nil {
		b.Decisions = nil
	}
	if given.Pending != nil {
		b.Pending, b.Unticked = nil, false
	}
	if given.Unresolved != nil {
		b.Unresolved = nil
	}
	return b.Merge(given)
}

// Empty reports whether there is nothing to carry on with.
func (b Brief) Empty() bool {
	return b.Goal == "" && len(b.Facts)+len(b.Decisions)+len(b.Pending)+len(b.Context)+len(b.Unresolved)+len(b.Files) == 0
}

func union(first, second []string) (list []string) {
	// The notes may hold thousands of facts, so this compares by key.
	seen := make(map[string]bool, len(first)+len(second))
	for _, entry := range slices.Concat(first, second) {
		if key := strings.ToLower(strings.TrimRight(entry, ".")); entry != "" && !seen[key] {
			seen[key] = true
			list = append(list, entry)
		}
	}
	return list
}
