package consult

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"sessionhealth/internal/dev/story"
	"sessionhealth/internal/event"
	"sessionhealth/internal/monitor"
)

const modConcern = `{"isAnswered":true,"model":"claude-sonnet-4-6","usage":{"input_tokens":1000,"output_tokens":100},` +
	`"text":"{\"concern\":80,\"kind\":\"unverified\",\"say\":\"The export was never opened. See https://example.invalid/x\"}"}`

// A modSession plays the part of the mod, in a session whose turn has just ended.
type modSession struct {
	testing.TB
	home  string
	story *story.Story
}

func newModSession(t testing.TB, settings string) *modSession {
	s := &modSession{t, t.TempDir(), story.New().Prompt("Fix the export.").Edit("export.go", "x").Say("I changed the export.")}
	s.must(os.Mkdir(filepath.Join(s.home, ".claude"), 0o700))
	s.must(os.WriteFile(filepath.Join(s.home, ".claude", "session-health.json"), []byte(settings), 0o600))
	s.save()
	return s
}

func (s *modSession) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s *modSession) transcript() string { return filepath.Join(s.home, s.story.ID+".jsonl") }

func (s *modSession) save() { s.must(os.WriteFile(s.transcript(), s.story.Transcript(), 0o600)) }

func (s *modSession) monitor() *monitor.Monitor {
	return monitor.New(s.TempDir(), func(name string) string { return map[string]string{"HOME": s.home, "USERPROFILE": s.home}[name] })
}

func (s *modSession) begin() ModStep {
	s.Helper()
	step, err := BeginForMod(s.Context(), s.monitor(), &event.HookInput{Host: "claude", Occasion: event.TurnEnds, SessionID: s.story.ID, TranscriptPath: s.transcript()})
	s.must(err)
	return step
}

// finish returns what the person is shown.
func (s *modSession) finish(begun ModStep, result string) string {
	s.Helper()
	pending, err := json.Marshal(begun.Pending)
	s.must(err)
	var answer ModAnswer
	s.must(json.Unmarshal([]byte(`{"pending":`+string(pending)+`,"result":`+result+`}`), &answer))
	step, err := answer.Finish(s.Context(), s.monitor())
	s.must(err)
	return strings.Join(step.Show, "\n")
}

func (s *modSession) nextTurn() {
	s.story.Prompt("Now the import.").Edit("import.go", "x").Say("I changed the import.")
	s.save()
}

const modOn = `{"second_opinion":{"enabled":true}}`

func TestTheModAsksOnceAndShowsTheAnswerAsForeignText(t *testing.T) {
	s := newModSession(t, modOn)
	begun := s.begin()
	if begun.Call == nil || begun.Call.Model != "" || !strings.Contains(begun.Call.Prompt.String(), "Fix the export.") {
		t.Fatalf("the call is %+v", begun.Call)
	}
	if again := s.begin(); again.Call != nil {
		t.Error("a turn that is being asked about was asked about again")
	}
	const want = `second-opinion: another model thinks the work is unverified: "The export was never opened. See [link]"`
	if shown := s.finish(begun, modConcern); !strings.HasPrefix(shown, want) {
		t.Errorf("shown: %s", shown)
	}
	if again := s.begin(); again.Call != nil || len(again.Show) > 0 {
		t.Errorf("a turn that was answered gives %+v", again)
	}
}

func TestTheModStandsDown(t *testing.T) {
	for _, settings := range []string{
		`{}`,
		`{"second_opinion":{"enabled":true},"send_back":true}`,
		`{"second_opinion":{"enabled":true,"command":["local-model"]}}`,
	} {
		if step := newModSession(t, settings).begin(); step.Call != nil || len(step.Show) > 0 {
			t.Errorf("%s gives %+v", settings, step)
		}
	}
}

func TestTheModShowsNothingOnceTheAgentHasGoneOn(t *testing.T) {
	s := newModSession(t, modOn)
	begun := s.begin()
	s.nextTurn()
	if shown := s.finish(begun, modConcern); shown != "" {
		t.Errorf("shown: %s", shown)
	}
}

func TestTheModsCallsCountTowardTheDailyCap(t *testing.T) {
	s := newModSession(t, `{"second_opinion":{"enabled":true,"model":"sonnet","daily_usd":0.004}}`)
	begun := s.begin()
	if begun.Call.Model != "sonnet" {
		t.Errorf("the model is %q", begun.Call.Model)
	}
	s.finish(begun, modConcern) // $0.0045 at list price
	s.nextTurn()
	if step := s.begin(); step.Call != nil || !strings.Contains(strings.Join(step.Show, ""), "daily cap") {
		t.Errorf("over the cap: %+v", step)
	}
}

var modFailures = map[string]string{
	`{"reason":"api-error","status":401,"error":"authentication_failed"}`: "run /login",
	`{"reason":"api-error","status":429,"error":"rate_limit"}`:            "wait for the limit",
	`{"reason":"api-error","status":404,"error":"invalid_request"}`:       "set second_opinion.model",
	`{"reason":"refused","error":"that model is not allowed"}`:            "that model is not allowed",
	`{"reason":"api-error","status":null,"error":"unknown"}`:              "check the connection",
	`{"reason":"aborted"}`:                    "no answer came in time",
	`{"reason":"empty-reply"}`:                "it was empty",
	`{"isAnswered":true,"text":"Looks fine"}`: "not of the form",
}

func TestAFailureOfTheModsCallIsToldOnceAndPausesIt(t *testing.T) {
	for result, want := range modFailures {
		s := newModSession(t, modOn)
		if shown := s.finish(s.begin(), result); !strings.Contains(shown, want) {
			t.Errorf("%s shows %q, want %q", result, shown, want)
		}
		s.nextTurn()
		if step := s.begin(); step.Call != nil || len(step.Show) > 0 {
			t.Errorf("after %s, the next turn gives %+v", result, step)
		}
	}
}

func FuzzModResult(f *testing.F) {
	f.Add(modConcern)
	for result := range modFailures {
		f.Add(result)
	}
	f.Fuzz(func(t *testing.T, result string) {
		if json.Unmarshal([]byte(result), new(modResult)) != nil {
			return
		}
		s := newModSession(t, modOn)
		if shown := s.finish(s.begin(), result); len(shown) > 1000 || strings.ContainsAny(shown, "\x1b\a\r") {
			t.Errorf("shown: %q", shown)
		}
	})
}
