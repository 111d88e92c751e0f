package brief

import (
	"slices"
	"strings"

	"sessionhealth/detect"
	"sessionhealth/internal/untrusted"
)

const (
	// usualSaying is the room that an earlier saying starts with, oldSaying that of one which is not
	// recent, longBrief that of the last long one, and longestSaying what any may grow to.
	usualSaying   = 700
	oldSaying     = 300
	longBrief     = 1500
	longestSaying = 3000
	// recentSayings are kept before any older rule, as they say what the work is now.
	recentSayings = 5
	gap           = " […] "
)

// latestRequest returns the index of the last thing that the agent was asked for, or -1.
func latestRequest(sayings []detect.Saying) int {
	last := -1
	for i, s := range sayings {
		if s.IsRequest() && (!s.Routine || last < 0 || sayings[last].Routine) {
			last = i
		}
	}
	return last
}

// wordEntries gives the person's words in order, less those that the summary quotes.
func (m *Material) wordEntries(sayings []detect.Saying, known summary, limit int) (entries []entry) {
	latest, lastLong := latestRequest(sayings), -1
	for i, s := range sayings {
		if i != latest && len(s.Text) > longBrief && !s.IsCommandText() {
			lastLong = i
		}
	}
	// A member's first assignment stands until it is shut down, so the latest message shares the room with it.
	assignment := slices.IndexFunc(sayings, func(s detect.Saying) bool { return s.IsLeads() && s.IsRequest() && !s.Routine })
	forLatest := limit
	if assignment >= 0 && assignment != latest {
		forLatest -= 2 * min(len(sayings[assignment].Text), limit/4)
	}
	for i, s := range sayings {
		lead, age := m.shorten(leadOf(&s, i == latest)), len(sayings)-i
		switch {
		case i == latest:
			entries = append(entries, latestEntry(lead, &s, known, forLatest))
		case s.Routine && i < latest, known.quotes(s.Text):
		default:
			e := entry{rank: age}
			if age > recentSayings && (i == 0 || i == lastLong || s.Binding && !s.Lifted) {
				e.rank = recentSayings + 1
			} else if age > recentSayings {
				e.rank = age + len(sayings)
			}
			room := usualSaying
			most := longestSaying
			switch {
			case i == assignment:
				e.rank, e.reserved, room, most = 1, true, limit/3, limit
			case s.IsCommandText() && s.Settled:
			case s.IsCommandText(), s.IsLeads() && i == lastLong:
				room, most = longBrief, limit
			case i > latest: // it amends the request in force
				room = longestSaying
			case s.Settled:
				most = longBrief
			case i == lastLong:
				room = longBrief
			case age > recentSayings && i > 0:
				room = oldSaying
			}
			if e.text = abridge(&s, known, room); e.text == "" {
				continue
			}
			size := len(e.text)
			e.text = lead + e.text
			e.grow = func(more int) string { return lead + abridge(&s, known, min(max(size+more, room), most)) }
			entries = append(entries, e)
		}
	}
	// Among the old rules too, the newest win.
	for i := range entries {
		entries[i].rank = entries[i].rank*len(entries) - i
	}
	return entries
}

// latestEntry gives the latest request whole, unless it would take nearly all the room.
func latestEntry(lead string, s *detect.Saying, known summary, limit int) entry {
	switch {
	case len(s.Text) > longestSaying && known.quotes(s.Text):
		return entry{text: lead + untrusted.Cut(s.Text, usualSaying) + " (the summary quotes the rest)"}
	case len(s.Text) <= limit*3/4 && (!s.IsPlan() || len(s.Text) <= limit/2):
		return entry{text: lead + s.Text}
	}
	text := abridge(s, known, limit/2)
	return entry{text: lead + text, grow: func(more int) string { return lead + abridge(s, known, len(text)+more) }}
}

func leadOf(s *detect.Saying, latest bool) string {
	var marks []string
	if latest {
		marks = append(marks, "LATEST REQUEST")
	}
	if how := s.How(); how != "" {
		marks = append(marks, how)
	}
	if s.Lifted {
		marks = append(marks, "a rule in this was lifted later")
	}
	if len(marks) == 0 {
		return ""
	}
	return "(" + strings.Join(marks, "; ") + ") "
}

// abridge returns a saying whole if it fits, or else its best parts in order, with each gap marked.
// It is empty if the summary quotes all that is worth keeping.
func abridge(s *detect.Saying, known summary, room int) string {
	if len(s.Text) <= min(room, usualSaying) {
		return s.Text
	}
	const shortestCut = 120
	order := make([]int, len(s.Parts))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return int(s.Parts[a].Rank) - int(s.Parts[b].Rank) })
	kept, isNew := make([]string, len(s.Parts)), false
	longest := max(room/2, shortestCut) // one endless sentence must not take all the room
	for _, i := range order {
		part := &s.Parts[i]
		quoted := known.quotes(part.Text)
		if part.IsFiller() || quoted && i > 0 { // the opening says what the rest belongs to
			continue
		}
		if text := bothEnds(part.Text, longest); len(text)+len(gap) <= room {
			kept[i], room, isNew = text, room-len(text)-len(gap), isNew || !quoted
		}
	}
	if !isNew {
		return ""
	}
	var out strings.Builder
	for i, text := range kept {
		if text != "" {
			out.WriteString(text + " ")
		} else if i == 0 || kept[i-1] != "" {
			out.WriteString(gap[1:])
		}
	}
	return strings.TrimSpace(out.String())
}

// bothEnds cuts the middle out of a text, since a request often ends in its order.
func bothEnds(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	end := (limit - len(gap)) / 2
	return strings.ToValidUTF8(text[:end]+gap+text[len(text)-end:], "")
}
