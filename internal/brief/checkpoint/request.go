package checkpoint

import (
	"strings"

	"sessionhealth/detect"
	"sessionhealth/internal/plumbing/problem"
	"sessionhealth/internal/untrusted"
)

const (
	maxEntries = 100
	nameLimit  = 80
)

// Request is what the agent or the person adds to a checkpoint.
type Request struct {
	Goal, Name                                     string
	Decisions, Pending, Context, Unresolved, Facts []string
}

// CleanName returns a thread's name as it is stored.
func CleanName(name string) string { return untrusted.Identifier(name, nameLimit) }

// Brief makes each entry one clean line. It refuses one that it would have to cut to limit bytes.
func (r *Request) Brief(limit int) (detect.Brief, error) {
	var errs []error
	line := func(key, text string) string {
		if len(strings.Join(strings.Fields(text), " ")) > limit {
			errs = append(errs, problem.New("an entry of %s is over %d bytes, so nothing was saved", key, limit).WithHint("shorten it, or split it up"))
		}
		return cleanEntry(text, limit)
	}
	list := func(key string, entries []string) []string {
		if len(entries) > maxEntries {
			errs = append(errs, problem.New("%s has %d entries, so nothing was saved", key, len(entries)).WithHint("give %d at most", maxEntries))
		}
		lines := entries[:0:0] // a list that was left out stays nil
		for _, entry := range entries {
			if entry = line(key, entry); entry != "" {
				lines = append(lines, entry)
			}
		}
		return lines
	}
	b := detect.Brief{
		Goal: line("goal", r.Goal), Facts: list("facts", r.Facts), Decisions: list("decisions", r.Decisions),
		Pending: list("pending", r.Pending), Context: list("context", r.Context), Unresolved: list("unresolved", r.Unresolved),
	}
	if len(errs) > 0 {
		return b, errs[0]
	}
	return b, nil
}
