package monitor

import (
	"context"
	"iter"
	"maps"
	"slices"
	"time"

	"sessionhealth/detect"
	"sessionhealth/internal/cost"
	"sessionhealth/internal/event"
	"sessionhealth/internal/host"
	hosts "sessionhealth/internal/host/all"
	"sessionhealth/internal/plumbing/problem"
	"sessionhealth/internal/sessionstate"
)

// Summary is one line about a session.
type Summary struct {
	Session  Ref       `json:"session"`
	Host     string    `json:"host"`
	Project  string    `json:"project"`
	Modified time.Time `json:"modified"`
	Goal     string    `json:"goal"`
	sessionstate.Standing
	// USD is the cost so far, subagents included.
	USD *float64 `json:"usd"`
	detect.Status
	Pressure detect.Pressure `json:"pressure"`
	// Error says why the transcript could not be read.
	Error string `json:"error,omitempty"`
	// Cause is Error without its hint.
	Cause string `json:"-"`

	// Unreadable counts the lines that are damaged or that lack what the reader needs, Unknown
	// those of a type that it does not know, and Lines all of them.
	Unreadable int `json:"-"`
	Unknown    int `json:"-"`
	Lines      int `json:"-"`

	// Only Glance sets these.
	Outlook cost.Outlook `json:"-"`
	Limits  cost.Limits  `json:"-"`
}

func summarise(s *session) Summary {
	c := &s.cursor
	return Summary{
		Session: s.Envelope.Session, Host: c.Host, Project: c.Cwd, Status: s.Status(), Pressure: s.Pressure(),
		Unreadable: c.Skipped + c.Misshapen, Unknown: c.Unknown, Lines: c.Known + c.Unknown + c.Skipped,
	}
}

// Sessions sums up the latest sessions of the project, or of every project, newest first. It
// reads only those that it returns.
func (m *Monitor) Sessions(ctx context.Context, everyProject bool, limit int) ([]Summary, error) {
	list := []Summary{}
	for entry := range m.entries(everyProject) {
		if len(list) >= limit {
			break
		}
		summary, _ := m.summaryOf(ctx, entry)
		list = append(list, summary)
	}
	return list, ctx.Err()
}

func (m *Monitor) entries(everyProject bool) iter.Seq[host.Entry] {
	if everyProject {
		return hosts.Sessions(m.env, "")
	}
	return hosts.Sessions(m.env, m.Settings.Dirs.Project)
}

// summaryOf returns no session for a transcript that cannot be read.
func (m *Monitor) summaryOf(ctx context.Context, entry host.Entry) (Summary, *session) {
	ref := Ref{ID: entry.ID, TranscriptPath: entry.Path, ResolvedBy: "latest", MayBeNew: true}
	s, err := m.load(ctx, ref)
	if err != nil {
		cause, _ := problem.Split(err)
		return Summary{Session: ref, Modified: entry.Modified, Status: detect.Status{Patterns: []string{}}, Error: err.Error(), Cause: cause}, nil
	}
	summary := summarise(s)
	summary.Modified, summary.Goal = entry.Modified, s.Brief().Goal
	return summary, s
}

// Overview is Sessions with each one's state and cost, those that need the person first. An open
// session is not pushed off the list by newer ones that have ended.
func (m *Monitor) Overview(ctx context.Context, everyProject bool, limit int) ([]Summary, error) {
	const oldestOpen = 7 * 24 * time.Hour
	clients, now := m.clients(), time.Now()
	unseen := maps.Clone(clients.open)
	list := []Summary{}
	for entry := range m.entries(everyProject) {
		_, open := unseen[entry.ID]
		delete(unseen, entry.ID)
		if len(list) < limit || open {
			summary, s := m.summaryOf(ctx, entry)
			ending := &sessionstate.State{}
			if s != nil {
				ending, summary.USD = s.Ending(), m.totalUSD(ctx, s)
			}
			summary.Standing = ending.Judge(clients.of(summary.Host, entry.ID), now.Sub(entry.Modified))
			list = append(list, summary)
		}
		// An open session may be another project's, so the search for it must end somewhere.
		if len(list) >= limit && (len(unseen) == 0 || now.Sub(entry.Modified) > oldestOpen) {
			break
		}
	}
	slices.SortStableFunc(list, func(a, b Summary) int { return sessionstate.Need(a.State) - sessionstate.Need(b.State) })
	return list[:min(len(list), limit)], ctx.Err()
}

// clients is what the running clients say of their sessions.
type clients struct {
	open map[string]event.Presence
	// recorded holds the names of the hosts that keep such a record.
	recorded map[string]bool
}

func (m *Monitor) clients() clients {
	c := clients{map[string]event.Presence{}, map[string]bool{}}
	for _, h := range hosts.All {
		if observer, ok := h.(host.Observer); ok {
			var open map[string]event.Presence
			open, c.recorded[h.Name()] = observer.OpenSessions(m.env)
			maps.Copy(c.open, open)
		}
	}
	return c
}

func (c clients) of(hostName, id string) sessionstate.Client {
	presence, open := c.open[id]
	return sessionstate.Client{Recorded: c.recorded[hostName], Open: open, Presence: presence}
}

// SessionIDs lists the project's sessions, newest first.
func (m *Monitor) SessionIDs() (ids []string) {
	for entry := range hosts.Sessions(m.env, m.Settings.Dirs.Project) {
		ids = append(ids, entry.ID)
	}
	return ids
}

// Glance sums up the session of a status line, and remembers the window and the figures that the host gave.
func (m *Monitor) Glance(ctx context.Context, in *event.HookInput) (Summary, error) {
	s, err := m.load(ctx, refOf(in))
	if err != nil {
		return Summary{}, err
	}
	if marks := s.NoteHost(in, time.Now()); len(marks) > 0 {
		s.Ledger = append(s.Ledger, marks...)
		m.Store.LockWait = hookLockWait
		// If this fails, the next status line tries again.
		if ledger, err := m.Store.Ledgers().Lock(s.key(), s.State); err == nil {
			defer ledger.Close()
			_ = ledger.Append(marks...)
		}
	}
	m.noteFigures(s, in)
	summary, meter, now := summarise(s), s.Meter(), time.Now()
	// The host's figure includes the subagents, whose transcripts would take too long to read here.
	if summary.USD, _ = meter.HostUSD(); summary.USD == nil && len(meter.Totals) > 0 {
		summary.USD = cost.Prices(m.Settings.Prices).Amount(meter.Totals...)
	}
	summary.Outlook, summary.Limits = meter.Outlook(m.Settings.Prices, now), meter.Limits(now)
	return summary, nil
}
