package opinion

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"
	"unicode/utf8"

	"sessionhealth/config"
	"sessionhealth/internal/cost"
	"sessionhealth/internal/event"
	"sessionhealth/internal/host"
	hosts "sessionhealth/internal/host/all"
	"sessionhealth/internal/opinion/ask"
	"sessionhealth/internal/plumbing/problem"
	"sessionhealth/internal/store"
	"sessionhealth/internal/untrusted"
)

// A pause doubles with each failure in a row.
const firstPause, longestPause = 2 * time.Minute, time.Hour

// The reasons not to ask.
var (
	ErrDailyCap  = errors.New("the daily cap is reached")
	ErrNearLimit = errors.New("90% of a usage limit is used")
	errNoAsker   = errors.New("the client hides its provider and key from hooks, so it cannot be asked")
)

// Desk is where every question to a model goes. It chooses the way to the model, keeps within the
// day's caps, and backs off after a failure.
type Desk struct {
	Settings *config.Settings
	Env      host.Env
	Tab      store.TabFile
}

// Subject is the session whose provider and model a question goes to, unless the settings name others.
type Subject struct {
	Host string
	// Session needs no Model: the desk fills that in.
	ask.Session
	// Unasked is set if nobody waits for the answer. Only such a question starts a pause, or is held by one.
	Unasked bool
}

// Model returns the model that would be asked, or "" if only the command or the client knows.
func (d Desk) Model(s Subject) string {
	if o := &d.Settings.SecondOpinion; o.Model != "" || len(o.Command) > 0 {
		return o.Model
	}
	return s.Used
}

// Via says in a few words what a question about the subject is sent through.
func (d Desk) Via(s Subject) string {
	if command := d.Settings.SecondOpinion.Command; len(command) > 0 {
		return "your command " + untrusted.Path(command[0], 80)
	}
	return hosts.Named(s.Host).Title()
}

// Estimate returns what questions would cost at list price, given the tokens of one answer. It is
// nil if the model has no price.
func (d Desk) Estimate(s Subject, answerTokens int, questions ...ask.Question) *float64 {
	const framing = 450 // what a client adds
	charge := cost.Charge{Rate: cost.Rate{Model: d.Model(s)}}
	for _, q := range questions {
		// A character of three bytes is about a token.
		text := q.System + q.Text.String()
		wide := (len(text) - utf8.RuneCountInString(text)) / 2
		charge.Input += framing + wide + (len(text)-3*wide)/event.CharsPerToken
		charge.Output += answerTokens
	}
	return cost.Prices(d.Settings.Prices).Amount(charge)
}

// Ask puts a question, and gives the answer to read, whose error counts as a failure of the request.
func (d Desk) Ask(ctx context.Context, s Subject, q ask.Question, read func(answer []byte) error) (store.Charge, error) {
	asker, err := d.Asker(s)
	if err == nil {
		err = d.Admit(s)
	}
	if err != nil {
		return store.Charge{}, err
	}
	reply, err := asker.Ask(ctx, q)
	if err == nil {
		err = read(reply.JSON)
	}
	return d.Settle(s, reply, err), err
}

// Asker returns the way to the model. It sends nothing.
func (d Desk) Asker(s Subject) (ask.Asker, error) {
	if command := d.Settings.SecondOpinion.Command; len(command) > 0 {
		return ask.Command(command), nil
	}
	h := hosts.Named(s.Host)
	consultant, ok := h.(host.Consultant)
	if !ok {
		return nil, problem.New("%s: %w", h.Title(), errNoAsker).WithHint(ask.HintCommand)
	}
	if !s.Client.Inside {
		s.Client = consultant.Client(d.Env)
		s.Client.Inside = false
	}
	s.Model = d.Model(s)
	return consultant.Asker(d.Env, s.Session)
}

// Admit counts a request that is about to be made, or says why it must not be.
func (d Desk) Admit(s Subject) error {
	o, now := &d.Settings.SecondOpinion, time.Now()
	return d.Tab.Update(now, func(tab *store.Tab) error {
		if pause := tab.Pauses[d.route(s)]; s.Unasked && now.Before(pause.Until) && pause.Until.Sub(now) <= longestPause {
			return paused{pause.Failure}
		}
		if err := Capped(o, tab); err != nil {
			return err
		}
		tab.Started++
		return nil
	})
}

// Capped returns an error if the day's caps allow no further request.
func Capped(o *config.SecondOpinion, tab *store.Tab) error {
	const hint = "it goes on tomorrow, or raise second_opinion.%s"
	switch {
	case tab.Started >= o.DailyRequests:
		return problem.New("%w: %d of %d requests", ErrDailyCap, tab.Started, o.DailyRequests).WithHint(hint, "daily_requests")
	case tab.Today.USD >= o.DailyUSD:
		return problem.New("%w: %s of %s", ErrDailyCap, cost.Dollars(tab.Today.USD), cost.Dollars(o.DailyUSD)).WithHint(hint, "daily_usd")
	}
	return nil
}

// Settle records how a request that was admitted has ended.
func (d Desk) Settle(s Subject, reply ask.Reply, failure error) store.Charge {
	u, now := &reply.Usage, time.Now()
	c := store.Charge{Sent: !errors.Is(failure, ask.ErrNoProgram), Model: untrusted.Identifier(cmp.Or(u.Model, d.Model(s)), 100), USD: reply.USD}
	if tokens := (cost.Tokens{Input: u.Input, Output: u.Output, CacheRead: u.CacheRead, CacheWrite5m: u.CacheCreation}); c.USD == nil && tokens != (cost.Tokens{}) {
		c.USD = cost.Prices(d.Settings.Prices).Amount(cost.Charge{Rate: cost.Rate{Model: c.Model}, Tokens: tokens})
	}
	// Admit has just written this file. If that now fails, so will the next Admit, which says so.
	_ = d.Tab.Update(now, func(tab *store.Tab) error {
		tab.Today.Add(c)
		tab.Total.Add(c)
		maps.DeleteFunc(tab.Pauses, func(_ string, p store.Pause) bool { return now.Sub(p.Time) > 7*24*time.Hour })
		switch route := d.route(s); {
		case failure == nil:
			maps.DeleteFunc(tab.Pauses, func(_ string, p store.Pause) bool { return p.Via == d.via(s) })
		case s.Unasked:
			failures := tab.Pauses[route].Failures
			pause := min(firstPause<<min(max(failures, 0), 6), longestPause)
			tab.Pauses[route] = store.Pause{Failure: Describe(failure), Via: d.via(s), Failures: failures + 1, Time: now.UTC(), Until: now.Add(pause).UTC()}
		}
		return nil
	})
	return c
}

// Failures returns the latest failure of each way to the model that the settings still use.
func (d Desk) Failures(tab *store.Tab) (list []store.Pause) {
	o := &d.Settings.SecondOpinion
	for _, route := range slices.Sorted(maps.Keys(tab.Pauses)) {
		p := tab.Pauses[route]
		anyModel := o.Model == "" && len(o.Command) == 0 && p.Via != viaCommand
		if anyModel || route == d.route(Subject{Host: p.Via}) {
			list = append(list, p)
		}
	}
	return list
}

// viaCommand stands in a pause for the person's own command, where a host's name would.
const viaCommand = "command"

func (d Desk) via(s Subject) string {
	if len(d.Settings.SecondOpinion.Command) > 0 {
		return viaCommand
	}
	return s.Host
}

// route changes with the settings, so that a correction ends a pause at once.
func (d Desk) route(s Subject) string {
	return fmt.Sprintf("%08x", event.Digest(append([]string{d.via(s), d.Model(s)}, d.Settings.SecondOpinion.Command...)...))
}

// paused is the failure of an earlier request, which still holds.
type paused struct{ store.Failure }

func (p paused) Error() string { return p.Cause }

// Describe returns a failure in the form that is stored and shown.
func Describe(err error) store.Failure {
	if p, ok := errors.AsType[paused](err); ok {
		return p.Failure
	}
	cause, hint := problem.Split(err)
	f := store.Failure{Fault: ask.ErrFailed.Error(), Cause: Harmless(cause, 240), Hint: untrusted.Identifier(hint, 200)}
	for _, kind := range []error{
		ask.ErrNoProgram, ask.ErrNoLogin, ask.ErrLimit, ask.ErrModel, ask.ErrProvider, ask.ErrTimeout, ask.ErrNonsense, ErrDailyCap, ErrNearLimit, errNoAsker,
	} {
		if errors.Is(err, kind) {
			f.Fault = kind.Error()
		}
	}
	return f
}
