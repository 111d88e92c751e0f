package overview

import (
	"context"
	"iter"
	"maps"
	"slices"
	"strings"
	"time"

	"sessionhealth/detect"
	"sessionhealth/internal/cost"
	"sessionhealth/internal/event"
	"sessionhealth/internal/host"
	hosts "sessionhealth/internal/host/all"
	"sessionhealth/internal/monitor"
	"sessionhealth/internal/plumbing/problem"
	"sessionhealth/internal/sessionstate"
)

// Summary is one line about a session.
type Summary struct {
	Session  monitor.Ref `json:"session"`
	Host     string      `json:"host"`
	Project  string      `json:"project"`
	Modified time.Time   `json:"modified"`
	Goal     string      `json:"goal"`
	sessionstate.Doing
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
	// Opinion holds the words of a second opinion that still stands, in quotes.
	Opinion string `json:"-"`
}

func summarise(s *monitor.Session) Summary {
	c := &s.Cursor
	return Summary{
		Session: s.Envelope.Session, Host: c.Host, Project: c.Cwd, Status: s.Status(), Pressure: s.Pressure(),
		Unreadable: c.Skipped + c.Misshapen, Unknown: c.Unknown, Lines: c.Known + c.Unknown + c.Skipped,
	}
}

// Latest sums up the latest sessions of the project, or of every project, newest first. It
// reads only those that it returns.
func Latest(ctx context.Context, m *monitor.Monitor, everyProject bool, limit int) ([]Summary, error) {
	list := []Summary{}
	for entry := range entries(m, everyProject) {
		if len(list) >= limit {
			break
		}
		summary, _ := summaryOf(ctx, m, entry)
		list = append(list, summary)
	}
	return list, ctx.Err()
}

func entries(m *monitor.Monitor, everyProject bool) iter.Seq[host.Entry] {
	if everyProject {
		return hosts.Sessions(m.Env(), "")
	}
	return hosts.Sessions(m.Env(), m.Settings.Dirs.Project)
}

// summaryOf returns no session for a transcript that cannot be read.
func summaryOf(ctx context.Context, m *monitor.Monitor, entry host.Entry) (Summary, *monitor.Session) {
	ref := monitor.Ref{ID: entry.ID, TranscriptPath: entry.Path, ResolvedBy: "latest", MayBeNew: true}
	s, err := m.Load(ctx, ref)
	if err != nil {
		cause, _ := problem.Split(err)
		return Summary{Session: ref, Modified: entry.Modified, Status: detect.Status{Patterns: []string{}}, Error: err.Error(), Cause: cause}, nil
	}
	summary := summarise(s)
	summary.Modified, summary.Goal = entry.Modified, s.Brief().Goal
	return summary, s
}

// ByNeed is Latest with each one's state and cost, those that need the person first. An open
// session is not pushed off the list by newer ones that have ended.
func ByNeed(ctx context.Context, m *monitor.Monitor, everyProject bool, limit int) ([]Summary, error) {
	const oldestOpen = 7 * 24 * time.Hour
	clients, now := runningClients(m), time.Now()
	unseen := maps.Clone(clients.open)
	list := []Summary{}
	for entry := range entries(m, everyProject) {
		_, open := unseen[entry.ID]
		delete(unseen, entry.ID)
		if len(list) < limit || open {
			summary, s := summaryOf(ctx, m, entry)
			ending := &sessionstate.State{}
			if s != nil {
				ending, summary.USD = s.Ending(), m.TotalUSD(ctx, s)
			}
			summary.Doing = ending.Judge(clients.of(summary.Host, entry.ID), now.Sub(entry.Modified))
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

func runningClients(m *monitor.Monitor) clients {
	c := clients{map[string]event.Presence{}, map[string]bool{}}
	for _, h := range hosts.All {
		if observer, ok := h.(host.Observer); ok {
			var open map[string]event.Presence
			open, c.recorded[h.Name()] = observer.OpenSessions(m.Env())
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
func SessionIDs(m *monitor.Monitor) (ids []string) {
	for entry := range hosts.Sessions(m.Env(), m.Settings.Dirs.Project) {
		ids = append(ids, entry.ID)
	}
	return ids
}

// Glance sums up the session of a status line, and remembers the window and the figures that the host gave.
func Glance(ctx context.Context, m *monitor.Monitor, in *event.HookInput) (Summary, error) {
	s, err := m.Load(ctx, monitor.RefOf(in))
	if err != nil {
		return Summary{}, err
	}
	if marks := s.NoteHost(in, time.Now()); len(marks) > 0 {
		s.Ledger = append(s.Ledger, marks...)
		m.Store.LockWait = monitor.HookLockWait
		// If this fails, the next status line tries again.
		if ledger, err := m.Store.Ledgers().Lock(s.Key(), s.State); err == nil {
			defer ledger.Close()
			_ = ledger.Append(marks...)
		}
	}
	m.NoteFigures(s, in)
	summary, meter, now := summarise(s), s.Meter(), time.Now()
	// The host's figure includes the subagents, whose transcripts would take too long to read here.
	if summary.USD, _ = meter.HostUSD(); summary.USD == nil && len(meter.Totals) > 0 {
		summary.USD = cost.Prices(m.Settings.Prices).Amount(meter.Totals...)
	}
	summary.Outlook, summary.Limits = meter.Outlook(m.Settings.Prices, now), meter.Limits(now)
	if slices.Contains(summary.Patterns, "second-opinion") {
		summary.Opinion = standingOpinion(s)
	}
	return summary, nil
}

// standingOpinion matters because an answer that came after Stop has no other way to an idle screen.
func standingOpinion(s *monitor.Session) (words string) {
	for _, f := range s.Findings() {
		if f.Pattern == "second-opinion" && !f.Ended && !f.PersonKnows {
			_, words, _ = strings.Cut(f.Detail, ": ")
		}
	}
	return words
}
