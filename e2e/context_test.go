//go:build unix

package e2e

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

func (w *world) wantNone(text string, parts ...string) {
	w.Helper()
	for _, part := range parts {
		w.wantCount(text, part, 0)
	}
}

func pointIn(answer gjson.Result) string {
	return answer.Get("compact_at").Raw + " " + answer.Get("compact_at_source").Str
}

func TestClaudeIsWarnedBeforeItCompactsEarly(t *testing.T) {
	needNewest(t)
	w := newWorld(t)
	w.run("install", "--scope", "user")
	s := w.claude(scenario{Turns: []turn{
		turnOf("Add rate limiting. "+constraint, say(100_000, "Started.")),
		turnOf("go on", ours(362_000, "context_pressure", nil), say(368_000, "More.")),
		turnOf("go on", ours(30_000, "context_pressure", nil)),
	}})
	summaries, answers := s.messages("compact"), s.answers("main")
	if len(summaries) != 1 || len(answers) != 2 {
		t.Fatalf("%d compactions and %d answers", len(summaries), len(answers))
	}
	w.wantCount(summaries[0], "CONTEXT CAPACITY", 1)
	w.wantAll(summaries[0], "may compact at about 367,000", "saved in a checkpoint")
	w.wantNone(summaries[0], "CONTEXT CRITICAL")
	w.wantAll(pointIn(answers[0]), "367000 guess")
	w.wantAll(pointIn(answers[1]), "367000 compaction")

	next := w.claude(scenario{Turns: []turn{turnOf("Another task.", ours(30_000, "context_pressure", nil))}})
	w.wantAll(pointIn(next.answers("main")[0]), "367000 history")
}

func TestClaudesStatusLineGivesTheCompactionPoint(t *testing.T) {
	needNewest(t)
	w := newWorld(t)
	w.run("install", "--scope", "user", "--statusline")
	w.terminals(
		args{"in": "a", "client": args{"replies": []reply{say(30_000, "Hello."), say(362_900, "Again.")}}, "type": "say hello", "until": `30k`},
		args{"in": "a", "type": "once more", "until": `36[23]k`})
	w.wantAll(pointIn(w.json("pressure")), "367000 status-line")
}

// rewindSteps go back to before the last prompt. The client then offers that prompt again.
func rewindSteps() []args {
	return []args{
		{"in": "a", "type": "/rewind", "until": "Rewind"},
		{"in": "a", "keys": []string{"Up", "Enter"}, "until": "Restore conversation"},
		{"in": "a", "keys": []string{"Enter"}, "until": `─\n❯.You must use Redis`},
		{"in": "a", "keys": []string{"C-u"}},
	}
}

func TestClaudeDoesNotGetARewoundRuleBack(t *testing.T) {
	prompt := func(text, until string) args { return args{"in": "a", "type": text, "until": until} }
	compact := prompt("/compact", "Compacted")
	for name, c := range map[string]struct {
		flags []string
		after []args
		// briefed is set if the brief was made before anything showed the rewind.
		briefed bool
	}{
		"after a prompt":               {after: []args{prompt("Keep the cache in memory.", "Third"), compact, prompt("go on", "Fourth")}},
		"at once, with a status line":  {flags: []string{"--statusline"}, after: []args{{"in": "a", "until": `20k`}, compact, prompt("go on", "Third")}},
		"at once, with no status line": {after: []args{compact, prompt("go on", "Third")}, briefed: true},
	} {
		t.Run(name, func(t *testing.T) {
			claudeBinary(t)
			w := newWorld(t)
			w.run(append([]string{"install", "--scope", "user"}, c.flags...)...)
			replies := []reply{
				say(20_000, "First."), ours(60_000, "save_checkpoint", args{"decisions": []string{"Use Redis, as it is shared"}}), say(61_000, "Second."),
				say(21_000, "Third."), say(22_000, "Fourth."),
			}
			steps := []args{
				{"in": "a", "client": args{"args": standardWindow, "replies": replies}},
				prompt("Add a cache to the price lookup. "+constraint, "First"), prompt("You must use Redis for the cache.", "Second"),
			}
			s := w.sessionIn(w.terminals(append(append(steps, rewindSteps()...), c.after...)...), "a")
			seen := s.last()
			if c.briefed {
				_, seen, _ = strings.Cut(seen, "the user rewound")
				seen, _, _ = strings.Cut(seen, "</system-reminder>")
			} else {
				w.wantNone(s.messages("compact")[0], "Redis")
			}
			w.wantAll(seen, "# Session brief", constraint)
			w.wantNone(seen+w.run("reground")+w.run("should-compact"), "Redis")
		})
	}
}

func TestClaudeInAWorktreeIsInTheSameProject(t *testing.T) {
	enter := call(20_000, "EnterWorktree", args{"name": "cart"})
	for name, c := range map[string]struct {
		folder string
		flags  []string
		first  []reply
	}{
		"started in one":      {folder: ".", flags: []string{"--worktree", "cart"}},
		"entered later":       {folder: ".", first: []reply{enter}},
		"beside the checkout": {folder: "../beside"},
	} {
		t.Run(name, func(t *testing.T) {
			claudeBinary(t)
			w := newWorld(t)
			w.commitProject()
			w.succeed(w.command("git", "worktree", "add", "-q", "../beside"))
			w.run("install", "--scope", "user")
			w.write(".claude/session-health.json", `{"thresholds": {"advertised_tokens": 150000}}`)
			main := w.project
			w.project = w.path(c.folder)
			s := w.claude(scenario{
				Args: append(c.flags, standardWindow...),
				Turns: []turn{turnOf("Add rate limiting. "+constraint, append(c.first,
					ours(31_000, "context_pressure", nil),
					call(32_000, "Agent", args{"description": "look", "prompt": "look around", "run_in_background": false}),
					ours(33_000, "save_checkpoint", args{"name": "limits"}))...)},
				SubagentReplies: []reply{ours(7000, "context_pressure", nil), say(8000, "Nothing.")},
			})
			w.project = main
			w.wantTokens(s.answers("main")[:1], 31_000)
			w.wantTokens(s.answers("subagent"), 7000)
			w.wantAll(s.answers("main")[0].Raw, `"window":150000`, `"warnings":[]`)
			w.wantAll(w.run("sessions"), s.id[:8])
			w.wantAll(w.run("reground", "--name", "limits"), constraint)
		})
	}
}

func TestClaudeResumesWhatThisTerminalCleared(t *testing.T) {
	claudeBinary(t)
	w := newWorld(t)
	w.run("install", "--scope", "user")
	client := func(replies ...reply) args { return args{"args": standardWindow, "replies": replies} }
	save := func(goal string) reply { return ours(20_000, "save_checkpoint", args{"goal": goal}) }
	out := w.terminals(
		args{"in": "a", "client": client(save("Cache the prices"), say(0, "Saved."), ours(9000, "reground", nil), say(0, "Back.")), "type": "Add a cache.", "until": "Saved"},
		args{"in": "b", "client": client(save("Repair the login"), say(0, "Saved.")), "type": "Fix the login.", "until": "Saved"},
		args{"in": "a", "type": "/clear", "until": "reground", "save": "cleared.txt"},
		args{"in": "a", "type": "reground", "until": `Back\.`},
	)
	for _, text := range []string{w.read(filepath.Join(out, "cleared.txt")), w.sessionIn(out, "a").last()} {
		w.wantAll(strings.Join(strings.Fields(text), " "), "Cache the prices")
		w.wantNone(text, "the login")
	}
}

func TestCodexCommandsThatFailInsideScriptsAreSeen(t *testing.T) {
	needNewest(t)
	var replies []reply
	for i := range 8 {
		replies = append(replies, call(30_000, "exec_command", args{"cmd": fmt.Sprintf("sh -c 'echo error: no route to db; exit 1' try%d", i)}))
	}
	patch := toolCall{Name: "apply_patch", Input: "*** Begin Patch\n*** Add File: limit.go\n+package api\n*** End Patch"}
	w, s := codex(t, turnOf("Connect to the database.", append(replies, reply{Tools: []toolCall{patch}})...))
	w.wantAll(s.last(), "Script completed", "same-error")
	if status := w.json("check"); status.Get("failures").Int() != 8 || status.Get("calls").Int() != 9 {
		t.Errorf("want 8 failures in 9 calls:\n%s", status.Raw)
	}
	w.wantAll(w.run("reground"), "limit.go")
}

func TestCodexDoesNotGetARevertedRuleBack(t *testing.T) {
	reverted, forked := turnOf("Keep the cache in memory.", codexTool(25_000, "context_pressure")), turnOf("go on", say(26_000, "Done."))
	reverted.Revert, forked.Fork = 1, true
	w, s := codex(t,
		turnOf("Add a cache. "+constraint, say(20_000, "Which kind?")),
		turnOf("You must use Redis for the cache.", say(120_000, "I decided to use Redis because it is shared.")),
		reverted, forked)
	w.wantNone(s.last(), "Redis")
	sessions := w.json("sessions").Get("sessions.#.session.id").Array()
	if len(sessions) != 2 {
		t.Fatalf("want the thread and its fork, got %v", sessions)
	}
	for _, id := range sessions {
		brief := w.run("reground", id.Str)
		w.wantAll(brief, constraint, "in memory")
		w.wantNone(brief, "Redis")
	}
	w.wantAll(w.json("pressure", s.id).Get("tokens").Raw, "26000")
}

func TestCodexCompactsWhereItsSettingSays(t *testing.T) {
	client := codexBinary(t)
	w := newWorld(t)
	w.env = []string{"HOME=" + w.home, "PATH=/usr/bin:/bin"}
	w.write(filepath.Join(w.home, ".codex", "config.toml"), "model_auto_compact_token_limit = 76000\n")
	w.run("install", "--host", "codex")
	echo := func(tokens int) reply { return call(tokens, "exec_command", args{"cmd": fmt.Sprint("echo ", tokens)}) }
	s := w.drive("run-codex.mjs", client, scenario{Args: codexArgs(), Turns: []turn{turnOf("Add a cache.", echo(66_000), echo(77_000), say(20_000, "Done."))}})
	if summaries := s.messages("compact"); len(summaries) != 1 || !strings.Contains(summaries[0], "CONTEXT CAPACITY") {
		t.Errorf("want one compaction, after a warning; got %d", len(summaries))
	}
	w.wantAll(pointIn(w.json("pressure")), "76000 settings")
}
