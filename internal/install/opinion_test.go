package install

import (
	"os"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"sessionhealth/internal/host"
	hosts "sessionhealth/internal/host/all"
	"sessionhealth/internal/host/files"
)

const ownSettings = "home/.claude/session-health.json"

// stopTimeout returns what a running Stop hook would find, in seconds.
func (m *machine) stopTimeout(h host.Host) int {
	timeout, _ := host.StopTimeout(h, host.Env{Dirs: m.installer().Settings.Dirs, Getenv: m.getenv})
	return int(timeout.Seconds())
}

// finding returns what doctor says under a check, unless all is well there.
func (m *machine) finding(check string) (text string) {
	report, err := m.installer().Doctor(m.Context())
	m.must(err)
	for _, c := range report.Checks {
		if c.Name == check && c.Status != files.StatusOK {
			text += c.Detail + "; " + c.Fix + "\n"
		}
	}
	return text
}

func TestTurningTheSecondOpinionOnKeepsTheRestOfTheSettings(t *testing.T) {
	for before, after := range map[string]string{
		"": "{\n  \"second_opinion\": {\n    \"enabled\": true\n  }\n}\n",
		"\ufeff{ # mine\r\n  gate: yes,\r\n  'second-opinion': {model: 'x', Enabled: no},\r\n}": "\ufeff{ # mine\r\n  gate: yes,\r\n  'second-opinion': {model: 'x', Enabled: true},\r\n}",
		"{\n  \"second_opinion\": false\n}":                                                     "{\n  \"second_opinion\": {\n    \"enabled\": true\n  }\n}",
		`{"second_opinion": "on"}`:                                                              `{"second_opinion": "on"}`,
	} {
		m := newMachine(t)
		if before != "" {
			m.write(ownSettings, before)
		}
		m.install(Options{SecondOpinion: new(true)})
		m.want(m.read(ownSettings), after)
		m.want(m.installer().Settings.SecondOpinion.Enabled, true)
		m.install(Options{SecondOpinion: new(false)})
		m.want(m.installer().Settings.SecondOpinion.Enabled, false)
	}
}

func TestSettingsThatDoNotParseStopTheInstall(t *testing.T) {
	m := newMachine(t)
	m.write(ownSettings, `{"gate": [}`)
	before := m.files()
	if _, err := m.installer().Install(Options{Host: "claude", SecondOpinion: new(true)}); err == nil || !strings.Contains(err.Error(), "session-health.json:1") {
		t.Errorf("the error is %v", err)
	}
	m.want(m.files(), before)
}

func TestTheOfferSaysWhatIsSpentAndSentAndOnlyAYesTurnsItOn(t *testing.T) {
	m := newMachine(t)
	var asked []string
	answering := func(yes bool) Options {
		return Options{Host: "codex", Ask: func(question string) bool { asked = append(asked, question); return yes }}
	}
	m.install(answering(false))
	m.want(m.read(ownSettings), "")
	for _, want := range []string{"2% of a session", "$5", "provider", "masked", "global AGENTS.md"} {
		m.wantIn(asked[0], want)
	}
	m.install(answering(true))
	m.want(gjson.Get(m.read(ownSettings), "second_opinion.enabled").Raw, "true")
	m.install(answering(true))
	m.want(len(asked), 2)
}

func TestTheStopHookGetsRoomToWaitAndDoctorSaysWhenItHasNone(t *testing.T) {
	for _, h := range hosts.All {
		for _, scope := range h.Setup().About().Scopes {
			m, o := newMachine(t), Options{Host: h.Name(), Scope: scope}
			m.want(m.stopTimeout(h), 0)
			m.install(o)
			if seconds := m.stopTimeout(h); seconds == 0 || seconds > 5 {
				t.Errorf("%v: with it off, the timeout is %d", o, seconds)
			}
			m.write(ownSettings, `{"second_opinion": {"enabled": true, "wait_seconds": 20.5, "command": ["go"]}}`)
			m.wantIn(m.finding("second opinion"), "too few to wait 20.5")
			m.want(strings.Contains(m.finding("second opinion"), "/hooks"), h.Name() == "codex")

			m.write("my app/.claude/session-health.json", `{"second_opinion": false}`) // other projects still need the room
			m.install(o)
			m.want(m.stopTimeout(h), 26)
			m.must(os.Remove(m.path("my app/.claude/session-health.json")))
			m.want(m.finding("second opinion"), "")

			m.must(os.Remove(m.path(ownSettings)))
			m.want(len(m.install(o).Changes), 0)
		}
	}
}

func TestCodexIsToldOfTrustOnlyWhenAHookHasChanged(t *testing.T) {
	m, o := newMachine(t), Options{Host: "codex"}
	m.wantIn(strings.Join(m.install(o).Steps, ""), "/hooks")
	m.installer().Store.Diagnostics().NoteRun("codex", "Stop", time.Now().Add(time.Second))
	m.want(strings.Count(strings.Join(m.install(o).Steps, ""), "/hooks"), 0)
	m.want(m.finding("trust"), "")

	m.installer().Store.Diagnostics().NoteRun("codex", "Stop", time.Now().Add(-time.Minute))
	o.SecondOpinion = new(true)
	m.wantIn(strings.Join(m.install(o).Steps, ""), "/hooks")
	m.wantIn(m.finding("trust"), "/hooks")
}
