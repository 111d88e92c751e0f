package copilot_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"sessionhealth/internal/cost"
	"sessionhealth/internal/event"
	"sessionhealth/internal/reader"
)

func read(t *testing.T, path, agent string) (events []event.Event) {
	t.Helper()
	f, err := reader.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer f.Close()
	f.OnlyAgent(agent)
	var c reader.Cursor
	if err := f.Read(t.Context(), &c, func(e *event.Event) { events = append(events, *e) }); err != nil {
		t.Fatal(err)
	}
	if c.Host != "copilot" || c.AgentID != agent || c.Skipped+c.Unknown+c.Misshapen > 0 {
		t.Errorf("%s leaves the cursor %+v", path, c)
	}
	return events
}

func capture(name string) string { return filepath.Join("testdata", name+".jsonl") }

func written(t *testing.T, lines ...string) string {
	path := filepath.Join(t.TempDir(), "events.jsonl")
	if err := os.WriteFile(path, []byte(strings.Join(lines, "\n")+"\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func want[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

var outcomes = map[event.Outcome]string{
	event.OutcomeOK: "ok", event.OutcomeRunning: "running", event.OutcomeBlocked: "blocked", event.OutcomeError: "error", event.OutcomeMismatch: "mismatch",
}

// course tells what the person and the agent did, with each call at its result.
func course(events []event.Event) (list []string) {
	calls := map[string]*event.Call{}
	for _, e := range events {
		switch e.Kind {
		case event.KindPrompt:
			list = append(list, strings.TrimSpace("> "+e.Text+" "+e.Source))
		case event.KindText:
			list = append(list, e.Text)
		case event.KindCall:
			calls[e.ID] = e.Call
		case event.KindResult:
			c := calls[e.ID]
			entry := fmt.Sprintf("%s %.8s: %s", c.Tool, strings.TrimPrefix(c.Label, "/home/user/project/"), outcomes[e.Result.Outcome])
			if e.Result.Words != nil {
				entry += fmt.Sprint(" ", *e.Result.Words)
			}
			list = append(list, entry)
		case event.KindInterrupt:
			list = append(list, "interrupt")
		case event.KindRewind:
			list = append(list, "rewind")
		case event.KindCompaction:
			list = append(list, "compaction "+e.Source)
		case event.KindFailure:
			list = append(list, "failure "+e.Text)
		}
	}
	return list
}

func TestWhatHappenedInRealSessions(t *testing.T) {
	for name, wanted := range map[string][]string{
		"tools": {
			"> Fix the file", "Looking.", "view a.txt: ok", "grep two: ok", "glob *.txt: ok", "edit a.txt: ok", "create b.txt: ok",
			"edit a.txt: mismatch", "edit a.txt: mismatch", "view missing.: error", "create b.txt: error", "nosuch : error",
			"bash env | gr: error", "bash rm b.txt: blocked", "bash seq 1 20: ok", "mcp__probe__ping : ok", "Done.",
		},
		"steer-deny-interrupt": {
			"> Wait a little", "bash sleep 5: running", "> Also never edit b.txt queued message", "read_bash sleep 5: ok", "REPLY-A",
			"> Touch a file", "bash touch c.: blocked {Use the other folder []}", "REPLY-B", "> Wait long", "interrupt", "rewind", "> After the rewind", "REPLY-D",
		},
		"patch-and-stop-block": {"> Patch it", "apply_patch a.txt: ok", "rg two: ok", "apply_patch a.txt: mismatch", "Done.", "Done again."},
		"subagent-and-resume":  {"> Delegate", "task Look: ok", "Done.", "> Go on", "Resumed."},
		"api-error":            {"> Hello", "mcp__probe__ping : ok", "Done.", "> Fail", "failure 400 Bad thing"},
	} {
		t.Run(name, func(t *testing.T) { want(t, course(read(t, capture(name), "")), wanted) })
	}
}

const subagent = "83e92ec9-fc0b-4c6a-8937-0b59bd07dd59"

func TestASubagentHasItsOwnCourse(t *testing.T) {
	want(t, course(read(t, capture("subagent-and-resume"), subagent)), []string{"> Look at a.txt", "mcp__probe__ping : ok", "bash echo $CO: ok", "Sub report."})
}

func TestTheSameOutputIsTheSameWhateverTheHostAndItsHooksAdd(t *testing.T) {
	events := read(t, capture("compact-auto"), "")
	var outputs []string
	for _, e := range events {
		if e.Kind == event.KindResult {
			outputs = append(outputs, e.Text)
		}
	}
	want(t, outputs, slices.Repeat([]string{"hi"}, 6))
	want(t, course(events)[6], "compaction auto")
}

func TestTheTokensAddUpToTheHostsOwnTotals(t *testing.T) {
	for name, wanted := range map[string]int{
		"tools":               145_560,
		"subagent-and-resume": 111_500,
		"compact-auto":        424_000 + 82_000, // the host's total leaves the summary's request out
		"fork":                34_000,           // the fork's own two requests
	} {
		var meter cost.Meter
		for _, e := range read(t, capture(name), "") {
			meter.Fold(&e)
		}
		tokens := 0
		for _, charge := range meter.Totals {
			tokens += charge.Context()
		}
		if tokens != wanted {
			t.Errorf("%s used %d input tokens, want %d", name, tokens, wanted)
		}
	}
}

func TestLinesThatNoCaptureHas(t *testing.T) {
	events := read(t, written(t,
		`{"type":"user.message","data":{"content":"Go on","isAutopilotContinuation":true}}`,
		`{"type":"user.message","data":{"content":"<skill-context>","source":"skill-pdf"}}`,
		`{"type":"assistant.message","data":{"toolRequests":[{"toolCallId":"1","name":"ask_user","arguments":{"message":"Colour?"}}]}}`,
		`{"type":"tool.execution_complete","data":{"toolCallId":"1","success":true,"result":{"content":"User responded: Red"}}}`,
		`{"type":"session.compaction_complete","data":{"success":false,"error":"overloaded"}}`,
		`{"type":"session.task_complete","data":{"summary":"All tests pass."}}`,
		`{"type":"tool.user_requested","data":{"toolCallId":"2","toolName":"local_shell","arguments":{"command":"go test ./..."}}}`,
		`{"type":"tool.execution_complete","data":{"toolCallId":"2","isUserRequested":true,"success":false,"shellExecution":{"exitCode":1},"error":{"message":"FAIL"}}}`,
		`{"type":"session.usage_record","data":{"usage":{"inputTokens":900,"interactionType":"conversation-background"}}}`,
		`{"type":"session.usage_checkpoint","data":{"totalNanoAiu":250000000000}}`,
	), "")
	want(t, course(events), []string{"ask_user Colour?: ok { [{Colour? Red}]}", "All tests pass."})
	last := events[len(events)-4:]
	want(t, []any{last[0].Call.Command, last[1].Result.Outcome, last[2].Kind, last[3].Figures.NanoUSD},
		[]any{"go test ./...", event.OutcomeError, event.KindSpent, int64(2_500_000_000)})
}
