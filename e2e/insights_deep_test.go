//go:build unix

package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"sessionhealth/internal/dev/story"
)

const (
	habitSecret = "plum7Tree4x"
	habitRule   = "Run `make site` yourself after each change."
)

var deep = []string{"insights", "--deep", "--since", "2026-01-01"}

func habitSession(n int) *story.Story {
	s := story.New()
	s.ID = fmt.Sprintf("%08d%s", n, s.ID[8:])
	return s.Prompt(fmt.Sprint("Change page ", n)).Say("Please build it and look.").Prompt("你自己构建，别让我来").
		Bash("DB_PASSWORD=" + habitSecret + " make site").Fails("error: TOOL OUTPUT").Say("I used " + habitSecret + ".").Prompt("thanks")
}

// habitAnswer quotes the second prompt of some sessions.
func habitAnswer(written string, sessions ...int) string {
	var evidence []string
	for _, n := range sessions {
		s := habitSession(n)
		before, _, _ := strings.Cut(string(s.Transcript()), "你自己")
		evidence = append(evidence, fmt.Sprintf(`{"session_id":%q,"line":%d,"quote":"你自己构建"}`, s.ID, strings.Count(before, "\n")+1))
	}
	return fmt.Sprintf(`{"usd":0.25,"habits":[{"title":"The agent leaves the build to you","rule":%q,"written":%q,"enforce":"A Stop hook that builds.","evidence":[%s]}]}`,
		habitRule, written, strings.Join(evidence, ","))
}

// withHabit has three sessions, and a command that logs each request and prints the file "answer".
func withHabit(t *testing.T) (w *world, sent func() string) {
	w = newWorld(t)
	for n := range 3 {
		w.tell(habitSession(n))
	}
	log, answer := w.write(filepath.Join(w.root, "sent"), ""), w.write(filepath.Join(w.root, "answer"), habitAnswer("", 0, 1, 2))
	command, err := json.Marshal([]string{"/bin/sh", "-c", `cat >> "$0" && cat "$1"`, log, answer})
	w.must(err)
	w.write(w.config("session-health.json"), `{"second_opinion":{"command":`+string(command)+`}}`)
	return w, func() string { return w.read(log) }
}

func TestDeepInsightsAskOnceAndSendOnlyWhatTheyShow(t *testing.T) {
	w, sent := withHabit(t)
	w.write("CLAUDE.md", "@AGENTS.md\n")
	w.write(filepath.Join(".claude", "rules", "site.md"), "Keep pages short.\n")
	w.write(w.config("CLAUDE.md"), "My own rules.\n")
	w.write("AGENTS.md", "Use tabs. The database takes "+habitSecret+".\n")
	shown := jsonLines(w.run(append(deep, "--requests")...))
	if w.run("insights", "--since", "2026-01-01"); len(shown) != 1 || sent() != "" {
		t.Fatalf("%d requests were shown, and this was sent: %s", len(shown), sent())
	}
	first := finish(w.command(binary, deep...))
	w.wantAll(first.stderr, "Sending 1 request", "estimated cost", "0 of 1")
	w.wantAll(first.stdout, "The agent leaves the build to you", "3 sessions, about 9 min", "你自己构建", "Add to CLAUDE.md", "- "+habitRule, "1 request for $0.25")
	request := jsonLines(sent())[0].Get("prompt").Str
	if request != shown[0].Get("prompt").Str {
		t.Errorf("sent\n%s\nbut showed\n%s", request, shown[0].Get("prompt").Str)
	}
	w.wantCount(request, "My own rules", 0)
	w.wantAll(request, "Use tabs.", "Keep pages short.", "agent: Please build it and look.", "person: 你自己构建", "I used ***")
	w.wantCount(request, habitSecret, 0)
	w.wantCount(request, "TOOL OUTPUT", 0)

	w.wantAll(w.json(deep...).Get("{deep.requests,deep.kept,suggestions.0.kind}").Raw, `"requests":0,"kept":1,"kind":"habit"`)
	w.wantCount(sent(), "\n", 1)

	// The person takes the advice. That the rule is written now does not make the old sessions break it.
	w.write("AGENTS.md", "- "+habitRule+"\n")
	w.wantAll(w.json(deep...).Get("{deep.requests,suggestions}").Raw, `"requests":1,"suggestions":[]`)
}

func TestDeepInsightsReportARuleThatIsWrittenAndStillBroken(t *testing.T) {
	w, _ := withHabit(t)
	w.write("CLAUDE.md", "- Always build the site yourself.\n")
	w.write(filepath.Join(w.root, "answer"), habitAnswer("Always build the site yourself.", 0, 1, 2))
	w.wantAll(w.json(deep...).Get("suggestions.0").Raw, "Already written in CLAUDE.md, and still broken", "A Stop hook that builds.", `"written_in": "CLAUDE.md"`)
}

func TestDeepInsightsNeedThreeTrueQuotesFromSeparateSessions(t *testing.T) {
	w, sent := withHabit(t)
	for _, sessions := range [][]int{{0, 1, 7}, {0, 1, 1}, {0, 1, 2}} {
		answers := w.write("answers.md", "Here it is:\r\n```json\r\n"+habitAnswer("", sessions...)+"\r\n```\r\n")
		if got := w.json("insights", "--since", "2026-01-01", "--answers", answers).Get("suggestions.#").Int(); (got == 1) != (sessions[2] == 2) {
			t.Errorf("%v gave %d suggestions", sessions, got)
		}
	}
	w.wantAll(w.run("insights", "--since", "2026-01-01", "--reader", "claude"), "## The answer", "\n=== session 00000001")
	w.wantCount(w.run("insights", "--since", "2026-01-01", "--reader", "codex")+sent(), "session", 0)
	w.wantAll(finish(w.command(binary, "insights", "--answers", w.write("bad.json", "{\"habits\": ["))).stderr, "bad.json", "hint: give a file that holds")
}

func TestDeepInsightsLeaveOutWhatMustNotBeSent(t *testing.T) {
	w, sent := withHabit(t)
	w.must(os.Symlink(w.write(filepath.Join(w.root, "private.md"), "PRIVATE NOTES"), w.path("CLAUDE.md")))
	w.wantAll(finish(w.command(binary, deep...)).stderr, "CLAUDE.md leads outside its project")
	w.wantCount(sent(), "PRIVATE", 0)

	w.write(".claude/session-health.json", `{"second_opinion":{"enabled":false}}`)
	s := habitSession(3)
	w.write(w.tell(s), strings.ReplaceAll(string(habitSession(3).Transcript()), story.Dir, w.project))
	for n := range 3 {
		w.write(w.tell(habitSession(n)), strings.ReplaceAll(string(habitSession(n).Transcript()), story.Dir, w.project))
	}
	everyProject := w.command(binary, append(deep, "--all")...)
	everyProject.Dir = w.home
	w.wantAll(finish(everyProject).stderr, "the 4 sessions of a project that turned second_opinion off")
	w.wantAll(w.json(deep...).Get("deep.left_out").Raw, "4")
	w.wantCount(sent(), "\n", 1)
}

func TestDeepInsightsKeepTheRestWhenTheModelFails(t *testing.T) {
	w, _ := withHabit(t)
	w.write(filepath.Join(w.root, "answer"), "I would rather not.")
	failed := finish(w.command(binary, deep...))
	if w.wantAll(failed.stdout, "Sessions", "Habits may be missing"); failed.status != 1 {
		t.Errorf("got %+v", failed)
	}
	w.wantAll(failed.stderr, "1 of 1 requests have no answer", "hint:")
	w.write(filepath.Join(w.root, "answer"), habitAnswer("", 0, 1, 2))
	w.wantAll(w.run(deep...), habitRule)
}

func TestDeepInsightsSendEachHostsSessionsToItsOwnClient(t *testing.T) {
	w := newWorld(t)
	for n := range 3 {
		w.tell(habitSession(n).Model(fmt.Sprint("claude-opus-4-", 4+n)).Say("Welcome."))
		s := habitSession(10 + n)
		w.write(filepath.Join(w.home, ".codex", "sessions", "rollout-2026-03-02T09-00-00-"+s.ID+".jsonl"), strings.ReplaceAll(string(s.On("codex").Transcript()), story.Dir, w.project))
	}
	requests := jsonLines(w.run(append(deep, "--requests")...))
	if len(requests) != 2 {
		t.Fatalf("got %v", requests)
	}
	for _, r := range requests {
		isCodex := r.Get("via").Str == "Codex"
		if strings.Contains(r.Get("prompt").Str, "session 0000001") != isCodex || strings.Contains(r.Get("prompt").Str, "session 0000000") == isCodex ||
			!isCodex && r.Get("model").Str != "claude-opus-4-6" || r.Get("estimated_usd").Num <= 0 {
			t.Errorf("got %s", r.Get("{via,model,estimated_usd,prompt}").Raw)
		}
	}
}

func TestDeepInsightsSendNoProjectToAProviderThatHasNotSeenIt(t *testing.T) {
	w := newWorld(t)
	w.env = []string{"HOME=" + w.home, "PATH=" + t.TempDir()}
	for n := range 3 {
		atWork, atHome := habitSession(n), habitSession(10+n).Wait(time.Hour).Prompt("bye").Say("Bye.")
		w.write(w.tell(atWork), strings.NewReplacer(story.Dir, "/home/dev/work", `"msg_`, `"msg_bdrk_`).Replace(string(atWork.Transcript())))
		w.tell(atHome)
	}
	got := finish(w.command(binary, append(deep, "--all")...))
	w.wantAll(got.stderr, "Sending 1 request", "2 of 2 requests have no answer", "uses Bedrock")
}

func TestDeepInsightsKeepAProjectsSessionsWithTheProviderOfEach(t *testing.T) {
	for name, c := range map[string]struct {
		// apart writes a session that the provider of the project's latest has not seen.
		host   string
		apart  func(w *world, lines string) string
		refuse string
	}{
		"on Bedrock": {"claude", func(_ *world, lines string) string { return strings.ReplaceAll(lines, `"msg_`, `"msg_bdrk_`) }, "uses Bedrock"},
		"in a folder with a gateway of its own": {"claude", func(w *world, lines string) string {
			w.write(filepath.Join("client", ".claude", "settings.local.json"), `{"env":{"ANTHROPIC_BASE_URL":"http://127.0.0.1:1"}}`)
			return strings.ReplaceAll(lines, w.project, filepath.Join(w.project, "client"))
		}, "the project's settings set ANTHROPIC_BASE_URL"},
		"on a local model": {"codex", func(_ *world, lines string) string {
			return strings.Replace(lines, `"payload":{`, `"payload":{"model_provider":"ollama",`, 1)
		}, ""},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			w.env = []string{"HOME=" + w.home, "PATH=" + t.TempDir()}
			w.write(filepath.Join(".git", "HEAD"), "ref: refs/heads/main\n")
			for n := range 6 {
				s := habitSession(n).Wait(time.Duration(n) * time.Hour).Prompt([]string{"kept apart", "the usual way"}[n/3]).Say("Yes.")
				lines := strings.ReplaceAll(string(s.On(c.host).Transcript()), story.Dir, w.project)
				if n < 3 {
					lines = c.apart(w, lines)
				}
				if c.host == "codex" {
					w.write(filepath.Join(w.home, ".codex", "sessions", "rollout-2026-03-02T09-00-00-"+s.ID+".jsonl"), lines)
				} else {
					w.write(w.tell(s), lines)
				}
			}
			requests := strings.Split(strings.TrimSpace(w.run(append(deep, "--all", "--requests")...)), "\n")
			if len(requests) != 2 {
				t.Fatalf("got %d requests, want one for each provider", len(requests))
			}
			for _, r := range requests {
				if strings.Contains(r, "kept apart") == strings.Contains(r, "the usual way") {
					t.Errorf("a request mixes two providers' sessions, or has none: %s", r)
				}
			}
			if c.refuse != "" {
				w.wantAll(finish(w.command(binary, append(deep, "--all")...)).stderr, "Sending 1 request", c.refuse)
			}
		})
	}
}

// The command runs as a tool of a session, which gives it the mock's address and a client to find.
func TestDeepInsightsAskTheRealClients(t *testing.T) {
	for host, run := range map[string]func(w *world, command string, s scenario) session{
		"claude": func(w *world, command string, s scenario) session {
			s.Args, s.Turns = []string{"--allowedTools", "Bash"}, []turn{turnOf("Look back", call(5000, "Bash", args{"command": command}), say(5100, "Done."))}
			return w.claude(s)
		},
		"codex": func(w *world, command string, s scenario) session {
			s.Args, s.Turns = codexArgs(), []turn{turnOf("Look back", call(5000, "exec_command", args{"cmd": command, "yield_time_ms": 30_000}), say(5100, "Done."))}
			return w.drive("run-codex.mjs", codexBinary(w.T), s)
		},
	} {
		t.Run(host, func(t *testing.T) {
			need(t, "SESSION_HEALTH_NPM")
			w := newWorld(t)
			for n := range 3 {
				s := habitSession(n)
				if host == "codex" {
					lines := strings.ReplaceAll(string(s.On(host).Transcript()), story.Dir, w.project)
					w.write(filepath.Join(w.home, ".codex", "sessions", "rollout-2026-03-02T09-00-00-"+s.ID+".jsonl"), lines)
				} else {
					w.tell(s)
				}
			}
			var evidence []args
			for _, m := range regexp.MustCompile(`(?s)=== session (\S+).*?\[(\d+)\] person: 你自己`).FindAllStringSubmatch(w.json(append(deep, "--requests")...).Get("prompt").Str, -1) {
				evidence = append(evidence, args{"session_id": m[1], "line": json.Number(m[2]), "quote": "你自己构建"})
			}
			answer := args{"habits": []args{{"title": "The agent leaves the build to you", "rule": habitRule, "evidence": evidence}}}
			s := run(w, fmt.Sprintf("%q %s > found 2>&1", binary, strings.Join(deep, " ")), scenario{Opinions: []args{{"answer": answer}}})
			w.wantAll(w.read("found"), "Sending 1 request", habitRule, "This run made 1 request")
			asked := strings.Join(s.messages("opinion"), "")
			w.wantAll(asked, "你自己构建")
			w.wantCount(asked, habitSecret, 0)
			w.wantCount(asked, "TOOL OUTPUT", 0)
		})
	}
}
