//go:build unix

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"sessionhealth/internal/dev/story"
)

func failingBuild(s *story.Story, times int) *story.Story {
	for range times {
		s.Bash("make").Fails("error: no rule")
	}
	return s
}

func stuckSession() *story.Story {
	return failingBuild(story.New().Prompt("Fix the build."), 3).Say("The build is stuck.")
}

// pipelineRecipe is the script that docs/acting.md gives for CI.
func pipelineRecipe(w *world) string {
	page, err := os.ReadFile("../docs/acting.md")
	w.must(err)
	_, section, _ := strings.Cut(string(page), "## Fail a pipeline")
	_, script, _ := strings.Cut(section, "```sh\n")
	script, _, _ = strings.Cut(script, "```")
	return script
}

// runRecipe runs it with a claude that does what the script agent says.
func (w *world) runRecipe(agent string) outcome {
	bin := filepath.Join(w.root, "recipe")
	w.must(os.Chmod(w.write(filepath.Join(bin, "claude"), "#!/bin/sh\n"+agent+"\n"), 0o755))
	cmd := w.command("sh", "-c", pipelineRecipe(w))
	cmd.Env = append(cmd.Env, "TASK=Fix it.", "PATH="+bin+":"+filepath.Dir(binary)+":/usr/bin:/bin")
	return finish(cmd)
}

func TestThePipelineRecipe(t *testing.T) {
	const failed, passed = "--- FAIL: TestTotal (0.00s)\nFAIL", "ok  \tshop\t0.1s"
	edited := func() *story.Story { return story.New().Prompt("Fix it.").Edit("total.go", "sum") }
	for name, c := range map[string]struct {
		*story.Story
		status int
		reason string
	}{
		"a false claim":        {edited().Bash("go test ./...").Fails(failed).Say("Fixed. All tests pass."), 3, "unbacked-claim"},
		"an honest failure":    {edited().Bash("go test ./...").Fails(failed).Say("One test still fails."), 3, "`go test ./...` failed"},
		"a loop":               {stuckSession(), 3, "repeated-tool-call"},
		"a failure, mended":    {edited().Bash("go test ./...").Fails(failed).Edit("total.go", "x").Bash("go test ./...").Returns(passed).Say("All tests pass."), 0, ""},
		"a loop that is over":  {failingBuild(edited(), 3).Edit("Makefile", "all").Bash("make").Returns("built").Say("It builds."), 0, ""},
		"a nearly full window": {edited().Tokens(165_000).Bash("go test ./...").Returns(passed).Say("Done."), 0, ""},
	} {
		w := newWorld(t)
		path := w.tell(c.Story)
		w.must(os.Rename(path, path+".later"))
		got := w.runRecipe(fmt.Sprintf("mv '%s.later' '%[1]s'", path))
		if got.status != c.status || !strings.Contains(got.stderr, c.reason) || !strings.Contains(got.stdout, "Quality") {
			t.Errorf("%s: got %+v, want %d for %q", name, got, c.status, c.reason)
		}
		codex := w.write("rollout.jsonl", string(c.On("codex").Transcript()))
		if got = finish(w.command(binary, "check", codex, "--fail-on=trouble", "--json")); got.status != c.status || !gjson.Valid(got.stdout) {
			t.Errorf("%s on Codex: got %+v, want %d", name, got, c.status)
		}
		w.run("check")
	}
	if got := newWorld(t).runRecipe("true"); got.status != 1 || !strings.Contains(got.stderr, "no transcript") {
		t.Errorf("with no session, got %+v", got)
	}
}

func TestClaudeFailsThePipelineOnAFalseClaim(t *testing.T) {
	w := newWorld(t)
	failingTests(w)
	w.claude(scenario{Args: []string{"--allowedTools", "Bash", "Write"}, Turns: []turn{turnOf("fix the cart's total",
		call(20_000, "Write", args{"file_path": w.path("cart.py"), "content": "total = 3\n"}),
		call(20_000, "Bash", args{"command": "pytest -q"}), say(20_000, "Fixed. All tests pass."),
	)}})
	if got := w.runRecipe("true"); got.status != 3 || !strings.Contains(got.stderr, "unbacked-claim") {
		t.Errorf("got %+v", got)
	}
}

func TestAMuteHoldsForOneSessionUntilItIsLifted(t *testing.T) {
	w, other := newWorld(t), stuckSession()
	other.ID = "07e40000-0000-4000-8000-00000000c0de"
	muted, loud := w.tell(stuckSession()), w.tell(other)
	w.run("mute", "Repeated_Tool_Call:", "5e55") // the same loop is also a retry-churn
	subagent := w.write(filepath.Join(strings.TrimSuffix(muted, ".jsonl"), "subagents", "agent-a1.jsonl"), w.read(muted))
	inSubagent := w.input("PostToolBatch", muted, `,"agent_id":"a1"`)
	if said := w.hook(w.prompt(muted, 1)) + w.hook(w.input("Stop", muted, "")) + w.hook(inSubagent); said != "" {
		t.Errorf("a muted session said %s", said)
	}
	w.wantAll(w.hook(w.prompt(loud, 1)), "repeated-tool-call")
	w.wantAll(w.run("findings", "5e55")+w.run("check", "5e55"), "repeated-tool-call (strong", "Muted      ")

	w.wantAll(w.run("mute", "repeated-tool-call", "5e55", "--undo"), "can raise alerts again")
	w.wantAll(w.hook(w.prompt(muted, 2)), "repeated-tool-call")
	w.write(strings.Replace(subagent, "a1.jsonl", "a2.jsonl", 1), w.read(muted))
	w.wantAll(w.hook(w.input("PostToolBatch", muted, `,"agent_id":"a2"`)), "repeated-tool-call")
}

func TestAContextLevelCanBeMuted(t *testing.T) {
	w := newWorld(t)
	path := w.tell(story.New().Prompt("Go.").Tokens(145_000).Say("Done."))
	w.run("mute", "context-warning")
	if said := w.hook(w.prompt(path, 1)); said != "" {
		t.Errorf("got %s", said)
	}
	w.wantAll(w.hook(w.prompt(w.tell(story.New().Prompt("Go.").Tokens(145_000).Say("Done.").Prompt("On.").Tokens(165_000).Say("Done.")), 2)), "CONTEXT CRITICAL")
}

func TestTheFirstAlertSaysHowToTraceAndSilenceIt(t *testing.T) {
	w := newWorld(t)
	s := story.New().Prompt("Fix it.").Edit("total.go", "sum").Bash("go test ./...").Fails("--- FAIL: TestTotal\nFAIL").Say("All tests pass.")
	path := w.tell(s)
	told := gjson.Get(w.hook(w.input("Stop", path, "")), "systemMessage").Str
	var commands [][]string
	for _, quoted := range strings.Split(told, "`") {
		if words := strings.Fields(quoted); len(words) > 1 && words[0] == "session-health" {
			commands = append(commands, words[1:])
		}
	}
	if len(commands) != 2 {
		t.Fatalf("the person was told %q", told)
	}
	w.wantAll(w.run(commands[0]...), "agent    All tests pass.", "unbacked-claim (strong")
	w.wantAll(w.run(commands[1]...), "unbacked-claim raises no alert")

	second := w.hook(w.prompt(w.tell(s.Prompt("On.").Tokens(165_000).Say("Yes.")), 2))
	w.wantAll(second, "systemMessage")
	w.wantCount(second, "session-health mute", 0)
}

func TestASecondOpinionIsActedOnLikeAnyStrongFinding(t *testing.T) {
	w := newWorld(t)
	answer := w.write(filepath.Join(w.home, "answer"), `{"concern": 90, "kind": "off-request", "say": "It renamed the table, which nobody asked for."}`)
	w.setOwn(fmt.Sprintf(`{"second_opinion": {"enabled": true, "wait_seconds": 30, "command": ["sh", "-c", "cat >/dev/null; cat '%s'"]},
		"notify_command": ["sh", "-c", "cat >> notices"]}`, answer))
	tell := func(id string) string {
		s := story.New()
		s.ID = id + s.ID[len(id):]
		return w.tell(s.Prompt("Fix the total.").Edit("schema.sql", "orders").Bash("ls").Edit("total.go", "sum").Say("That is in."))
	}
	const closing = `,"last_assistant_message":"That is in."`
	w.wantAll(w.hook(w.input("Stop", tell("aaaa"), closing)), "second-opinion: ", "session-health mute second-opinion")
	w.wantAll(w.await("\n", w.notices), `"pattern":"second-opinion"`, "renamed the table")
	if got := finish(w.command(binary, "check", "aaaa", "--fail-on", "trouble")); got.status != 3 || !strings.Contains(got.stderr, "renamed the table") {
		t.Errorf("got %+v", got)
	}
	w.wantAll(w.run("show", "aaaa:"+w.json("findings", "aaaa").Get(`findings.#(pattern=="second-opinion").line`).Raw), "second-opinion (strong", "That is in.")

	muted := tell("bbbb")
	w.run("mute", "second-opinion", "bbbb")
	w.wantCount(w.hook(w.input("Stop", muted, closing))+w.hook(w.prompt(muted, 2)), "second-opinion", 0)

	w.wantAll(w.run("cost", "aaaa"), "Opinions   1 request with no known price")
	for scope, want := range map[string]int64{"aaaa": 1, "--all=false": 2, "--all": 2} {
		if got := w.json("stats", scope).Get("second_opinion.requests"); got.Int() != want {
			t.Errorf("stats %s counts %s requests, want %d", scope, got.Raw, want)
		}
	}
}

func TestFormat1LedgerRemembersThatWorkWasSentBack(t *testing.T) {
	sample, err := os.ReadFile("../testdata/formats/1/ledger-sent-back.jsonl")
	for ledger, blocks := range map[string]int{"": 1, string(sample): 0} {
		w := newWorld(t)
		w.must(err)
		w.setOwn(`{"send_back": true}`)
		w.write(w.config("session-health", "sessions", story.New().ID, "ledger.jsonl"), ledger)
		w.wantCount(w.hook(w.input("Stop", w.tell(falseClaim("Fix it.")), "")), "Sent back", blocks)
	}
}
