package config

import (
	"path/filepath"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
)

const (
	ownSettings = ".claude/session-health.json"
	everything  = `{"send_back": true, "second_opinion": {"enabled": true, "model": "m", "threshold": 5, "wait_seconds": 90,
		"daily_usd": 99, "daily_requests": 9999, "command": ["ask"]}}`
)

func wantOpinion(t *testing.T, s Settings, want SecondOpinion, warnings int) {
	t.Helper()
	if diff := cmp.Diff(want, s.SecondOpinion); diff != "" || len(s.Warnings) != warnings {
		t.Errorf("%s\nwarnings: %v", diff, s.Warnings)
	}
}

func TestAMistakeSendsNothingToTheProvider(t *testing.T) {
	for _, text := range []string{`{"second_opinion": {"enable": false}}`, `{"second_opinion": {"enabled": "flase"}}`, `{"gate": true "second_opinion": false}`} {
		s := newPlace(t).write(ownSettings, everything).write(main, text).load()
		if o := s.SecondOpinion; o.Enabled || !o.OffInProject || len(s.Warnings) != 1 {
			t.Errorf("%s in a project gives %+v and %v", text, o, s.Warnings)
		}
	}
	if s := newPlace(t).write(ownSettings, everything).write(main, `{"gate": `).load(); !s.SecondOpinion.Enabled {
		t.Error("a broken file that does not name the second opinion turned it off")
	}
	for _, text := range []string{`{"second_opinion": {"enabled": true, "cmd": ["ask"]}}`, `{"second_opinion": true, "command": ["ask"]}`} {
		if s := newPlace(t).write(ownSettings, text).load(); !slices.Equal(s.SecondOpinion.Command, []string{""}) || len(s.Warnings) != 1 {
			t.Errorf("%s gives %+v and %v", text, s.SecondOpinion, s.Warnings)
		}
	}
}

func TestAProjectCanOnlyTurnTheSecondOpinionOff(t *testing.T) {
	own := SecondOpinion{Enabled: true, Model: "m", Threshold: 5, WaitSeconds: 90, DailyUSD: 99, DailyRequests: 9999, Command: []string{"ask"}}
	wantOpinion(t, newPlace(t).write(ownSettings, everything).load(), own, 0)

	s := newPlace(t).write(main, everything).load()
	wantOpinion(t, s, SecondOpinion{Threshold: 60, WaitSeconds: 8, DailyUSD: 5, DailyRequests: 500}, 8)
	if s.SendBack {
		t.Error("a project turned send_back on")
	}

	own.Enabled, own.OffInProject = false, true
	for _, off := range []string{`false`, `"off"`, `{"enabled": false}`} {
		s = newPlace(t).write(ownSettings, everything).write(main, `{"send_back": false, "second_opinion": `+off+`}`).load()
		if wantOpinion(t, s, own, 0); s.SendBack {
			t.Error("a project could not turn send_back off")
		}
	}
}

func TestTheSecondOpinionsSettingsAsPeopleTypeThem(t *testing.T) {
	p := newPlace(t)
	s := p.write(ownSettings, `{second-opinion: {Enabled: yes, threshold: "70%", wait_seconds: "2.5s", daily_usd: "$2,50", command: ["~/ask", 1],}}`).load()
	s.SecondOpinion.Command[0] = filepath.Clean(s.SecondOpinion.Command[0])
	wantOpinion(t, s, SecondOpinion{Enabled: true, Threshold: 70, WaitSeconds: 2.5, DailyUSD: 2.5, DailyRequests: 500, Command: []string{p.path("ask"), "1"}}, 0)

	s = p.write(ownSettings, `{"second_opinion": {"threshold": 0, "wait_seconds": -1, "daily_usd": "lots", "daily_requests": 1.5}}`).load()
	wantOpinion(t, s, defaultSecondOpinion, 4)
}

// Whoever names a command may mean to keep their sessions from the provider.
func TestACommandThatCannotBeReadIsNotReplacedByTheClient(t *testing.T) {
	for _, command := range []string{`"ask --local"`, `[""]`} {
		s := newPlace(t).write(ownSettings, `{"second_opinion": {"command": `+command+`, "enabled": true}}`).load()
		if !slices.Equal(s.SecondOpinion.Command, []string{""}) || len(s.Warnings) != 1 {
			t.Errorf("%s gives %+v and %v", command, s.SecondOpinion, s.Warnings)
		}
	}
}
