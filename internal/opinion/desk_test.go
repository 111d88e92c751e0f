package opinion

import (
	"errors"
	"math"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"sessionhealth/config"
	"sessionhealth/internal/event"
	"sessionhealth/internal/opinion/ask"
	"sessionhealth/internal/plumbing/problem"
	"sessionhealth/internal/store"
)

// atDesk runs a test on a clock of its own.
func atDesk(t *testing.T, test func(*testing.T, Desk)) {
	data := &store.Store{Dirs: config.Dirs{State: t.TempDir()}, LockWait: time.Second}
	synctest.Test(t, func(t *testing.T) { test(t, Desk{Settings: new(config.Defaults()), Tab: data.Tab()}) })
}

var (
	atStop   = Subject{Host: "claude", Session: ask.Session{Used: "claude-sonnet-4-6"}, Unasked: true}
	onDemand = Subject{Host: "claude", Session: atStop.Session}
	errLogin = problem.New("%w: it said 401", ask.ErrNoLogin).WithHint("log in")
)

func wantAdmitted(t *testing.T, d Desk, s Subject, want bool) {
	t.Helper()
	if err := d.Admit(s); (err == nil) != want {
		t.Fatalf("Admit gives %v", err)
	}
}

func TestThePauseDoublesUpToAnHourAndEndsWithAnAnswer(t *testing.T) {
	atDesk(t, func(t *testing.T, d Desk) {
		for _, minutes := range []time.Duration{2, 4, 8, 16, 32, 60, 60, 60, 60} {
			d.Settle(atStop, ask.Reply{}, errLogin)
			time.Sleep(minutes*time.Minute - time.Second)
			if err := d.Admit(atStop); err == nil || Describe(err) != Describe(errLogin) {
				t.Fatalf("just before %d minutes, Admit gives %v", minutes, err)
			}
			time.Sleep(time.Second)
			wantAdmitted(t, d, atStop, true)
		}
		d.Settle(atStop, ask.Reply{}, errLogin)
		wantAdmitted(t, d, onDemand, true)
		d.Settle(onDemand, ask.Reply{}, nil)
		wantAdmitted(t, d, atStop, true)
	})
}

func TestAPauseHoldsOnlyTheWayThatFailed(t *testing.T) {
	atDesk(t, func(t *testing.T, d Desk) {
		d.Settle(onDemand, ask.Reply{}, errLogin)
		wantAdmitted(t, d, atStop, true)
		d.Settle(atStop, ask.Reply{}, errLogin)
		wantAdmitted(t, d, atStop, false)
		wantAdmitted(t, d, Subject{Host: "codex", Unasked: true}, true)
		d.Settings.SecondOpinion.Model = "haiku"
		wantAdmitted(t, d, atStop, true)
	})
}

func TestEachDailyCapHoldsUntilTomorrow(t *testing.T) {
	for key, lower := range map[string]func(*config.SecondOpinion){
		"daily_requests": func(o *config.SecondOpinion) { o.DailyRequests = 2 },
		"daily_usd":      func(o *config.SecondOpinion) { o.DailyUSD = 0.009 },
	} {
		atDesk(t, func(t *testing.T, d Desk) {
			lower(&d.Settings.SecondOpinion)
			for range 2 {
				wantAdmitted(t, d, atStop, true)
				if c := d.Settle(atStop, ask.Reply{Usage: event.Usage{Input: 1000, Output: 100}}, nil); math.Abs(*c.USD-0.0045) > 1e-9 {
					t.Fatalf("it cost %v", *c.USD)
				}
			}
			for _, s := range []Subject{atStop, onDemand} {
				if err := d.Admit(s); !errors.Is(err, ErrDailyCap) || !strings.Contains(Describe(err).Hint, key) {
					t.Errorf("over %s, Admit gives %v", key, err)
				}
			}
			time.Sleep(24 * time.Hour)
			wantAdmitted(t, d, atStop, true)
			if tab := d.Tab.Read(time.Now()); tab.Started != 1 || tab.Today.USD != 0 || tab.Total.Requests != 2 {
				t.Errorf("the next day's tab is %+v", tab)
			}
		})
	}
}

func TestAFailureIsForeignTextToo(t *testing.T) {
	f := Describe(problem.New("%w: pay at https://example.invalid/plan\n\x1b[2Jnow", ask.ErrLimit).WithHint(ask.HintLimit))
	if want := (store.Failure{Fault: ask.ErrLimit.Error(), Cause: ask.ErrLimit.Error() + ": pay at [link] now", Hint: ask.HintLimit}); f != want {
		t.Errorf("got %+v", f)
	}
}
