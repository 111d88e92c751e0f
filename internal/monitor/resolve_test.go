package monitor_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"sessionhealth/config"
	"sessionhealth/internal/dev/story"
	"sessionhealth/internal/monitor"
	"sessionhealth/internal/monitor/answer"
	"sessionhealth/internal/monitor/briefing"
	"sessionhealth/internal/monitor/overview"
	"sessionhealth/internal/store"
)

func TestARepositoryIsOneProjectFromAnyOfItsFolders(t *testing.T) {
	w := newWorld(t)
	folders := []string{w.project, w.folder("api/v2"), w.worktree(".claude/worktrees/cart"), w.worktree("../beside"), w.folder("../beside/docs")}
	nested := filepath.Dir(filepath.Dir(w.write(filepath.Join(w.project, "vendor", ".git", "HEAD"), "")))
	var want []string
	for i, folder := range append(slices.Clone(folders), w.folder("../app-v2"), nested) {
		claude, codex := fmt.Sprint(idA[:35], i), fmt.Sprint(idB[:35], i)
		w.claude(folder, claude, working("Add a cache.", 20_000))
		w.codex("sessions", codex, folder, "")
		if i < len(folders) {
			want = append(want, claude, codex)
		}
	}
	slices.Sort(want)
	w.write(filepath.Join(w.project, ".claude", "session-health.json"), `{"thresholds": {"advertised_tokens": 123000}}`)
	_, err := briefing.Checkpoint(t.Context(), w.in(folders[3]), monitor.Query{Session: want[0]}, briefing.CheckpointRequest{Name: "cache"})
	w.must(err)

	for _, folder := range folders {
		for _, variable := range []string{"", folder} {
			w.env["CLAUDE_PROJECT_DIR"] = variable
			m := w.in(folder)
			if got := slices.Sorted(slices.Values(overview.SessionIDs(m))); !slices.Equal(got, want) {
				t.Errorf("%s has the sessions %v, want %v", folder, got, want)
			}
			if m.Settings.AdvertisedTokens != 123_000 || filepath.Dir(m.Settings.LogPath) != filepath.Join(w.project, ".claude") {
				t.Errorf("%s has the settings %+v", folder, m.Settings)
			}
			w.wantText(w.reground(folder, "", "cache").Brief, "Add a cache.")
		}
	}
}

func TestAFolderThatOnlyLooksLikePartOfTheRepositoryIsNot(t *testing.T) {
	w := newWorld(t)
	w.worktree("../beside")
	claimant := filepath.Dir(w.write(filepath.Join(w.root, "download", ".git"), "gitdir: "+filepath.Join(w.project, ".git", "worktrees", "beside")))
	w.write(filepath.Join(w.home, ".git", "HEAD"), "")
	inHome := filepath.Dir(w.write(filepath.Join(w.home, "notes", "todo.txt"), ""))
	for _, folder := range []string{claimant, inHome} {
		if project := w.in(folder).Settings.Dirs.Project; project != folder {
			t.Errorf("%s is taken for part of %s", folder, project)
		}
	}
}

func TestWhatWasStoredUnderAFoldersOwnNameIsStillFound(t *testing.T) {
	w := newWorld(t)
	for name, folder := range map[string]string{"api": w.folder("api"), "beside": w.worktree("../beside")} {
		// The first release had no Folder, and stored by the folder in which the session started.
		old := store.Store{LockWait: time.Second, Dirs: config.Dirs{Project: folder, State: w.in(folder).Settings.Dirs.State}}
		ledger, err := old.Ledgers().Lock(name, nil)
		w.must(err)
		w.must(old.Ledgers().Describe(ledger, 0, false))
		ledger.Close()
		c := store.Checkpoint{Name: name, SessionID: name}
		c.Brief.Goal = "The work in " + name
		w.must(old.Checkpoints().Thread(name).Save(c))
		w.write(filepath.Join(folder, ".claude", "session-health.log"), "[2026-12-01T09:00:00Z] session="+name+` pattern=same-error detail="x" recipe="y"`+"\n")
	}
	w.must(os.RemoveAll(filepath.Join(w.home, ".claude", "session-health", "cache")))
	r := w.reground(w.project, "", "api")
	w.wantText(r.Brief, "The work in api")
	w.wantText(strings.Join(r.Threads, " "), "api beside")
	log, err := answer.Detections(t.Context(), w.in(w.project), monitor.Query{}, 10, true)
	if w.must(err); len(log.Detections) != 2 {
		t.Errorf("the log has %+v", log.Detections)
	}
}

func TestASessionThatEnteredAWorktreeIsFound(t *testing.T) {
	w := newWorld(t)
	w.write(w.claudePath(w.project+"/.claude/worktrees/cart", idA), w.fixture("session-moved-into-a-worktree.jsonl"))
	if ids := overview.SessionIDs(w.in(w.project)); !slices.Equal(ids, []string{idA}) {
		t.Errorf("the sessions are %v", ids)
	}

	moved := w.claude(w.worktree("../beside"), idB, working("Add a cache.", 150_000))
	call := `{"type":"assistant","uuid":"u","isSidechain":true,"agentId":"x1","message":{"content":[{"type":"tool_use","id":"toolu_x"}],"usage":{"input_tokens":7000}}}`
	w.write(filepath.Join(strings.TrimSuffix(moved, ".jsonl"), "subagents", "agent-x1.jsonl"), call+"\n")
	r := w.pressure(monitor.Query{Remote: true, Meta: gjson.Parse(`{"claudecode/toolUseId":"toolu_x"}`)})
	if *r.Tokens != 7000 || r.Session.ResolvedBy != "request" {
		t.Errorf("the subagent got %+v", r)
	}
	w.wantText(w.hook("UserPromptSubmit", idB, w.claudePath(w.project, idB), `,"prompt":"go on"`), "150,000 tokens")
}

func TestCodexRolloutsAreFoundWhereverTheyAreKept(t *testing.T) {
	w := newWorld(t)
	w.codex("archived_sessions", idA, w.project, "")
	reverted := w.codex("sessions/2026/12/01", idB+"_"+idC, w.project, "")
	w.codex("sessions/2026/12/01", idB, w.project, "")
	w.codex("sessions/2026/12/01", idC, w.project, `,"source":{"subagent":{"thread_spawn":{}}}`)
	if ids := slices.Sorted(slices.Values(overview.SessionIDs(w.in(w.project)))); !slices.Equal(ids, []string{idA, idB}) {
		t.Errorf("the sessions are %v", ids)
	}
	w.wantText(w.pressure(monitor.Query{Session: "bbbb"}).Session.TranscriptPath, reverted)
	w.wantText(w.pressure(monitor.Query{Session: "cccc"}).Session.ID, idC)

	const packedID = "11111111-2222-4333-8444-555555555555"
	packed := w.fixture("codex-compressed-rollout.jsonl.zst")
	path := w.write(filepath.Join(w.home, ".codex", "sessions", "rollout-2026-12-01T09-00-00-"+packedID+".jsonl.zst"), packed)
	if r := w.pressure(monitor.Query{Session: packedID}); *r.Tokens != 20_000 || r.Session.ID != packedID {
		t.Errorf("got %+v", r)
	}
	w.write(path, packed[:len(packed)/2])
	_, err := answer.Pressure(t.Context(), w.in(w.project), monitor.Query{Session: packedID}, nil)
	w.wantText(fmt.Sprint(err), path, "zstd -d")
}

func TestAClientThatIsNotSupportedGetsNoOtherSessionsNumbers(t *testing.T) {
	w := newWorld(t)
	w.claude(w.project, idA, working("Add a cache.", 20_000))
	_, err := answer.Pressure(t.Context(), w.in(w.project), monitor.Query{Remote: true, Client: "cursor-vscode"}, nil)
	w.wantText(fmt.Sprint(err), "Cursor is not supported")

	w.env["COPILOT_AGENT_SESSION_ID"], w.env["CLAUDE_CODE_SESSION_ID"] = idB, idA
	_, err = briefing.Reground(t.Context(), w.in(w.project), monitor.Query{Remote: true, Client: "copilot-cli"}, "")
	w.wantText(fmt.Sprint(err), "the session of Copilot CLI that started this server was not found")
	w.wantText(w.pressure(monitor.Query{Remote: true, Session: idA}).Session.ID, idA)
}

func TestAToolWarnsUntilAHookHasRunInItsSession(t *testing.T) {
	w := newWorld(t)
	path := w.claude(w.project, idA, working("Add a cache.", 20_000))
	w.env["CLAUDE_CODE_SESSION_ID"] = idA
	warnings := func(q monitor.Query) string { return strings.Join(w.pressure(q).Warnings, "\n") }
	w.wantText(warnings(monitor.Query{Remote: true}), "no hook", "--scope user")
	w.wantText(warnings(monitor.Query{Remote: true, Session: idA}), "!no hook")
	w.hook("Stop", idA, path, "")
	w.wantText(warnings(monitor.Query{Remote: true}), "!no hook")
}

func TestAfterClearEachTerminalGetsItsOwnWork(t *testing.T) {
	w := newWorld(t)
	cache := w.claude(w.project, idA, working("Add a cache.", 20_000))
	login := w.claude(w.project, idB, working("Fix the login.", 20_000))
	w.hook("PreCompact", idB, login, "")
	clearIn := func(terminal, id, path, next string) string {
		w.env["CLAUDE_PID"] = terminal
		w.hook("SessionEnd", id, path, `,"reason":"clear"`)
		return w.hook("SessionStart", next, w.claudePath(w.project, next), `,"source":"clear"`)
	}
	w.wantText(clearIn("41", idA, cache, idC), "Add a cache.", "!login")
	const again = "dddddddd-0000-4000-8000-000000000004"
	w.wantText(clearIn("41", idC, w.claudePath(w.project, idC), again), "Add a cache.")
	w.claude(w.project, again, story.New().Prompt("reground"))
	w.wantText(w.reground(w.project, again, "").Brief, "Add a cache.", "!login")

	// No session ended in this terminal, as far as the hooks were told.
	const unknown = "eeeeeeee-0000-4000-8000-000000000005"
	w.wantText(w.hook("SessionStart", unknown, w.claudePath(w.project, unknown), `,"source":"clear"`), idA, idB)
	w.claude(w.project, unknown, story.New().Prompt("reground"))
	r := w.reground(w.project, unknown, "")
	w.wantText(r.Brief, idA+` ("Add a cache.")`, idB+` ("Fix the login.")`)
	w.wantText(r.Advice, "Ask the user")
}

func TestACallIsAnsweredOnlyOnceItsReplyIsWritten(t *testing.T) {
	w := newWorld(t)
	path := w.claude(w.project, idA, working("Add a cache.", 20_000))
	file, err := os.OpenFile(path, os.O_APPEND|os.O_WRONLY, 0)
	w.must(err)
	defer file.Close()
	fmt.Fprintln(file, `{"type":"call-started","toolUseId":"toolu_x"}`)
	time.AfterFunc(50*time.Millisecond, func() {
		fmt.Fprintln(file, `{"type":"assistant","uuid":"u","message":{"content":[{"type":"tool_use","id":"toolu_x"}],"usage":{"input_tokens":31000}}}`)
	})
	if r := w.pressure(monitor.Query{Meta: gjson.Parse(`{"claudecode/toolUseId":"toolu_x"}`)}); *r.Tokens != 31_000 {
		t.Errorf("got %+v", r)
	}
}
