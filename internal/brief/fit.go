package brief

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// An entry is one bullet.
type entry struct {
	text string
	// rank orders a section's entries for the room: the lowest is taken first.
	rank int
	// grow, if set, writes the entry again with that many more bytes to spend.
	grow func(more int) string
	// reserved is set for one that comes before any section's share.
	reserved bool
	shown    bool
}

// A block is a section that may be cut short. It shows its entries in the order in which it has them.
type block struct {
	heading string
	bullet  string
	entries []entry
	// share is the percentage of the room that it is sure of, so that no section starves another.
	share int
	used  int
}

// newestWin makes entries of a list that has the oldest first.
func newestWin(list []string) (entries []entry) {
	for i, text := range list {
		entries = append(entries, entry{text: text, rank: -i})
	}
	return entries
}

func firstWin(list []string) (entries []entry) {
	for i, text := range list {
		entries = append(entries, entry{text: text, rank: i})
	}
	return entries
}

// fit writes at most limit bytes. Each section gets its share, and what is left goes to the sections
// in order, and then to the entries that were abridged. What does not fit is counted, and rest says
// where to find it.
func fit(lead string, sections []*block, rest string, limit int) string {
	const note = "\n%d more entries did not fit: %s.\n"
	room := limit - len(lead) - len(note) - len(rest) - len("9999")
	// The first entry of the first section is the latest request, which is always reserved.
	for i, e := range sections[0].ranked() {
		if i == 0 || e.reserved {
			room -= sections[0].take(e, room)
		}
	}
	sections[0].used = 0
	whole := room
	for _, s := range sections {
		room -= s.fill(min(whole*s.share/100, room))
	}
	for _, s := range sections {
		if s.used == 0 { // its first entry was larger than its share
			room -= s.takeOne(room)
		}
	}
	for _, s := range sections {
		room -= s.fill(room)
	}
	for _, s := range sections {
		room -= s.expand(room)
	}

	var out strings.Builder
	out.WriteString(lead)
	left := 0
	for _, s := range sections {
		left += s.write(&out)
	}
	if left > 0 {
		fmt.Fprintf(&out, note, left, rest)
	}
	return out.String()
}

func (s *block) ranked() (order []*entry) {
	for i := range s.entries {
		order = append(order, &s.entries[i])
	}
	slices.SortStableFunc(order, func(a, b *entry) int { return cmp.Compare(a.rank, b.rank) })
	return order
}

// take shows an entry if there is room, and returns what that cost.
func (s *block) take(e *entry, room int) int {
	cost := len(s.line(e.text))
	if !slices.ContainsFunc(s.entries, func(e entry) bool { return e.shown }) {
		cost += len(s.heading) + len("\n\n")
	}
	if e.shown || cost > room {
		return 0
	}
	e.shown, s.used = true, s.used+cost
	return cost
}

func (s *block) takeOne(room int) int {
	if order := s.ranked(); len(order) > 0 {
		return s.take(order[0], room)
	}
	return 0
}

// fill stops at the first entry that does not fit. Going on to shorter ones would show an old
// entry without the newer one that overrules it.
func (s *block) fill(room int) (spent int) {
	for _, e := range s.ranked() {
		if spent += s.take(e, room-spent); !e.shown {
			break
		}
	}
	return spent
}

func (s *block) expand(room int) (spent int) {
	for _, e := range s.ranked() {
		if e.shown && e.grow != nil {
			longer := e.grow(room - spent)
			if cost := len(s.line(longer)) - len(s.line(e.text)); cost <= room-spent {
				e.text, spent = longer, spent+cost
			}
		}
	}
	return spent
}

// write returns how many entries it left out.
func (s *block) write(out *strings.Builder) (left int) {
	heading := "\n" + s.heading + "\n"
	for _, e := range s.entries {
		if !e.shown {
			left++
			continue
		}
		out.WriteString(heading + s.line(e.text))
		heading = ""
	}
	return left
}

func (s *block) line(text string) string { return bulletLine(s.bullet, text) }
