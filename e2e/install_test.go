//go:build unix

package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

// commitProject makes the project a repository with one commit, which has none of our files.
func (w *world) commitProject() {
	w.write("sub/a.txt", "a\n")
	const script = "git init -q && git add sub && git -c user.name=test -c user.email=test@example.invalid commit -qm start"
	w.succeed(w.command("sh", "-c", script))
}

func TestABareInstallReachesSubFoldersAndWorktrees(t *testing.T) {
	for name, c := range map[string]struct {
		folder   string
		flags    []string
		hasTools bool
	}{
		"top":                 {folder: ".", hasTools: true},
		"sub-folder":          {folder: "sub", hasTools: true},
		"the client's own":    {folder: ".", flags: []string{"--worktree", "w"}, hasTools: true},
		"beside the checkout": {folder: "../beside"},
	} {
		t.Run(name, func(t *testing.T) {
			claudeBinary(t)
			w := newWorld(t)
			w.commitProject()
			w.succeed(w.command("git", "worktree", "add", "-q", "../beside"))
			w.run("install")
			w.project = w.path(c.folder)
			s := w.claude(scenario{Args: append(c.flags, standardWindow...), Turns: []turn{
				turnOf("Add rate limiting. "+constraint, ours(75_000, "context_pressure", nil)),
				// A tool that is missing fails before its reply is written, so only a later hook sees the size.
				{Prompt: "and then?", WaitMs: 500}, turnOf("/compact"), turnOf("go on"),
			}})
			// The hooks are in two files, and must still run once.
			w.wantCount(s.messages("compact")[0], "CONTEXT WARN", 1)
			w.wantCount(s.last(), "# Session brief", 1)
			doctor := finish(w.command(binary, "doctor", "--json")).stdout
			coverage := gjson.Get(doctor, `checks.#(name=="coverage").detail`).Str
			if got := len(s.answers("main")) == 1; got != c.hasTools || got != (coverage == "") {
				t.Errorf("the tools answered: %v, want %v; doctor says %q", got, c.hasTools, coverage)
			}
		})
	}
}

func TestThePluginStandsAsideInASubFolderToo(t *testing.T) {
	w := withPlugin(t, true)
	w.commitProject()
	w.run("install")
	w.project = w.path("sub")
	s := w.claude(scenario{Args: standardWindow, Turns: []turn{turnOf("Add rate limiting. "+constraint, say(30_000, "ok")), turnOf("/compact"), turnOf("go on")}})
	w.wantCount(s.last(), "# Session brief", 1)
}

func TestInstallLosesNoSaveOfTheRealClient(t *testing.T) {
	const saves = 8
	claudeBinary(t)
	w := newWorld(t)
	state := w.write(w.config(".claude.json"), `{"history": [`+strings.Repeat(`"a prompt of long ago, kept by the client", `, 100_000)+`""]}`)
	done := make(chan struct{})
	go func() {
		defer close(done)
		for i := range saves {
			w.claudeCommand("mcp", "add", "--scope", "user", fmt.Sprint("theirs", i), "--", "true")
		}
	}()
	for running := true; running; {
		select {
		case <-done:
			running = false
		default:
		}
		w.run("uninstall", "--scope", "user")
		w.run("install", "--scope", "user")
	}
	if servers := gjson.Get(w.read(state), "mcpServers.@keys").Array(); len(servers) != saves+1 {
		t.Errorf("the servers are %v, want the client's %d and ours", servers, saves)
	}
}

func TestThePersonIsAskedAndThenSeesBothStatusLines(t *testing.T) {
	client := claudeBinary(t)
	if _, err := exec.LookPath("tmux"); err != nil {
		t.Skip("tmux is not installed")
	}
	w := newWorld(t)
	const settings = `{"statusLine": {"type": "command", "command": "grep -q session_id && echo 'my own line'"}}`
	w.write(w.config("settings.json"), settings)
	steps, err := json.Marshal(args{"steps": []args{
		{"in": "shell", "command": []string{"sh", "-c", `"$0" install --scope user --statusline; read end`, binary}, "until": `opinion on\? \[y/N\]`},
		{"in": "shell", "type": "no", "until": `below it\? \[y/N\]`},
		{"in": "shell", "type": "yes", "until": "now has ours"},
		{"in": "client", "client": args{"args": standardWindow, "replies": []reply{say(41_000, "Hello.")}}},
		{"in": "client", "type": "say hello", "until": `my own line *\n.*200k`},
	}})
	w.must(err)
	script, err := filepath.Abs("harness/run-terminals.mjs")
	w.must(err)
	out := filepath.Join(w.root, "out")
	w.isolated("node", script, client, w.project, w.write(filepath.Join(out, "scenario.json"), string(steps)), out, w.home)
	w.run("uninstall", "--scope", "user")
	if got, want := gjson.Get(w.read(w.config("settings.json")), "statusLine.command").Raw, gjson.Get(settings, "statusLine.command").Raw; got != want {
		t.Errorf("their command is now %s, want %s", got, want)
	}
}

func TestACodexProjectInstallReachesSubFoldersButNoWorktree(t *testing.T) {
	client := codexBinary(t)
	for folder, reached := range map[string]bool{"sub": true, "../beside": false} {
		w := newWorld(t)
		w.commitProject()
		w.succeed(w.command("git", "worktree", "add", "-q", "../beside"))
		w.run("install", "--host", "codex", "--scope", "project")
		w.write(filepath.Join(w.home, ".codex", "config.toml"), fmt.Sprintf("[projects.%q]\ntrust_level = \"trusted\"\n", w.project))
		w.project = w.path(folder)
		s := w.drive("run-codex.mjs", client, scenario{Args: codexArgs(), Turns: []turn{turnOf("one", say(95_000, "ok")), turnOf("two")}})
		coverage := gjson.Get(finish(w.command(binary, "doctor", "--json")).stdout, `checks.#(name=="coverage").detail`).Str
		if warned := strings.Contains(s.last(), "CONTEXT WARN"); warned != reached || warned != (coverage == "") {
			t.Errorf("in %s the agent was warned: %v, want %v; doctor says %q", folder, warned, reached, coverage)
		}
	}
}

// A stand-in for the binary gives the longest brief that there can be, in bytes.
func TestCodexPassesOnTheLongestBriefWhole(t *testing.T) {
	client := codexBinary(t)
	w := newWorld(t)
	w.run("install", "--host", "codex")
	brief := strings.Repeat("𠮷", 8000)
	standIn := w.write("../stand-in", "#!/bin/sh\ngrep -q '\"SessionStart\"' || exit 0\n"+
		`echo '{"hookSpecificOutput":{"hookEventName":"SessionStart","additionalContext":"`+brief+`"}}'`+"\n")
	w.must(os.Chmod(standIn, 0o755))
	hooks := filepath.Join(w.home, ".codex", "hooks.json")
	w.write(hooks, strings.ReplaceAll(w.read(hooks), binary, standIn))
	s := w.drive("run-codex.mjs", client, scenario{Args: codexArgs(), Turns: []turn{turnOf("go on")}})
	w.wantCount(s.last(), brief, 1)
}
