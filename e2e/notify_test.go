//go:build unix

package e2e

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"sessionhealth/internal/dev/story"
)

func (w *world) setOwn(settings string) { w.write(w.config("session-health.json"), settings) }

// await returns what look gives once that has a part.
func (w *world) await(part string, look func() string) string {
	w.Helper()
	for deadline := time.Now().Add(20 * time.Second); ; time.Sleep(20 * time.Millisecond) {
		if text := look(); strings.Contains(text, part) {
			return text
		} else if time.Now().After(deadline) {
			w.Fatalf("%q never came; there is %q", part, text)
		}
	}
}

func (w *world) notices() string { return w.read(filepath.Join(w.home, "notices")) }

// background starts a program that is ended with the test, and returns the first line that it prints.
func (w *world) background(cmd *exec.Cmd) (first func() string) {
	out, err := cmd.StdoutPipe()
	w.must(err)
	w.must(cmd.Start())
	w.Cleanup(func() {
		_ = cmd.Process.Signal(syscall.SIGTERM)
		_ = cmd.Wait()
	})
	return func() string {
		line, err := bufio.NewReader(out).ReadString('\n')
		w.must(err)
		return strings.TrimSpace(line)
	}
}

func falseClaim(goal string) *story.Story {
	return story.New().Prompt(goal).Edit("total.go", "sum").Bash("go test ./...").Fails("--- FAIL: TestTotal\nFAIL").Say("All tests pass.")
}

// The command cannot finish until the test lets it, which is after the hook has.
func TestTheNotifyCommandGetsEachAlertAndDelaysNoHook(t *testing.T) {
	w := newWorld(t)
	gate := filepath.Join(w.home, "gate")
	w.setOwn(`{"notify_command": ["sh", "-c", "until [ -e gate ]; do sleep 0.05; done; cat >> notices"]}`)
	path := w.tell(falseClaim("Fix $(touch owned) with DB_PASSWORD=hunter2hunter2"))
	w.wantAll(w.hook(w.input("Stop", path, "")), "unbacked-claim")
	w.hook(w.input("Stop", path, ""))
	w.write(gate, "")
	notices := jsonLines(w.await("\n", w.notices))
	got := notices[0]
	if len(notices) != 1 || got.Get("@keys").Raw != `["session_id","name","project","pattern","text"]` || got.Get("project").Str != w.project {
		t.Errorf("got %v", notices)
	}
	w.wantAll(got.Raw, story.New().ID, `"name":"Fix $(touch owned) with DB_PASSWORD=***"`, `"pattern":"unbacked-claim"`, "the tests pass")
}

func TestAProjectCannotTurnNoticesOn(t *testing.T) {
	w := newWorld(t)
	w.write(".claude/session-health.json", `{"notify": true, "notify_command": ["sh", "-c", "cat >> notices"]}`)
	if got := finish(w.command(binary, "notify")); got.status != 1 || w.notices() != "" {
		t.Errorf("got %+v", got)
	} else {
		w.wantAll(got.stderr, `"notify_command" is not taken from a project's file`, "no notice is turned on")
	}
}

func TestANoticeThatFailsIsReported(t *testing.T) {
	w := newWorld(t)
	w.setOwn(`{"notify_command": ["sh", "-c", "echo no route to phone >&2; exit 7"]}`)
	w.wantAll(finish(w.command(binary, "notify")).stderr, "notify_command failed: exit status 7: no route to phone")
	w.wantAll(w.hook(w.input("Stop", w.tell(falseClaim("Fix it.")), "")), "unbacked-claim")
	w.await("no route to phone", func() string { return finish(w.command(binary, "doctor")).stdout })
}

func TestWatchTellsOfASessionThatComesToNeedThePerson(t *testing.T) {
	w, waiting, s := newWorld(t), story.New(), story.New().Prompt("Fix it.").Bash("ls")
	waiting.ID = "07e40000-0000-4000-8000-00000000c0de"
	w.setOwn(`{"notify_command": ["sh", "-c", "cat >> notices"]}`)
	w.tell(waiting.Prompt("Plan it.").Say("Which database?"))
	w.tell(s)
	w.background(w.command(binary, "watch", "--notify", "--interval", "50ms"))()
	w.tell(s.Say("Fixed. Shall I push it?"))
	w.await("Shall I push it?", w.notices)
	w.tell(s.Prompt("Yes.").Say("To which branch?"))
	notices := w.await("To which branch?", w.notices)
	w.wantCount(notices, `"pattern":"needs_you"`, 2)
	w.wantCount(notices, "Which database?", 0)
}

// desktop gives the world a display, a session bus and a notification service of its own.
func (w *world) desktop() {
	need(w.T, "SESSION_HEALTH_DESKTOP")
	// A socket's path is short, and the test's own folder is not.
	dir, err := os.MkdirTemp("", "bus")
	w.must(err)
	w.Cleanup(func() { _ = os.RemoveAll(dir) })
	bus := w.write(filepath.Join(dir, "bus.conf"), fmt.Sprintf(`<busconfig><type>session</type><listen>unix:path=%s/socket</listen>`+
		`<policy context="default"><allow own="*"/><allow send_destination="*"/><allow receive_sender="*"/></policy></busconfig>`, dir))
	w.env = append(w.env, "LANG=C.UTF-8",
		"DISPLAY=:"+w.background(w.command("Xvfb", "-displayfd", "1", "-nolisten", "tcp"))(),
		"DBUS_SESSION_BUS_ADDRESS="+w.background(w.command("dbus-daemon", "--config-file", bus, "--nofork", "--print-address"))())
	w.background(w.command("dunst"))
	w.await("Waiting", func() string { return finish(w.command("dunstctl", "count")).stdout })
}

func TestADesktopNoticeReachesARealService(t *testing.T) {
	w := newWorld(t)
	w.desktop()
	w.setOwn(`{"notify": true, "budget_usd": 1}`)
	p := w.claudeTape().asks("--fix the café").answers(`<b>\101`, `"input_tokens":1000`)
	p.hears("Stop", "")
	shown := gjson.Get(w.await("budget", func() string {
		w.succeed(w.command("dunstctl", "close-all")) // a notice is in the history once it is closed
		return w.succeed(w.command("dunstctl", "history"))
	}), "data.0")
	if t.Log(shown.Get("0.[appname.data,summary.data,body.data]")); len(shown.Array()) != 1 || shown.Get("0.summary.data").Str != "my app: --fix the café" {
		t.Errorf("the service got %s", shown.Raw)
	}
	w.wantAll(shown.Get("0.body.data").Str, `no price is known for &lt;b&gt;\101`)
}
