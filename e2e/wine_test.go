//go:build unix

package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"sessionhealth/internal/dev/story"
)

// A windows is a world inside a Wine prefix of its own. Its project is C:\my app.
type windows struct {
	*world
	wine, drive string
}

func newWindows(t *testing.T) *windows {
	wine := need(t, "SESSION_HEALTH_WINE")
	w := &windows{world: newWorld(t), wine: wine}
	prefix := filepath.Join(w.root, "wine")
	w.drive = filepath.Join(prefix, "drive_c")
	// Without the overrides, Wine offers to download Mono and Gecko.
	w.env = []string{"HOME=" + w.root, "USER=dev", "PATH=/usr/bin:/bin", "LANG=C.UTF-8", "WINEPREFIX=" + prefix, "WINEDEBUG=-all", "WINEDLLOVERRIDES=mscoree,mshtml="}

	// Wine's own processes start here, with no output, or they would hold a later command's open.
	w.must(os.Mkdir(prefix, 0o700))
	server := filepath.Join(filepath.Dir(wine), "wineserver")
	w.must(w.command(server, "--persistent").Run())
	stop, wait := w.command(server, "--kill"), w.command(server, "--wait")
	t.Cleanup(func() { _, _ = stop.Run(), wait.Run() })
	w.must(w.command(wine, "wineboot").Run())

	// Go needs this library, which Wine 8 lacks.
	exports := w.write("bcryptprimitives.def", "LIBRARY bcryptprimitives.dll\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n")
	w.succeed(w.command("x86_64-w64-mingw32-ld", "--shared", "--entry=0", "-o", filepath.Join(w.drive, "windows/system32/bcryptprimitives.dll"), exports))

	w.home, w.project = filepath.Join(w.drive, "users/dev"), filepath.Join(w.drive, "my app")
	w.must(os.Mkdir(w.project, 0o755))
	return w
}

// named returns what Windows calls a file on its drive.
func (w *windows) named(path string) string {
	return "C:" + strings.ReplaceAll(strings.TrimPrefix(path, w.drive), "/", `\`)
}

func (w *windows) build(source, name string) string {
	program := filepath.Join(w.drive, name)
	cmd := exec.Command("go", "build", "-o", program, source)
	cmd.Env = append(os.Environ(), "GOOS=windows", "GOARCH=amd64", "CGO_ENABLED=0")
	w.succeed(cmd)
	return program
}

func (w *windows) exe(program string, args ...string) string {
	w.Helper()
	return w.succeed(w.command(w.wine, append([]string{w.named(program)}, args...)...))
}

// session writes a story as a transcript of the project.
func (w *windows) session(s *story.Story) string {
	return w.write(w.config("projects", "C--my-app", s.ID+".jsonl"), string(s.Transcript()))
}

func (w *windows) handler(event string) gjson.Result {
	return gjson.Get(w.read(w.config("settings.json")), "hooks."+event+".0.hooks.0")
}

// fire runs the program and the arguments that `install` registered for an event.
func (w *windows) fire(event, transcript, more string) string {
	w.Helper()
	handler := w.handler(event)
	cmd := w.command(w.wine, handler.Get("command").Str, handler.Get("args.0").Str)
	input := strings.NewReplacer(
		transcript, strings.ReplaceAll(w.named(transcript), `\`, `\\`), w.project, `C:\\my app`,
	).Replace(w.input(event, transcript, more))
	// Wine gives every process its parent's standard error, whatever Windows would. So that is
	// no pipe here, and only the output is waited for.
	var output strings.Builder
	cmd.Stdin, cmd.Stdout = strings.NewReader(input), &output
	w.must(cmd.Run())
	return output.String()
}

func TestWindowsUnderWine(t *testing.T) {
	w := newWindows(t)
	program := w.build("../cmd/session-health", "Program Files/session health/session-health.exe")
	w.wantAll(w.exe(program, "demo"), "CONTEXT WARN", "unbacked-claim", "# Session brief")

	const settings = "{\r\n  \"theme\": \"dark\"\r\n}\r\n"
	w.write(w.config("settings.json"), settings)
	w.exe(program, "install", "--scope", "user")
	w.wantAll(w.handler("Stop").Get("command").Str, w.named(program))

	s := story.New().Prompt("Fix the Größe column. " + constraint).Tokens(75_000).
		Bash("go test ./...").Fails("--- FAIL: TestWidth\nFAIL").Say("All tests pass.")
	transcript := w.session(s)
	w.wantAll(w.fire("Stop", transcript, ""), "unbacked-claim")
	w.wantAll(w.fire("UserPromptSubmit", transcript, `,"prompt_id":"p2","prompt":"go on"`), "unbacked-claim")
	w.wantAll(w.fire("PostToolBatch", transcript, `,"prompt_id":"p2","tool_calls":[]`), "CONTEXT WARN")
	w.wantAll(w.fire("PreCompact", transcript, `,"trigger":"auto"`), constraint)
	w.session(s.Compact("auto"))
	w.wantAll(w.fire("SessionStart", transcript, `,"source":"compact"`), "# Session brief", constraint)
	w.wantAll(w.read(".claude/session-health.log"), "pattern=unbacked-claim")

	w.wantAll(w.exe(program, "recall", "Größe"), "Fix the Größe column")
	w.wantCount(w.exe(program, "doctor"), "fault ", 0)

	w.getALateSecondOpinion(program, s)
	w.upgradeWhileAServerRuns(program)

	w.exe(program, "uninstall", "--scope", "user")
	if got := w.read(w.config("settings.json")); got != settings {
		t.Errorf("uninstall left %q", got)
	}
}

// getALateSecondOpinion lets the model answer only after the Stop hook has exited and closed its output.
func (w *windows) getALateSecondOpinion(program string, s *story.Story) {
	model := w.build("./testdata/slowmodel", "my model/model.exe")
	desk := filepath.Dir(model)
	w.write(w.config("session-health.json"), fmt.Sprintf(`{"second_opinion":{"enabled":true,"wait_seconds":1,"command":[%q,%q]}}`, w.named(model), w.named(desk)))
	transcript := w.session(s.Prompt("Now widen the Straße column.").Edit("table.go", "x").Say("I changed the width."))
	w.wantCount(w.fire("Stop", transcript, `,"prompt_id":"p3"`), "second", 0)

	w.write(filepath.Join(desk, "answer"), `{"concern":85,"kind":"off-request","say":"Es wurde die Größe geändert, nicht die Straße."}`+"\r\n")
	for range 40 {
		if strings.Contains(w.exe(program, "findings"), "second-opinion") {
			break
		}
		time.Sleep(200 * time.Millisecond)
	}
	w.wantAll(gjson.Get(w.read(filepath.Join(desk, "question")), "prompt").Str, "Now widen the Straße column.")
	next := gjson.Parse(w.fire("UserPromptSubmit", transcript, `,"prompt_id":"p4","prompt":"go on"`))
	w.wantAll(next.Get("systemMessage").Str, "nicht die Straße")
	w.wantAll(next.Get("hookSpecificOutput.additionalContext").Str, "nicht die Straße")
	w.must(os.Remove(w.config("session-health.json")))
}

// upgradeWhileAServerRuns installs from npm twice. Windows does not let a running program be replaced.
func (w *windows) upgradeWhileAServerRuns(program string) {
	packaged := filepath.Join(w.drive, "npm/node_modules/session-health-win32-x64/bin/session-health.exe")
	kept := w.config("session-health/bin/session-health.exe")
	w.exe(w.write(packaged, w.read(program)), "install", "--scope", "user")
	w.wantAll(w.handler("Stop").Get("command").Str, w.named(kept))

	server := w.command(w.wine, w.named(kept), "serve")
	stdin, err := server.StdinPipe()
	w.must(err)
	stdout, err := server.StdoutPipe()
	w.must(err)
	w.must(server.Start())
	w.ping(stdin, stdout)
	w.exe(w.write(packaged, w.read(program)+"a later build"), "install", "--scope", "user")
	if w.read(kept) != w.read(packaged) {
		w.Error("the copy was not replaced")
	}
	w.ping(stdin, stdout)
	w.must(stdin.Close())
	w.must(server.Wait())
}
