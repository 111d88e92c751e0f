package watch

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"sessionhealth/detect"
	"sessionhealth/internal/dev/story"
	"sessionhealth/internal/event"
	hosts "sessionhealth/internal/host/all"
	"sessionhealth/internal/monitor"
)

// runHooks plays a story through the monitor, and returns the debug log's records.
func runHooks(t *testing.T, s *story.Story, variables map[string]string) (log string, records []gjson.Result) {
	t.Helper()
	dir := t.TempDir()
	variables["HOME"] = dir
	m, path := monitor.New(dir, func(name string) string { return variables[name] }), filepath.Join(dir, s.ID+".jsonl")
	moments := map[string]detect.Moment{"UserPromptSubmit": detect.AtPrompt, "PostToolBatch": detect.MidTurn, "Stop": detect.AtStop}
	var lines []byte
	for _, step := range s.Steps() {
		lines = append(lines, step.Lines...)
		if step.Event == "" {
			continue
		}
		in, err := hosts.DecodeHook(string(step.Input(s.ID, path, dir)))
		if err = errors.Join(err, os.WriteFile(path, lines, 0o600)); err != nil {
			t.Fatal(err)
		}
		w, err := Start(t.Context(), m, &in)
		if err != nil {
			t.Fatal(err)
		}
		w.Alerts(moments[in.Event])
		if err := w.Close(); err != nil {
			t.Fatal(err)
		}
	}
	data, _ := os.ReadFile(m.Store.Diagnostics().DebugFile())
	for line := range strings.Lines(string(data)) {
		records = append(records, gjson.Parse(line))
	}
	return string(data), records
}

func stuck() *story.Story {
	s := story.New().Prompt("Fix the confidential total.").Tokens(75_000)
	for range 4 {
		s.Bash("./confidential").Returns("confidential")
	}
	return s.Edit("confidential.go", "x").Say("Done with the confidential part.")
}

func TestTheDebugLogSaysWhyEachFindingWasOrWasNotRaised(t *testing.T) {
	log, records := runHooks(t, stuck(), map[string]string{"SESSION_HEALTH_DEBUG": "1"})
	if len(records) != 7 || strings.Contains(log, "confidential") {
		t.Fatalf("the log is:\n%s", log)
	}
	for _, c := range []struct {
		record     int
		path, want string
	}{
		{0, "event", "UserPromptSubmit"},
		{0, "session", story.New().ID},
		{1, `findings.#(pattern=="context-warn").agent`, "raised"},
		{1, `findings.#(pattern=="context-warn").person`, "only the agent can act on it"},
		{3, `findings.#(pattern=="repeated-tool-call").agent`, "raised"},
		{3, `findings.#(pattern=="repeated-tool-call").person`, "the agent hears first, and the person if it goes on"},
		{4, `findings.#(pattern=="repeated-tool-call").agent`, "already told"},
		{6, `findings.#(pattern=="unbacked-claim").person`, "the evidence is weak, so it is only logged"},
		{6, "read.from", records[5].Get("read.to").Raw},
	} {
		if got := records[c.record].Get(c.path).String(); got != c.want {
			t.Errorf("record %d: %s is %q, want %q", c.record, c.path, got, c.want)
		}
	}
	if log, _ := runHooks(t, stuck(), map[string]string{"SESSION_HEALTH_DEBUG": "1", "SESSION_HEALTH_ALERTS": "off"}); !strings.Contains(log, "keeps it back") {
		t.Errorf("the log does not blame the setting:\n%s", log)
	}
}

func TestTheDebugLogIsOffUnlessAskedForAndBounded(t *testing.T) {
	if log, _ := runHooks(t, stuck(), map[string]string{"SESSION_HEALTH_DEBUG": "0"}); log != "" {
		t.Errorf("the log is:\n%s", log)
	}
	home := t.TempDir()
	m := monitor.New(home, func(name string) string { return map[string]string{"HOME": home, "SESSION_HEALTH_DEBUG": "1"}[name] })
	for range 4000 {
		Ignore(m, &event.HookInput{Event: "Other", SessionID: strings.Repeat("s", 999)})
	}
	if info, err := os.Stat(m.Store.Diagnostics().DebugFile()); err != nil || info.Size() > 1<<20+1000 {
		t.Errorf("the log has grown without bound: %v", err)
	}
}
