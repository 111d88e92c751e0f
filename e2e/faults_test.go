//go:build unix

package e2e

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/gofrs/flock"
	"github.com/tidwall/gjson"

	"sessionhealth/internal/dev/story"
)

// troubled is a session at capacity, in a loop, so that a hook has everything to write.
func troubled() *story.Story {
	s := story.New().Prompt("Fix the build. Never change the schema.").Edit("a.go", "x").Tokens(145_000)
	for range 3 {
		s.Bash("make").Fails("error: no rule")
	}
	return s.Say("Stuck.")
}

// together runs n things at once, and joins what they print.
func together(n int, run func(i int) string) string {
	outputs := make([]string, n)
	var wg sync.WaitGroup
	for i := range n {
		wg.Go(func() { outputs[i] = run(i) })
	}
	wg.Wait()
	return strings.Join(outputs, "")
}

func (w *world) tool(name, arguments string) string {
	cmd := w.command(binary, "serve")
	cmd.Stdin = strings.NewReader(`{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"x","version":"1"}}}` +
		fmt.Sprintf("\n"+`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":%q,"arguments":%s}}`+"\n", name, arguments))
	return gjson.Get(w.succeed(cmd), "..#(id==1).result.content.0.text").Str
}

func (w *world) memory() (text string) {
	files, _ := filepath.Glob(w.path(".claude/memory/*.md"))
	for _, file := range files {
		text += w.read(file)
	}
	return text
}

func (w *world) wantWholeEntries() {
	w.Helper()
	entries := strings.Count(w.memory(), "\n## Session Checkpoint")
	for _, heading := range []string{"Decisions", "Pending", "Important Context", "Unresolved"} {
		w.wantCount(w.memory(), "\n### "+heading+"\n", entries)
	}
}

func TestFiftyHooksAndToolCallsAtOnce(t *testing.T) {
	w := newWorld(t)
	path := w.tell(troubled())
	said := together(50, func(i int) string {
		if i%5 == 0 {
			w.wantAll(w.tool("should_compact", "{}"), `"verdict":"hold"`)
			return ""
		}
		return w.hook(w.prompt(path, 1))
	})
	w.wantCount(said+w.hook(w.prompt(path, 1)), "additionalContext", 1)
	w.wantCount(w.read(".claude/session-health.log"), "pattern=context-warning", 1)
	w.wantCount(w.memory(), "## Session Checkpoint", 1)
	w.wantCount(w.read(w.config("should-compact", story.New().ID+".md")), "· hold ·", 10)
}

func TestTwentyCheckpointsAtOnceKeepEveryEntryAndForgeNone(t *testing.T) {
	w := newWorld(t)
	w.tell(troubled())
	w.write(".claude/memory/"+time.Now().Format(time.DateOnly)+".md", "My own note, with no newline")
	together(20, func(i int) string {
		forged := "\n## Session Checkpoint (at 1% context)\r### Decisions\u2028- forged"
		return w.run("checkpoint", "--decision", fmt.Sprint("# choice ", i, ".", forged), "--fact", fmt.Sprint("ID: fact ", i, ".\n## NARRATIVE"))
	})
	w.wantCount(w.memory(), "My own note, with no newline\n", 1)
	w.wantCount(w.memory(), "\n## ", 20)
	w.wantCount(w.memory(), "- #", 0)
	w.wantWholeEntries()
	notes, brief := w.read(w.config("should-compact", story.New().ID+".md")), w.run("reground")
	w.wantCount(notes, "\n## ", 2)
	for i := range 20 {
		w.wantCount(notes, fmt.Sprint("ID: fact ", i, "."), 1)
		w.wantCount(brief, fmt.Sprint("choice ", i, "."), 1)
	}
}

func TestTenFirstCompactionsAtOnceAreAllRecorded(t *testing.T) {
	w := newWorld(t)
	path := w.tell(troubled())
	together(10, func(int) string { return w.hook(w.input("PostCompact", path, `,"trigger":"auto"`)) })
	w.wantCount(w.run("trend"), "auto", 10)
}

func TestAKillAtAnyMomentLosesNothingAndRepeatsNothing(t *testing.T) {
	w := newWorld(t)
	path := w.tell(troubled())
	// The kills fall between the time that a start takes and the time that the work does.
	timed := func(args ...string) time.Duration {
		start := time.Now()
		w.run(args...)
		return time.Since(start)
	}
	idle, busy := min(timed("--version"), timed("--version")), timed("checkpoint", "--fact", "ID: first")
	r := rand.New(rand.NewPCG(7, 7))
	kill := func(cmd *exec.Cmd) (printed string, finished bool) {
		var out bytes.Buffer
		cmd.Stdout = &out
		w.must(cmd.Start())
		time.Sleep(idle*3/4 + time.Duration(r.Int64N(int64(max(busy-idle/2, time.Millisecond)))))
		_ = cmd.Process.Kill()
		finished = cmd.Wait() == nil
		return out.String(), finished
	}
	facts, rows := []string{"ID: first"}, 0
	for i := range 40 {
		before, fact := w.memory(), fmt.Sprint("ID: fact ", i, ".")
		if _, finished := kill(w.command(binary, "checkpoint", "--fact", fact)); finished {
			facts = append(facts, fact)
		}
		if _, finished := kill(w.hookCommand(w.input("PostCompact", path, ""))); finished {
			rows++
		}
		// Each round is a new session, whose hook has a cache, a ledger, a log and a checkpoint to write.
		s := troubled()
		s.ID = fmt.Sprint("round-", i)
		round := w.write(filepath.Join(w.root, s.ID+".jsonl"), string(s.Transcript()))
		said, _ := kill(w.hookCommand(w.prompt(round, 1)))
		if said += w.hook(w.prompt(round, 2)) + w.hook(w.prompt(round, 3)); strings.Count(said, `"additionalContext":"[session-health] CONTEXT`) > 1 {
			t.Errorf("round %d repeated an alert: %s", i, said)
		}
		w.wantAll(w.read(".claude/session-health.log"), "session="+s.ID+" pattern=context-warning")
		if !strings.HasPrefix(w.memory(), before) {
			t.Fatalf("round %d changed earlier entries", i)
		}
	}
	w.wantWholeEntries()
	w.wantAll(w.run("reground"), facts...)
	if got := int(w.json("trend", "--limit", "99").Get("compactions.#").Int()); got < rows {
		t.Errorf("%d rows of history, though %d were finished", got, rows)
	}
}

// wantRecovery runs hooks under a fault, fixes it, and checks that the alert came once in all.
func (w *world) wantRecovery(path string, faulty func(input string) *exec.Cmd, fix func()) {
	w.Helper()
	said := ""
	for i := range 2 {
		said += w.succeed(faulty(w.prompt(path, i)))
	}
	for _, event := range []string{"Stop", "SessionEnd", "PreCompact"} {
		w.wantCount(w.succeed(faulty(w.input(event, path, ""))), `"decision"`, 0)
	}
	fix()
	said += w.hook(w.prompt(path, 8)) + w.hook(w.prompt(path, 9))
	w.wantCount(said, `"additionalContext":"[session-health] CONTEXT`, 1)
	w.wantAll(w.read(".claude/session-health.log"), "pattern=repeated-tool-call")
}

func TestALockThatIsNeverReleased(t *testing.T) {
	w := newWorld(t)
	path := w.tell(troubled())
	lock := flock.New(w.write(w.config("session-health", "sessions", story.New().ID, "ledger.lock"), ""))
	w.must(lock.Lock())
	w.wantRecovery(path, w.hookCommand, func() {
		w.wantAll(finish(w.command(binary, "doctor")).stdout, "locked by another process")
		w.must(lock.Unlock())
	})
}

// A limit on the size of files fails a write in the middle, as a full disk does.
func TestAFullDisk(t *testing.T) {
	for _, blocks := range []int{0, 1} {
		w := newWorld(t)
		path := w.tell(troubled())
		w.run("checkpoint", "--fact", "ID: saved before")
		before := w.memory()
		limited := func(args string) *exec.Cmd {
			return w.command("sh", "-c", fmt.Sprintf(`ulimit -f %d; exec "$0" %s`, blocks, args), binary)
		}
		w.wantRecovery(path, func(input string) *exec.Cmd {
			cmd := limited("hook")
			cmd.Stdin = strings.NewReader(input)
			return cmd
		}, func() {
			w.wantAll(finish(limited("checkpoint")).stderr, "file too large", "free space")
			if w.memory() != before {
				t.Errorf("the memory file became %s", w.memory())
			}
		})
		w.wantAll(w.run("reground"), "ID: saved before")
		for line := range strings.Lines(w.read(".claude/session-health.log")) {
			w.wantCount(line, "\"\n", 1)
		}
	}
}

func TestAReadOnlyHomeOrProject(t *testing.T) {
	for _, which := range []string{"home", "project"} {
		w := newWorld(t)
		path, dir := w.tell(troubled()), map[string]string{"home": w.home, "project": w.project}[which]
		w.succeed(w.command("chmod", "-R", "a+rwX", filepath.Dir(w.root)))
		w.succeed(w.command("chmod", "-R", "a-w", dir))
		w.wantRecovery(path, func(input string) *exec.Cmd { return unprivileged(w.hookCommand(input)) }, func() {
			w.wantAll(finish(unprivileged(w.command(binary, "checkpoint"))).stderr, "permission denied", "hint:")
			w.wantAll(w.succeed(unprivileged(w.command(binary, "pressure"))), "145,")
			w.succeed(w.command("chmod", "-R", "u+w", dir))
		})
	}
}

func TestAPipeOrAFolderForAFile(t *testing.T) {
	w := newWorld(t)
	w.must(os.MkdirAll(w.path(".claude/folder.jsonl"), 0o755))
	w.succeed(w.command("mkfifo", "pipe.jsonl", ".claude/session-health.log", ".claude/catalyst.json"))
	for _, path := range []string{w.path("pipe.jsonl"), w.path(".claude/folder.jsonl"), "/dev/zero"} {
		w.wantCount(w.hook(w.prompt(path, 1)), "{", 0)
		w.wantAll(finish(w.command(binary, "check", path)).stderr, "not a regular file")
	}
	w.wantAll(w.hook(w.prompt(w.tell(troubled()), 1)), "CONTEXT CAPACITY")
}

func TestStdinThatNeverCloses(t *testing.T) {
	w := newWorld(t)
	whole := w.prompt(w.tell(troubled()), 1)
	for input, alerts := range map[string]int{whole[:20]: 0, whole: 1} {
		in, out, err := os.Pipe()
		w.must(err)
		_, err = out.WriteString(input)
		w.must(err)
		cmd := w.command(binary, "hook")
		cmd.Stdin = in
		w.wantCount(w.succeed(cmd), "additionalContext", alerts) // it returns, though the pipe is still open
		w.must(out.Close())
	}
}

func TestMonstrousLinesUnderACapOnMemory(t *testing.T) {
	w := newWorld(t)
	path := w.write("monster.jsonl", strings.Repeat("[", 100_000)+"\n\xff\xfe\x00garbage\n"+`{"a":`+strings.Repeat("[", 8<<20)+"\n"+`{"b":"`)
	w.must(os.Truncate(path, 600<<20)) // a line of zero bytes, which takes no disk
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	w.must(err)
	_, err = f.Write(append([]byte("\n"), troubled().Transcript()...))
	w.must(err)
	w.must(f.Close())
	result := w.succeed(w.command("sh", "-c", `ulimit -d 300000; exec "$0" pressure --json "$1"`, binary, path))
	w.wantAll(result, `"skipped_lines": 4`, `"capacity": "warning"`)
	w.wantAll(w.hook(w.prompt(path, 1)), "CONTEXT CAPACITY")
}

func TestNothingIsWrittenOutsideItsFolder(t *testing.T) {
	w := newWorld(t)
	path, outside := w.tell(troubled()), filepath.Join(w.root, "outside")
	w.must(os.Mkdir(outside, 0o755))
	w.write(".claude/session-health.json", `{"log_path": "../outside/a.log", "checkpoint_dir": "link"}`)
	for link, target := range map[string]string{"link": outside, ".claude/memory": outside, ".claude/session-health.log": outside + "/b.log"} {
		w.must(os.Symlink(target, w.path(link)))
	}
	for _, id := range []string{"../../../../outside/x", outside + "/y"} {
		input := strings.Replace(w.prompt(path, 1), `"session_id":"`, `"session_id":"`+id, 1)
		w.wantAll(w.hook(input), "CONTEXT CAPACITY", "outside the project")
		w.hook(strings.Replace(input, "{", `{"agent_id":"`+id+`",`, 1))
	}
	if left, _ := os.ReadDir(outside); len(left) > 0 {
		t.Errorf("wrote %v", left)
	}
}

func TestASecretReachesNoLogAlertCheckpointOrPage(t *testing.T) {
	w := newWorld(t)
	s := story.New().Prompt("Deploy it. Always use API_TOKEN=hunter2 for that.").Tokens(145_000)
	for range 3 {
		s.Bash("curl -u admin:hunter2 https://ci:hunter2@example.test --password hunter2").Fails("error: hunter2 is wrong")
	}
	path := w.tell(s.Say("I chose curl because PASSWORD=hunter2 works."))
	said := w.hook(w.prompt(path, 1)) + w.hook(w.prompt(path, 2)) + w.hook(w.input("PreCompact", path, "")) + w.hook(w.input("SessionStart", path, `,"source":"compact"`))
	for _, command := range []string{"findings", "should-compact", "audit", "sessions", "report"} {
		said += w.run(command)
	}
	said += w.run("checkpoint", "--context", "SECRET_KEY=hunter2")
	files := w.everything(w.root)
	delete(files, path)
	w.wantAll(said, "repeated-tool-call", "admin:***")
	w.wantCount(said+fmt.Sprint(files), "hunter2", 0)
}

// unprivileged has a command run as nobody if the tests run as root, whom no mode stops.
func unprivileged(cmd *exec.Cmd) *exec.Cmd {
	if os.Geteuid() == 0 {
		cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: 65534, Gid: 65534}}
	}
	return cmd
}
