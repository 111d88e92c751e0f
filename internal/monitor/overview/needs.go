package overview

import (
	"cmp"

	"sessionhealth/internal/notify"
	"sessionhealth/internal/sessionstate"
)

// Needs follows which sessions need the person, from one look at the list to the next.
type Needs struct {
	// reasons holds why each session that has been seen needs the person, or nothing.
	reasons map[string]string
}

// News returns a notice for each session that has come to need the person. The first list has no news.
func (n *Needs) News(list []Summary) (notices []notify.Notice) {
	first := n.reasons == nil
	if first {
		n.reasons = map[string]string{}
	}
	for i := range list {
		s, text := &list[i], ""
		switch s.State {
		case sessionstate.NeedsYou:
			text = "It waits for you: " + s.Reason
		case sessionstate.Stopped:
			text = "It has stopped: " + s.Reason
		}
		if !first && text != "" && text != n.reasons[s.Session.ID] {
			notices = append(notices, notify.Notice{SessionID: s.Session.ID, Name: cmp.Or(s.Name, s.Goal), Project: s.Project, Pattern: s.State, Text: text})
		}
		n.reasons[s.Session.ID] = text
	}
	return notices
}
