package store

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"sessionhealth/config"
	"sessionhealth/detect"
	"sessionhealth/internal/plumbing/textfile"
)

var noon = time.Date(2026, 3, 2, 12, 0, 0, 0, time.UTC)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func want[T any](t testing.TB, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func newStore(t testing.TB) *Store {
	root, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	return &Store{LockWait: 10 * time.Second, Dirs: config.Dirs{Project: root, Claude: root, State: filepath.Join(root, "state"), Notes: filepath.Join(root, "notes")}}
}

func put(t testing.TB, path, content string) {
	must(t, os.MkdirAll(filepath.Dir(path), 0o700))
	must(t, os.WriteFile(path, []byte(content), 0o600))
}

func content(path string) string {
	data, _ := os.ReadFile(path)
	return string(data)
}

func TestAMarkComesBackWholeAfterATornRecord(t *testing.T) {
	s := newStore(t)
	put(t, s.sessionFile("a", ledgerFile), `{"v":1,"kind":"alert","na`)
	mark := detect.Mark{
		Kind: "alert", Time: noon, Name: "stale-read", Epoch: 1 << 31, Run: 2, Digest: 3, Keys: []uint32{4, 1<<32 - 1},
		Count: 5, Tokens: 6, Window: 7, Chars: 8, Strong: true, Agent: true, Person: true, Muted: true,
	}
	l, err := s.Ledgers().Lock("a", nil)
	must(t, err)
	must(t, l.Append(mark))
	l.Close()
	l, err = s.Ledgers().Read("a", nil)
	must(t, err)
	want(t, l.Marks, detect.Ledger{mark})
}

func TestAnIDIsNeverAPath(t *testing.T) {
	s, seen := newStore(t), map[string]bool{}
	for _, id := range []string{"../../x", "..", ".", "", "/etc/x", `..\x`, "x", "x/", strings.Repeat("x", 999)} {
		dir := filepath.Dir(s.sessionFile(id, "f"))
		if filepath.Dir(dir) != filepath.Join(s.Dirs.State, "sessions") || filepath.Dir(s.Notes().File(id)) != s.Dirs.Notes || seen[dir] {
			t.Errorf("%q leads to %s and %s", id, dir, s.Notes().File(id))
		}
		seen[dir] = true
	}
}

func TestTheLogIsRotatedAndNothingIsDropped(t *testing.T) {
	s := newStore(t)
	path := filepath.Join(s.Dirs.Project, ".claude", "session-health.log")
	var written []Detection
	for i := range 40 {
		d := Detection{Time: "2026-03-02T12:00:00Z", SessionID: fmt.Sprint("s", i%2), Pattern: "stale-read", Detail: fmt.Sprintf(`say "%d" recipe="x" \ é`, i), Recipe: "Re-read it."}
		must(t, s.Log().Append(path, 1000, noon.Add(time.Duration(i)), []Detection{d}))
		written = slices.Insert(written, 0, d)
	}
	all, err := ReadLog(path, "", 99)
	must(t, err)
	want(t, all, written)
	own, err := ReadLog(path, "s0", 2)
	must(t, err)
	want(t, own, []Detection{written[1], written[3]})
	if info, _ := os.Stat(path); len(logParts(path)) < 4 || info.Mode().Perm() != 0o600 && runtime.GOOS != "windows" {
		t.Errorf("the log is %v, in parts %v", info.Mode(), logParts(path))
	}
	want(t, content(filepath.Join(filepath.Dir(path), ".gitignore")), IgnoreHeader+"session-health*.log\n")
}

func TestNotesKeepWhatAPersonWrote(t *testing.T) {
	s := newStore(t)
	const before = "# Mine\r\nA remark.\r\n\r\n## FACTS\r\n* ID: ticket 7\r\nAnother remark.\r\n\r\n## NARRATIVE\r\n- 12:41 · 8/10 · short form\r\n\r\n## Ideas\r\n- not a fact"
	put(t, s.Notes().File("a"), before)
	must(t, s.Notes().AddFacts("a", []string{"ID: ticket 7", "## NARRATIVE", "## NARRATIVE"}))
	must(t, s.Notes().AddNarrative("a", &detect.Verdict{Score: 8, Verdict: "compact", Boundary: new("verified sub-task"), Reasoning: "It\npassed."}, noon))
	want(t, content(s.Notes().File("a")), strings.NewReplacer(
		"Another remark.\r\n", "Another remark.\r\n- ## NARRATIVE\r\n",
		"short form\r\n", "short form\r\n- 2026-03-02T12:00Z · 8/10 · compact · verified sub-task · It passed.\r\n").Replace(before))
}

func TestTheMemoryFileIsNotFollowedOutOfItsFolder(t *testing.T) {
	s := newStore(t)
	dir := filepath.Join(s.Dirs.Project, "memory")
	put(t, filepath.Join(s.Dirs.Project, "CLAUDE.md"), "mine")
	must(t, os.Mkdir(dir, 0o700))
	if os.Symlink("../CLAUDE.md", filepath.Join(dir, "2026-03-02.md")) != nil {
		t.Skip("this system makes no links")
	}
	if _, err := s.Checkpoints().AppendMemory(dir, noon, "entry"); err == nil || content(filepath.Join(s.Dirs.Project, "CLAUDE.md")) != "mine" {
		t.Errorf("the link was followed: %v", err)
	}
}

func TestACheckpointFromANewerVersionIsLeftAlone(t *testing.T) {
	slot := newStore(t).Checkpoints().Latest()
	const newer = `{"v": 2, "brief": "another shape"}`
	put(t, string(slot), newer)
	if err := slot.Save(Checkpoint{}); err == nil || content(string(slot)) != newer {
		t.Errorf("got %v and %s", err, content(string(slot)))
	}
}

func TestSweepClearsOnlyTheCachesOfSessionsLongGone(t *testing.T) {
	s := newStore(t)
	alive := filepath.Join(s.Dirs.Project, "alive.jsonl")
	put(t, alive, "")
	const day = 24 * time.Hour
	for name, c := range map[string]struct {
		transcript string
		age        time.Duration
	}{"in-use.bin": {alive, 29 * day}, "unused.bin": {alive, 31 * day}, "gone.bin": {"/gone", 2 * day}, "just-gone.bin": {"/gone", 0}} {
		path := filepath.Join(s.cacheDir(), name)
		must(t, writeCache(path, c.transcript, &savedFold{}))
		must(t, os.Chtimes(path, noon, noon.Add(-c.age)))
	}
	s.Sweep(noon)
	left, err := os.ReadDir(s.cacheDir())
	must(t, err)
	want(t, fmt.Sprint(left), "[- in-use.bin - just-gone.bin]")
}

func TestSweepClearsWhatAKilledWriterLeft(t *testing.T) {
	s := newStore(t)
	stay := map[string]bool{}
	for _, dir := range []string{s.cacheDir(), s.Dirs.Notes, s.Dirs.Claude, s.sessionFile("a", ""), s.projectFile(), s.projectFile("threads")} {
		for name, age := range map[string]time.Duration{".1" + textfile.TempSuffix: 2 * time.Hour, ".2" + textfile.TempSuffix: time.Minute, "other.tmp": 2 * time.Hour} {
			path := filepath.Join(dir, name)
			put(t, path, "")
			must(t, os.Chtimes(path, noon, noon.Add(-age)))
			stay[path] = name[1] != '1'
		}
	}
	s.Sweep(noon)
	for path, stays := range stay {
		if _, err := os.Stat(path); (err == nil) != stays {
			t.Errorf("%s: %v", path, err)
		}
	}
}
