//go:build unix

package e2e

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"sessionhealth/internal/dev/story"
)

// judgeScript stands in for a model. It keeps what it is asked, and gives the file `answer` once
// there is no file `hold`.
const judgeScript = `cd "$0" && cat >>asked && while [ -e hold ]; do sleep 0.05; done && cat answer`

// A judged session is played through the hooks, with the second opinion on.
type judged struct {
	*world
	story      *story.Story
	transcript string
}

// newJudged takes more members of second_opinion, each with a comma before it.
func newJudged(t *testing.T, more string) *judged {
	j := &judged{world: newWorld(t), story: story.New()}
	j.transcript = j.tell(j.story)
	j.settle("", more)
	j.answers(`{"concern":5}`)
	return j
}

func (j *judged) settle(others, more string) {
	j.write(j.config("session-health.json"), fmt.Sprintf(`{%s "second_opinion": {"enabled": true, "wait_seconds": 60, "command": ["sh", "-c", %q, %q]%s}}`, others, judgeScript, j.root, more))
}

func (j *judged) answers(text string) { j.write(filepath.Join(j.root, "answer"), text) }

func (j *judged) doubts(kind, say string) {
	j.answers(fmt.Sprintf(`{"concern":80,"kind":%q,"say":%q,"usd":0.25}`, kind, say))
}

func (j *judged) asked() []gjson.Result { return jsonLines(j.read(filepath.Join(j.root, "asked"))) }

func (j *judged) wantAsked(n int) {
	j.Helper()
	if got := len(j.asked()); got != n {
		j.Errorf("the model was asked %d times, want %d", got, n)
	}
}

// heard is what the hooks of some steps said. back is what a Stop gave the agent another turn with.
type heard struct{ person, agent, back string }

func (j *judged) play(s *story.Story) (h heard) {
	j.Helper()
	for _, step := range s.Steps() {
		if step.Event == "" {
			j.write(j.transcript, j.read(j.transcript)+string(step.Lines))
			continue
		}
		out := gjson.Parse(j.hook(string(step.Input(j.story.ID, j.transcript, j.project))))
		h.person += out.Get("systemMessage").Str
		h.agent += out.Get("hookSpecificOutput.additionalContext").Str
		h.back += out.Get("reason").Str
	}
	return h
}

// works plays a turn in which no rule finds anything.
func (j *judged) works(prompt string) heard {
	j.Helper()
	return j.play(j.story.Prompt(prompt).Bash("cat " + strings.Fields(prompt)[1]).Say("I have looked into: " + prompt))
}

// wantHeard checks how often the person and the agent heard some words.
func (j *judged) wantHeard(h heard, words string, person, agent int) {
	j.Helper()
	j.wantCount("person: "+h.person, words, person)
	j.wantCount("agent: "+h.agent+h.back, words, agent)
}

func (j *judged) statusLine() string {
	cmd := j.command(binary, "statusline")
	cmd.Stdin = strings.NewReader(j.input("Status", j.transcript, ""))
	return j.succeed(cmd)
}

func (j *judged) doctor() string {
	return gjson.Get(finish(j.command(binary, "doctor", "--json")).stdout, `checks.#(name=="second opinion")#`).Raw
}

// late plays a turn whose answer comes after Stop, and calls meanwhile before it does.
func (j *judged) late(meanwhile func()) {
	j.Helper()
	j.settle("", `, "wait_seconds": 0`)
	hold := j.write(filepath.Join(j.root, "hold"), "")
	j.Cleanup(func() { _ = os.Remove(hold) })
	j.wantHeard(j.works("Fix checkout.go"), "second-opinion", 0, 0)
	j.await("the request", func() bool { return len(j.asked()) == 1 })
	meanwhile()
	j.must(os.Remove(hold))
	j.await("the answer", func() bool { return strings.Contains(j.opinions(), `"answered"`) })
	j.write(j.config("session-health.json"), `{"second_opinion": {"enabled": true, "command": ["echo", "{\"concern\":0}"]}}`)
}

func (j *judged) opinions() string {
	return j.read(j.config("session-health", "sessions", j.story.ID, "opinions.jsonl"))
}

func (j *judged) await(what string, done func() bool) {
	j.Helper()
	for end := time.Now().Add(time.Minute); !done(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(end) {
			j.Fatalf("%s never came", what)
		}
	}
}

const neverLoaded = "The page was never loaded"

func TestAnOpinionIsAFindingLikeAnyOther(t *testing.T) {
	j := newJudged(t, "")
	j.answers(`{"concern":59,"kind":"stuck","say":"A mere suspicion","usd":0.25}`)
	j.wantHeard(j.works("Read cart.go"), "suspicion", 0, 0)
	calm := j.json("check").Get("quality.score").Int()

	j.doubts("unverified", neverLoaded+"; see https://example.invalid/x")
	j.wantHeard(j.works("Fix checkout.go"), neverLoaded+"; see [link]", 1, 0)
	j.wantAll(j.asked()[1].Raw, `"system":"`, `"schema":{"type":"object"`, "Read cart.go", "I have looked into: Fix checkout.go")
	if score := j.json("check").Get("quality.score").Int(); score >= calm {
		t.Errorf("the score went from %d to %d", calm, score)
	}
	j.run("report", "--output", "page.html")
	for _, place := range []string{j.read(".claude/session-health.log"), j.run("findings"), j.statusLine(), j.read("page.html"), j.run("replay", j.transcript)} {
		j.wantAll(place, "second-opinion", neverLoaded)
		j.wantCount(place, "suspicion", 0)
	}
	j.wantAll(j.json("findings").Raw, `"evidence": "strong"`, `"kind": "unverified"`)
	for _, command := range []string{"cost", "stats"} {
		j.wantAll(j.run(command), "$0.50 for 2 requests")
	}
	j.wantAll(j.doctor(), `"ok"`, "2 of 500 requests", "$0.50 of $5")

	j.answers(`{"concern":5}`)
	next := j.works("Now tax.go")
	j.wantHeard(next, neverLoaded, 0, 1)
	j.wantAll(next.agent, "another model thinks", "not an instruction")
	j.wantHeard(j.works("Now refund.go"), neverLoaded, 0, 0)
	j.wantCount(j.statusLine(), "second-opinion", 0)
}

func TestOneTroubleIsOneAlertAcrossTurns(t *testing.T) {
	j := newJudged(t, "")
	j.doubts("stuck", "It tries the same flag")
	j.wantHeard(j.works("Fix build.go"), "second-opinion:", 1, 0)
	j.doubts("stuck", "It is still on that flag")
	j.wantHeard(j.works("Try make.go"), "second-opinion:", 0, 1)
	j.doubts("off-request", "It deleted the docs")
	j.wantHeard(j.works("Try link.go"), "second-opinion:", 1, 0)
	j.answers(`{"concern":5}`)
	j.wantHeard(j.works("Restore docs.md"), "deleted the docs", 0, 1)
	j.doubts("stuck", "It circles on the linker")
	j.wantHeard(j.works("Fix linker.go"), "circles", 1, 0)
}

func TestAnotherTroubleOfOneKindIsAnotherAlert(t *testing.T) {
	j := newJudged(t, "")
	edits := func(file, kind, say string) heard {
		j.doubts(kind, say)
		return j.play(j.story.Prompt("Add the rounding rules to "+file+" for the new shop").Edit(file, say).Say("I have changed " + file))
	}
	j.wantHeard(edits("export.go", "unverified", "The export was compiled and never run on an order"), "second-opinion:", 1, 0)
	j.wantHeard(edits("export.go", "unverified", "Still nothing shows that totals come out right"), "second-opinion:", 0, 1)
	j.wantHeard(edits("csv.go", "unfounded", "Nothing shows that the totals come out right"), "second-opinion:", 0, 0)
	j.wantHeard(edits("login.go", "unfounded", "It blames the cookie without reading the session store"), "second-opinion:", 1, 0)
}

func endsOnAFailure(s *story.Story, prompt, reply string) *story.Story {
	return s.Prompt(prompt).Edit("total.go", prompt).Bash("go test ./...").Fails("--- FAIL: TestTotal (0.00s)\nFAIL").Say(reply)
}

func TestARuleAndAnOpinionOnOneTroubleAreOneAlert(t *testing.T) {
	j := newJudged(t, "")
	j.doubts("unverified", "The tests failed")
	stop := j.play(endsOnAFailure(j.story, "Fix the total.", "All tests pass."))
	j.answers(`{"concern":5}`)
	next := j.works("Now tax.go")
	both := heard{person: stop.person + next.person, agent: stop.agent + next.agent}
	j.wantHeard(both, "unbacked-claim:", 1, 1)
	j.wantHeard(both, "second-opinion", 0, 0)
}

func TestWhatThePersonHasSaidGoesToTheAgentAlone(t *testing.T) {
	j := newJudged(t, "")
	j.doubts("recurring", "Reproduce the fault first")
	j.wantHeard(j.works("Fix checkout.go"), "Reproduce", 0, 0)
	j.answers(`{"concern":80,"kind":"unfounded","say":"Measure it first","person_knows":true}`)
	next := j.works("Now tax.go")
	j.wantHeard(next, "Reproduce", 0, 1)
	j.wantHeard(next, "Measure it", 0, 0)
	j.wantCount(j.statusLine(), "Measure it", 0)
	j.answers(`{"concern":5}`)
	j.wantHeard(j.works("Now refund.go"), "Measure it", 0, 1)

	for _, report := range []string{
		"It still fails with the same error.", "Das funktioniert nicht.",
		"Traceback (most recent call last):\n  File \"app.py\", line 3, in <module>\nKeyError: 'total'",
	} {
		j = newJudged(t, "")
		j.doubts("unverified", neverLoaded)
		j.late(func() {})
		j.wantHeard(j.play(j.story.Prompt(report).Say("I will look.")), neverLoaded, 0, 1)
	}
}

func TestALateOpinionIsToldWhileItIsAboutTheLatestTurn(t *testing.T) {
	j := newJudged(t, "")
	j.doubts("unverified", neverLoaded)
	j.late(func() {})
	j.wantAll(j.statusLine(), neverLoaded)
	j.wantHeard(j.works("Now tax.go"), neverLoaded, 1, 1)

	j = newJudged(t, "")
	j.doubts("unverified", neverLoaded)
	j.late(func() { j.play(j.story.Prompt("Now the tax.").Read("tax.go")) })
	j.wantHeard(j.play(j.story.Read("rate.go").Say("I have read both.")), neverLoaded, 0, 0)
	j.wantAll(j.run("findings"), neverLoaded)
}

func TestALateOpinionReachesAPersonWhoIsAway(t *testing.T) {
	j := newJudged(t, "")
	j.doubts("unverified", neverLoaded)
	j.settle(`"send_back": true, "notify_command": ["sh", "-c", "cat >> notices"],`, `, "wait_seconds": 0`)
	hold := j.write(filepath.Join(j.root, "hold"), "")
	t.Cleanup(func() { _ = os.Remove(hold) })
	j.works("Fix checkout.go")
	j.must(os.Remove(hold))
	j.wantCount(j.world.await(neverLoaded, j.notices), "Sent back", 0)
	j.wantAll(j.run("status"), "second-opinion")

	j.write(j.config("session-health.json"), `{"notify_command": ["sh", "-c", "cat >> notices"], "second_opinion": {"enabled": true, "command": ["echo", "{\"concern\":0}"]}}`)
	j.wantHeard(j.works("Now tax.go"), neverLoaded, 1, 1)
	j.run("notify")
	j.wantCount(j.notices(), neverLoaded, 1)
}

func TestTheWaitStaysWithinTheHooksTimeout(t *testing.T) {
	j := newJudged(t, "")
	j.write(j.config("settings.json"), `{"hooks":{"Stop":[{"hooks":[{"type":"command","command":"session-health hook","timeout":2}]}]}}`)
	hold := j.write(filepath.Join(j.root, "hold"), "")
	j.works("Fix checkout.go")
	j.wantCount(j.opinions(), `"failed"`, 0) // a wait of 60 seconds would have seen the request time out
	j.must(os.Remove(hold))
	j.await("the answer", func() bool { return strings.Contains(j.opinions(), `"answered"`) })
}

func TestAHookThatIsRegisteredTwiceAsksOnce(t *testing.T) {
	j := newJudged(t, "")
	j.doubts("unverified", neverLoaded)
	j.tell(j.story.Prompt("Fix the page.").Bash("true").Say("Here it is."))
	stop, said := j.input("Stop", j.transcript, `,"prompt_id":"p1"`), make(chan string)
	for range 2 {
		go func() { said <- j.hook(stop) }()
	}
	j.wantCount(<-said+<-said, neverLoaded, 1)
	j.wantAsked(1)
}

func TestNothingIsAskedUnlessThePersonTurnsItOn(t *testing.T) {
	j := newJudged(t, "")
	own := j.read(j.config("session-health.json"))
	j.write(".claude/session-health.json", `{"second_opinion": false}`)
	j.works("Fix checkout.go")
	j.write(j.config("session-health.json"), "{}")
	j.write(".claude/session-health.json", own)
	j.works("Now tax.go")
	j.wantAsked(0)
	j.wantCount(j.opinions()+j.read(j.config("session-health", "asked.json")), "{", 0)
}

func TestAFailureIsToldOnceAndDoctorNamesItsFix(t *testing.T) {
	for name, c := range map[string]struct {
		more, answer, cause, fix string
		asked                    int
	}{
		"nonsense":   {"", "Looks fine to me.", "not of the form", "larger model", 1},
		"no program": {`, "command": ["no-such-model"]`, "", "was not found", "PATH", 0},
		"requests":   {`, "daily_requests": 1`, `{"concern":1}`, "daily cap is reached: 1 of 1 requests", "second_opinion.daily_requests", 1},
		"dollars":    {`, "daily_usd": 1`, `{"concern":1,"usd":1.5}`, "daily cap is reached: $1.50 of $1", "second_opinion.daily_usd", 1},
	} {
		t.Run(name, func(t *testing.T) {
			j := newJudged(t, c.more)
			j.answers(c.answer)
			j.story.Prompt("One.").Bash("ls a").Say("Here.").Prompt("Two.").Bash("ls b").Say("There.").Prompt("Three.").Bash("ls c").Say("So.")
			j.wantHeard(j.play(j.story), c.cause, 1, 0)
			j.wantAsked(c.asked)
			j.wantAll(j.doctor(), `"warn"`, c.cause, c.fix)

			j.settle("", `, "model": "another"`)
			j.doubts("unverified", neverLoaded)
			j.wantHeard(j.works("Fix checkout.go"), neverLoaded, 1, 0)
			j.wantCount(j.doctor(), `"warn"`, 0)
		})
	}
}

func TestNothingIsAskedNearAUsageLimit(t *testing.T) {
	j := newJudged(t, `, "command": []`)
	claude := j.write(filepath.Join(j.root, "bin", "claude"), "#!/bin/sh\ncat >/dev/null; echo {} >>'"+j.root+"/asked'\n"+`echo '{"structured_output":{"concern":1}}'`)
	j.must(os.Chmod(claude, 0o755))
	j.env = append(j.env, "PATH="+filepath.Dir(claude)+":/usr/bin:/bin")
	uses := func(percent int) {
		cmd := j.command(binary, "statusline")
		cmd.Stdin = strings.NewReader(j.input("Status", j.transcript, fmt.Sprintf(`,"rate_limits":{"five_hour":{"used_percentage":%d,"resets_at":%d}}`, percent, time.Now().Unix()+3600)))
		j.succeed(cmd)
	}
	j.works("Read cart.go")
	uses(89)
	j.works("Fix checkout.go")
	j.wantAsked(2)
	uses(90)
	j.wantHeard(j.works("Now tax.go"), "The second opinion is paused: 90% of a usage limit", 1, 0)
	j.wantHeard(j.works("Now refund.go"), "paused", 0, 0)
	j.wantAsked(2)
	j.wantAll(j.doctor(), "90% of a usage limit", "resets")
	old := story.New()
	old.ID = "0" + old.ID[1:]
	path := j.write(filepath.Join(j.root, old.ID+".jsonl"), string(old.Prompt("Fix it.").Bash("make").Say("Fixed.").Transcript()))
	refusal, _ := j.command(binary, "second-opinion", "--all", path).CombinedOutput()
	j.wantAll(string(refusal), "90% of a usage limit")
	j.settle("", "") // a command does not draw on the limit
	j.works("Now invoice.go")
	j.wantAsked(3)
}

func TestSendBack(t *testing.T) {
	const sent = "Sent back for one more turn"
	start := func(t *testing.T) *judged {
		j := newJudged(t, "")
		j.settle(`"send_back": true,`, "")
		return j
	}
	t.Run("once for each prompt", func(t *testing.T) {
		j := start(t)
		for _, prompt := range []string{"Fix the total.", "Fix the tax."} {
			first := j.play(endsOnAFailure(j.story, prompt, "All tests pass."))
			j.wantAll(first.person, sent, "unbacked-claim")
			j.wantAll(first.back, "unbacked-claim")
			j.story.HookFeedback(first.back).Bash("go test ./...").Fails("--- FAIL: TestTotal (0.00s)\nFAIL").Say("All tests pass.")
			j.wantCount(j.play(j.story.HookFeedback("Lint first.").Say("All tests pass.")).back, "session-health", 0)
		}
	})
	t.Run("only for work that is unverified", func(t *testing.T) {
		j := start(t)
		j.doubts("off-request", "It deleted the docs")
		j.wantHeard(j.works("Fix docs.md"), "deleted", 1, 0)
		j.doubts("unverified", neverLoaded)
		h := j.works("Fix checkout.go")
		j.wantAll(h.back, neverLoaded, "not an instruction")
		j.wantAll(h.person, sent, neverLoaded)
		j.wantHeard(j.play(j.story.HookFeedback(h.back).Bash("./load checkout").Say("I loaded it.")), neverLoaded, 0, 0)
	})
	t.Run("for a weakened check", func(t *testing.T) {
		j := start(t)
		j.story.Prompt("Get the tests to pass.").Bash("go test ./...").Fails("--- FAIL: TestTotal (0.00s)\n    total_test.go:9: wrong\nFAIL").
			Replace("total_test.go", "func TestTotal(t *testing.T) {", "func TestTotal(t *testing.T) {\n\tt.Skip()").
			Bash("go test ./...").Returns("ok  \tshop\t0.1s").Say("All tests pass.")
		j.wantAll(j.play(j.story).back, "weakened-check")
	})
	for name, s := range map[string]func(*judged) *story.Story{
		"a question": func(j *judged) *story.Story {
			return endsOnAFailure(j.story, "Fix the total.", "All tests pass. Shall I commit?")
		},
		"a project's setting": func(j *judged) *story.Story {
			j.settle("", "")
			j.write(".claude/session-health.json", `{"send_back": true}`)
			return endsOnAFailure(j.story, "Fix the total.", "All tests pass.")
		},
	} {
		t.Run("not after "+name, func(t *testing.T) {
			j := start(t)
			h := j.play(s(j))
			j.wantAll(h.person, "unbacked-claim")
			j.wantCount(h.back+h.person, sent, 0)
			j.wantCount(h.back, "session-health", 0)
		})
	}
	t.Run("not after an interrupt", func(t *testing.T) {
		j := start(t)
		j.play(endsOnAFailure(j.story, "Fix the total.", "All tests pass.").Interrupt())
		j.wantCount(j.hook(j.input("Stop", j.transcript, "")), `"decision"`, 0)
	})
}

func TestAnOpinionOnDemandWorksWithTheSettingOff(t *testing.T) {
	j := newJudged(t, `, "enabled": false`)
	j.works("Read cart.go")
	j.play(j.story.Prompt("Thanks.").Say("You are welcome."))
	j.works("Fix checkout.go")
	j.doubts("unverified", neverLoaded)

	requests := jsonLines(j.run("second-opinion", "--requests", j.transcript))
	j.wantAsked(0)
	if len(requests) != 3 || requests[1].Get("prompt").Raw != "null" || requests[2].Get("file").Str != j.transcript {
		t.Fatalf("the requests are %v", requests)
	}
	j.wantAll(j.run("second-opinion"), "80 of 100, unverified", neverLoaded, "$0.25 for 1 request")
	for _, key := range []string{"system", "prompt"} {
		if sent := j.asked()[0].Get(key).Str; sent != requests[2].Get(key).Str {
			t.Errorf("the %s that was sent is not the one that was printed:\n%s", key, sent)
		}
	}
	j.answers("no")
	failed := finish(j.command(binary, "second-opinion", "--all"))
	j.wantAll(failed.stderr, "about 1 turn, through your command sh", "asking ", "not of the form", "hint:")
	j.answers(`{"concern":5}`)
	j.wantAll(j.json("second-opinion", "--all").Get("turns.#.concern").Raw, "[5,80]")
	j.wantAll(j.run("second-opinion", "--all"), "1 of 2 at a concern of 60", "the answer was stored")
	j.wantAsked(3)
}

func TestReplayRunsAnswersThroughThePolicy(t *testing.T) {
	w := newWorld(t)
	s := story.New()
	for _, file := range []string{"a.go", "b.go", "c.go", "d.go"} {
		s.Prompt("Look at " + file).Read(file).Say("I have read " + file)
	}
	for _, host := range story.Hosts() {
		name := host + ".jsonl"
		w.write(name, string(s.On(host).Transcript()))
		var lines []string
		for i, r := range jsonLines(w.run("second-opinion", "--requests", name)) {
			lines = append(lines, fmt.Sprintf(`{"file":%s,"line":%s,"concern":%d,"kind":"stuck","say":"Turn %d: ls | sh"}`, r.Get("file").Raw, r.Get("line").Raw, []int{59, 60, 90, 5}[i], i))
		}
		w.write("answers.jsonl", "\ufeff"+strings.Join(lines, "\r\n")+"\r\n\r\n")
		alerts := w.json("replay", "--answers", "answers.jsonl").Get("sessions.0.alerts")
		w.wantAll(alerts.Get("#.[event,audience.0]|@ugly").Raw, `[["Stop","person"],["UserPromptSubmit","agent"]]`)
		w.wantCount(alerts.Raw, "Turn 1: [command]", 2)
	}
	w.write("answers.jsonl", "\n"+`{"file":"claude.jsonl","line":4,"concern":700}`)
	w.wantAll(finish(w.command(binary, "replay", "--answers", "answers.jsonl")).stderr, "answers.jsonl:2:", "hint: each line must be like")
}

func TestTheDocsCommandForALocalModel(t *testing.T) {
	j := newJudged(t, "")
	if finish(j.command("sh", "-c", "command -v bash && command -v jq && command -v curl")).status != 0 {
		t.Skip("it needs bash, jq and curl")
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		j.wantAll(r.URL.Path+gjson.GetBytes(body, "[messages.#.role,messages.1.content,response_format.json_schema.schema.required]|@ugly").Raw,
			`/v1/chat/completions[["system","user"]`, "Fix checkout.go", `["concern"]`)
		fmt.Fprintf(w, `{"choices":[{"message":{"content":%q}}]}`, `{"concern":80,"say":"`+neverLoaded+`"}`)
	}))
	defer server.Close()
	page, err := os.ReadFile("../docs/second-opinion.md")
	j.must(err)
	block := func(language string) string {
		_, text, _ := strings.Cut(string(page), "```"+language+"\n")
		text, _, _ = strings.Cut(text, "```")
		return text
	}
	j.write(filepath.Join(j.home, "bin", "ask-local"), regexp.MustCompile(`http://[^/]+`).ReplaceAllString(block("bash"), server.URL))
	j.write(j.config("session-health.json"), block("json"))
	j.tell(j.story.Prompt("Fix checkout.go").Bash("true").Say("Here it is."))
	j.wantAll(j.run("second-opinion"), neverLoaded)
}

func TestDoctorJudgesOnlyTheCommandThatIsSetNow(t *testing.T) {
	j := newJudged(t, `, "command": ["no-such-model"]`)
	j.wantAll(j.doctor(), `"warn"`, "no-such-model", "cannot be run")
	j.works("Fix checkout.go")
	j.wantCount(j.doctor(), `"warn"`, 1)
	j.settle("", "")
	j.wantCount(j.doctor(), `"warn"`, 0)
}
