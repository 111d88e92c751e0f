package insights_test

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"sessionhealth/internal/dev/story"
	"sessionhealth/internal/insights"
	"sessionhealth/internal/insights/survey"
	"sessionhealth/internal/monitor"
)

// start is when every story begins.
var start = time.Date(2026, 3, 2, 0, 0, 0, 0, time.UTC)

const day = 24 * time.Hour

// home is a person's history on one host.
type home struct {
	*testing.T
	dir, host string
	told      int
	// project, if set, is where the sessions take place.
	project string
}

func newHome(t *testing.T, host string) *home { return &home{T: t, dir: t.TempDir(), host: host} }

func onBothHosts(t *testing.T, test func(h *home)) {
	for _, host := range []string{"claude", "codex"} {
		t.Run(host, func(t *testing.T) { test(newHome(t, host)) })
	}
}

func (h *home) must(err error) {
	h.Helper()
	if err != nil {
		h.Fatal(err)
	}
}

// next starts a session, a day after the last.
func (h *home) next() *story.Story {
	h.told++
	s := story.New()
	s.ID = fmt.Sprintf("%08d%s", h.told, s.ID[8:])
	return s.Wait(time.Duration(h.told) * day)
}

func (h *home) path(id string) string {
	if h.host == "codex" {
		return filepath.Join(h.dir, ".codex", "sessions", "rollout-2026-03-02T09-00-00-"+id+".jsonl")
	}
	if h.host == "copilot" {
		return filepath.Join(h.dir, ".copilot", "session-state", id, "events.jsonl")
	}
	return filepath.Join(h.dir, ".claude", "projects", "shop", id+".jsonl")
}

func (h *home) write(path string, lines []byte) {
	h.Helper()
	h.must(os.MkdirAll(filepath.Dir(path), 0o700))
	h.must(os.WriteFile(path, lines, 0o600))
}

// inProject gives the sessions a folder that exists.
func (h *home) inProject() *home {
	dir, err := filepath.EvalSymlinks(h.dir)
	h.must(err)
	h.project = filepath.ToSlash(filepath.Join(dir, "shop"))
	return h
}

func (h *home) lines(s *story.Story) []byte {
	return bytes.ReplaceAll(s.On(h.host).Transcript(), []byte(story.Dir), []byte(cmp.Or(h.project, story.Dir)))
}

func (h *home) keep(s *story.Story) { h.write(h.path(s.ID), h.lines(s)) }

// caches returns all that they hold.
func (h *home) caches() (all string) {
	paths, _ := filepath.Glob(filepath.Join(h.dir, ".claude", "session-health", "cache", "*"))
	for _, path := range paths {
		data, err := os.ReadFile(path)
		h.must(err)
		all += string(data)
	}
	return all
}

// repeat tells the same story in several sessions.
func (h *home) repeat(sessions int, tell func(*story.Story)) *home {
	for range sessions {
		s := h.next()
		tell(s)
		h.keep(s)
	}
	return h
}

func (h *home) since(since time.Time) *survey.Result { return h.between(since, start.Add(20*day)) }

func (h *home) survey() *survey.Survey {
	m := monitor.New(h.dir, func(name string) string { return map[string]string{"HOME": h.dir, "USERPROFILE": h.dir}[name] })
	return &survey.Survey{Settings: &m.Settings, Store: &m.Store, Env: m.Env()}
}

func (h *home) between(since, until time.Time) *survey.Result {
	h.Helper()
	r, err := h.survey().Insights(h.Context(), insights.Scope{Since: since, Until: until, EveryProject: true})
	h.must(err)
	return r
}

func (h *home) look() *survey.Result { return h.since(start) }

func (h *home) forget() { h.must(os.RemoveAll(filepath.Join(h.dir, ".claude", "session-health"))) }

func asJSON(v any) string {
	var b strings.Builder
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(v)
	return b.String()
}

// want checks that there is one suggestion, of that kind, whose title, place or change has each part.
func (h *home) want(kind string, parts ...string) insights.Suggestion {
	h.Helper()
	list := h.look().Suggestions
	if len(list) != 1 || list[0].Kind != kind {
		h.Fatalf("want one %s, got %s", kind, asJSON(list))
	}
	s := list[0]
	for _, part := range parts {
		if !strings.Contains(s.Title+"\n"+s.Apply+"\n"+s.Change, part) {
			h.Errorf("%q is not in %s", part, asJSON(s))
		}
	}
	return s
}

func (h *home) wantNone() {
	h.Helper()
	if r := h.look(); len(r.Suggestions) > 0 || r.Note == "" {
		h.Errorf("want a note and no suggestion, got %q and %s", r.Note, asJSON(r.Suggestions))
	}
}

func toxIsMissing(s *story.Story) {
	s.Prompt("Check the build").Bash("tox -e py312").Fails("bash: tox: command not found").Bash("which tox uvx").Bash("uvx tox -e py312").Say("It is fine.")
}

func TestTwoSessionsAreTooLittle(t *testing.T) {
	h := newHome(t, "claude").repeat(2, toxIsMissing)
	if h.wantNone(); !strings.Contains(h.look().Note, "too little history") {
		t.Error(h.look().Note)
	}
}

func TestForksCountOnce(t *testing.T) {
	onBothHosts(t, func(h *home) {
		h.repeat(1, toxIsMissing)
		s := h.next()
		toxIsMissing(s)
		h.keep(s)
		before := h.look().Totals
		for i := range 3 {
			h.write(h.path(fmt.Sprintf("f%07d%s", i, s.ID[8:])), s.On(h.host).Transcript())
		}
		if h.wantNone(); asJSON(h.look().Totals) != asJSON(before) {
			h.Errorf("copies changed the totals from %s to %s", asJSON(before), asJSON(h.look().Totals))
		}
		// What a fork goes on to do is paid for, and is still no third session.
		toxIsMissing(s)
		h.write(h.path("f0000000"+s.ID[8:]), s.On(h.host).Transcript())
		if h.wantNone(); *h.look().Totals.USD <= *before.USD {
			h.Error("the fork's own turn cost nothing")
		}
	})
}

func (h *home) keepSubagent(parent, s *story.Story) {
	path, lines := h.path(s.ID), string(s.On(h.host).Transcript())
	if h.host == "claude" {
		path = filepath.Join(strings.TrimSuffix(h.path(parent.ID), ".jsonl"), "subagents", "agent-"+s.ID+".jsonl")
	}
	source := `"source":{"subagent":{"thread_spawn":{"parent_thread_id":"` + parent.ID + `"}}},"cli_version"`
	h.write(path, []byte(strings.Replace(lines, `"cli_version"`, source, 1)))
}

func TestSubagentsAddOnlyTheirCost(t *testing.T) {
	onBothHosts(t, func(h *home) {
		parent := h.next().Prompt("Look around").Say("Sure.")
		h.keep(parent)
		alone := *h.look().Totals.USD
		for range 3 {
			h.keepSubagent(parent, h.next().Prompt("Never edit the generated files.").Say("Noted."))
		}
		h.wantNone()
		if got := h.look().Totals; got.Sessions != 1 || *got.USD < 3*alone {
			h.Errorf("got %s, and one transcript costs %v", asJSON(got), alone)
		}
	})
}

func TestTroubleIsLookedForOnlyInThePersonsOwnTranscripts(t *testing.T) {
	onBothHosts(t, func(h *home) {
		loop := func() *story.Story {
			s := h.next().Prompt("Fix the build")
			for range 4 {
				s.Bash("make deploy").Fails("error: no route to the database")
			}
			return s.Say("I am stuck.")
		}
		parent := loop()
		h.keep(parent)
		h.keepSubagent(parent, loop())
		if got := h.look().Totals; got.Sessions != 1 || got.Episodes() != 1 {
			h.Errorf("got %s", asJSON(got))
		}
	})
}

func TestTotalsOfTwoPeriods(t *testing.T) {
	onBothHosts(t, func(h *home) {
		h.repeat(5, func(s *story.Story) {
			s.Prompt("Fix the build")
			for range 4 {
				s.Bash("make deploy").Fails("error: no route to the database")
			}
			s.Compact("auto").Prompt("go on").Say("I am stuck.")
		})
		r := h.since(start.Add(4 * day))
		if got := fmt.Sprint(r.Totals.Sessions, r.Totals.Compactions, r.Totals.Episodes(), r.Previous.Sessions, r.Previous.Compactions, r.Previous.Episodes()); got != "2 2 2 3 3 3" {
			h.Errorf("got %s in %s", got, asJSON(r))
		}
		if len(r.Timeline) != 2 || r.Timeline[1].Sessions != 1 || *r.Timeline[1].USD <= 0 {
			h.Errorf("the timeline is %s", asJSON(r.Timeline))
		}
	})
}

func TestAModelWithNoPriceHasNoCost(t *testing.T) {
	h := newHome(t, "claude").repeat(3, func(s *story.Story) { toxIsMissing(s.Model("home-made")) })
	if s, totals := h.want("lesson"), h.look().Totals; s.USD != nil || totals.USD != nil || totals.UnpricedSessions != 3 {
		t.Errorf("got %s and %s", asJSON(s), asJSON(totals))
	}
}

func TestADamagedTranscriptIsCountedAndSkipped(t *testing.T) {
	onBothHosts(t, func(h *home) {
		h.repeat(3, toxIsMissing)
		h.write(h.path(h.next().ID), []byte("\x00\xff not a transcript\n"))
		h.write(h.path(h.next().ID), nil)
		s := h.next().Prompt("Hello").Say("Hello.")
		h.write(h.path(s.ID), append(s.On(h.host).Transcript(), "{\"cut\n"...))
		for range 2 { // the second time from the cache
			h.want("lesson")
			if r := h.look(); r.Skipped != 1 || r.SkippedLines != 1 || r.Totals.Sessions != 4 || len(r.Warnings) != 1 {
				h.Errorf("got %s", asJSON(r))
			}
		}
	})
}

func TestReadingInPiecesGivesTheSame(t *testing.T) {
	onBothHosts(t, func(h *home) {
		random := rand.New(rand.NewPCG(1, 2))
		files := map[string][]byte{}
		for range 3 {
			s := h.next()
			toxIsMissing(s)
			for range 6 {
				s.Work(random)
			}
			files[h.path(s.ID)] = s.On(h.host).Transcript()
		}
		const pieces = 25
		for i := 1; i <= pieces; i++ {
			for path, lines := range files {
				h.write(path, lines[:len(lines)*i*i/(pieces*pieces)])
			}
			h.look()
		}
		resumed := asJSON(h.look())
		if h.forget(); resumed != asJSON(h.look()) || !strings.Contains(resumed, "uvx tox") {
			h.Errorf("in pieces:\n%s\nat once:\n%s", resumed, asJSON(h.look()))
		}
	})
}

func TestOnlyNewBytesAreRead(t *testing.T) {
	h := newHome(t, "claude").repeat(2, toxIsMissing)
	filler := strings.Repeat("word ", 1000)
	s := h.next().Prompt("Start").Say(filler)
	toxIsMissing(s)
	h.keep(s.Prompt("More").Say(filler))
	h.want("lesson")
	// A change in the middle shows only to one who reads it again.
	h.write(h.path(s.ID), bytes.ReplaceAll(s.Prompt("And more").Say("Yes.").Transcript(), []byte("not found"), []byte("was found")))
	h.want("lesson")
	h.forget()
	h.wantNone()
}

func TestAReplacedTranscriptIsReadAfresh(t *testing.T) {
	h := newHome(t, "claude").repeat(3, toxIsMissing)
	first := h.want("lesson").Evidence[0].SessionID
	h.write(h.path(first), h.next().Prompt(strings.Repeat("Hello. ", 2000)).Say("Hello.").Transcript())
	h.wantNone()
}
