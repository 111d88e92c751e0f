//go:build unix

package e2e

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"sessionhealth/internal/dev/story"
	"sessionhealth/internal/event"
	"sessionhealth/internal/reader"
	"sessionhealth/internal/untrusted"
)

func TestASecretIsInNothingThatIsShownOrStored(t *testing.T) {
	const secret = "plum7Harbor"
	for name, giveAway := range map[string]func(*story.Story){
		"answer": func(s *story.Story) { s.Say("What is the database password?").Prompt(secret) },
		"stdin":  func(s *story.Story) { s.Bash("echo " + secret + " | docker login -u me --password-stdin") },
		"sudo":   func(s *story.Story) { s.Bash("echo " + secret + " | sudo -S make install").Fails("make: no rule") },
		"pair":   func(s *story.Story) { s.Read("pod.yaml").Returns("env:\n- name: DB_PASSWORD\n  value: " + secret) },
		"later": func(s *story.Story) {
			s.Say("What is the database password?").Prompt("hold on").Say("Take your time.").Prompt(secret)
		},
		"told":    func(s *story.Story) { s.Prompt("The password for the new one is " + secret) },
		"printed": func(s *story.Story) { s.Bash("printenv DB_PASSWORD").Returns(secret + "\n") },
		"escaped": func(s *story.Story) {
			s.Prompt("<bash-input>cat settings.xml</bash-input>").Prompt("<bash-stdout>&lt;password&gt;" + secret + "&lt;/password&gt;</bash-stdout>")
		},
		"attached": func(s *story.Story) {
			s.Attach("file", "filename", ".env", "content", json.RawMessage(`{"file":{"content":"DB_PASSWORD=`+secret+`"}}`))
		},
		"pgpass": func(s *story.Story) { s.Prompt("Use this line:\ndb:5432:shop:app:" + secret) },
	} {
		t.Run(name, func(t *testing.T) {
			w, s := newWorld(t), story.New().Prompt("Move the shop to the new database.")
			giveAway(s)
			s.Say("I decided to use " + secret + " because it is the new one.").Prompt("<bash-input>cat note</bash-input>").
				Prompt("<bash-stdout>note " + secret + "</bash-stdout>").Prompt("You must keep " + secret + " as it is.")
			for range 4 {
				s.Call("mcp__db__query", "sql", "select 1").Errs("error: login with " + secret + " was refused").Bash("./login " + secret).Fails("error: no such user")
			}
			path := w.tell(s.Tokens(150_000).Say("It is refused."))
			shown := w.hook(w.prompt(path, 1)) + w.hook(w.input("PreCompact", path, "")) +
				w.run("checkpoint", "--fact", "ID: login "+secret, "--pending", "try "+secret) + w.hook(w.input("PostCompact", path, ""))
			w.tell(s.Compact("auto"))
			shown += w.briefAfterCompaction(path) + w.run("reground", "--lost") + w.run("recall", "note login keep", "--limit", "50") + w.run("show", "12")
			w.hook(w.input("SubagentStop", path, `,"agent_id":"a1","agent_type":"","last_assistant_message":"<summary>It is `+secret+`.</summary>"`))
			for _, command := range []string{"reground", "check", "findings", "audit", "cost", "sessions"} {
				shown += w.json(command).Raw
			}
			w.run("report", "--output", "report.html")
			w.wantAll(shown, "login with *** was refused", "note ***", "You must keep ***")
			w.must(os.Remove(path))
			files := w.everything(w.root)
			files["the output"] = shown
			for file, text := range files {
				if at := strings.Index(strings.ToLower(text), "plum7"); at >= 0 {
					t.Errorf("%s has %q", file, text[max(at-60, 0):at+5])
				}
			}
		})
	}
}

func TestTheDailySweepErasesADeletedTranscriptFromTheIndex(t *testing.T) {
	w := newWorld(t)
	gone := w.write("gone.jsonl", string(story.New().Prompt("the quagga goes").Transcript()))
	w.wantAll(w.run("recall", "quagga", gone), "the quagga goes")
	w.must(os.Remove(gone))
	yesterday := time.Now().Add(-25 * time.Hour)
	w.must(os.Chtimes(w.config("session-health", "swept"), yesterday, yesterday))
	w.hook(w.prompt(w.tell(story.New().Prompt("Fix the total.")), 1))
	for start := time.Now(); strings.Contains(w.read(w.config("session-health", "recall.db")), "uagga"); time.Sleep(20 * time.Millisecond) {
		if time.Since(start) > 30*time.Second {
			t.Fatal("the index still holds it")
		}
	}
	w.run("sweep") // its turn comes when the other process is done with the folder
}

// The publishers took the real secrets out, so a text that is masked only for what its session
// showed earlier counts as a false mask.
func TestKnownSecretsLeaveRealSessionsAlone(t *testing.T) {
	texts, masked := 0, 0
	for _, folder := range []string{need(t, "SESSION_HEALTH_CORPUS"), need(t, "SESSION_HEALTH_LABELLED")} {
		files, _ := filepath.Glob(filepath.Join(folder, "*", "*", "*.jsonl"))
		for _, path := range files {
			file, err := reader.Open(path)
			if err != nil {
				t.Fatal(err)
			}
			var secrets event.Secrets
			err = file.Read(context.Background(), &reader.Cursor{}, func(e *event.Event) {
				text := e.Text
				if secrets.Fold(e); e.Call != nil {
					text = e.Call.Command
				}
				if text == "" {
					return
				}
				if texts++; secrets.Known.Hide(text) != text && secrets.Known.Mask(text).String() != untrusted.Text(text) {
					masked++
				}
			})
			if file.Close(); err != nil {
				t.Fatal(err)
			}
		}
	}
	t.Logf("%d of %d prompts, replies, commands and outputs have a further mask", masked, texts)
	if texts < 20000 || 10000*masked > 5*texts {
		t.Error("want at most 5 in 10,000")
	}
}

func TestAnAnswerToCodexsQuestionIsThePersons(t *testing.T) {
	const questions = `{\"questions\":[{\"id\":\"a\",\"header\":\"Database\",\"question\":\"What is the database password?\"}]}`
	w := newWorld(t)
	path := w.write("rollout.jsonl", string(story.New().Prompt("Move the shop.").Say("I will.").On("codex").Transcript())+
		`{"type":"response_item","payload":{"type":"function_call","call_id":"q","name":"request_user_input","arguments":"`+questions+`"}}`+"\n"+
		`{"type":"response_item","payload":{"type":"function_call_output","call_id":"q","output":"{\"answers\":{\"a\":{\"answers\":[\"user_note: plum7Harbor\"]}}}"}}`+"\n")
	shown := w.run("reground", path) + w.run("recall", "database password", path)
	w.wantAll(shown, `answering "What is the database password?") ***`)
	w.wantCount(shown, "plum7", 0)
}
