package source

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"sessionhealth/config"
	"sessionhealth/internal/dev/story"
	"sessionhealth/internal/event"
	"sessionhealth/internal/host"
	"sessionhealth/internal/reader"
)

// A disk is a throw-away home with two projects, shop and blog. The finder is that of shop.
type disk struct {
	*testing.T
	Finder
	root string
}

func newDisk(t *testing.T) *disk {
	root, err := filepath.EvalSymlinks(t.TempDir())
	d := &disk{T: t, root: root}
	d.must(err)
	project := filepath.Dir(d.write("shop/main.go", ""))
	d.Env = host.Env{Getenv: func(string) string { return "" }, Dirs: config.Dirs{
		Project: project, Folder: project, Home: root, Claude: filepath.Join(root, ".claude"), Codex: filepath.Join(root, ".codex"),
	}}
	return d
}

func (d *disk) must(err error) {
	d.Helper()
	if err != nil {
		d.Fatal(err)
	}
}

func (d *disk) write(name, content string) string {
	path := filepath.Join(d.root, name)
	d.must(os.MkdirAll(filepath.Dir(path), 0o700))
	d.must(os.WriteFile(path, []byte(content), 0o600))
	return path
}

// session writes a transcript where Claude Code would, last changed some time ago.
func (d *disk) session(project, id string, age time.Duration) string {
	folder := strings.NewReplacer("/", "-", `\`, "-", ":", "-", "_", "-", ".", "-").Replace(filepath.Join(d.root, project))
	s := story.New()
	s.ID = id
	path := d.write(filepath.Join(".claude/projects", folder, id+".jsonl"), string(s.Prompt("Fix it.").Say("Done.").Transcript()))
	d.must(os.Chtimes(path, time.Time{}, time.Now().Add(-age)))
	return path
}

func (d *disk) wantPath(q Query, want string) {
	d.Helper()
	if ref, err := d.Resolve(d.Context(), q); err != nil || ref.TranscriptPath != want {
		d.Errorf("%q gives %q and %v, want %q", q.Session, ref.TranscriptPath, err, want)
	}
}

func (d *disk) wantError(q Query, want string) {
	d.Helper()
	if ref, err := d.Resolve(d.Context(), q); err == nil || !strings.Contains(err.Error(), want) {
		d.Errorf("%q gives %q and %v, want an error with %q", q.Session, ref.TranscriptPath, err, want)
	}
}

func TestAnIDOrItsStartNamesASession(t *testing.T) {
	d := newDisk(t)
	short, long := d.session("shop", "ab12", 0), d.session("shop", "ab1234", 0)
	elsewhere := d.session("blog", "ab99", 0)
	d.wantPath(Query{Session: "ab12"}, short)
	d.wantPath(Query{Session: "AB123"}, long)
	d.wantError(Query{Session: "ab"}, "give more of the id")
	d.wantError(Query{Session: "cd"}, `no session's id starts with "cd"`)

	// Another project's session is the person's to name, and not the agent's.
	d.wantPath(Query{Session: "ab9"}, elsewhere)
	d.wantError(Query{Session: "ab9", Remote: true}, "no session's id")
	d.wantPath(Query{Session: "ab9", Remote: true, Allowed: []string{filepath.Dir(elsewhere)}}, elsewhere)
}

func TestALongListOfCandidatesIsCut(t *testing.T) {
	d := newDisk(t)
	for i := range 11 {
		d.session("shop", fmt.Sprintf("ab%02d", i), time.Duration(i)*time.Second)
	}
	d.wantError(Query{Session: "ab"}, ", 3 more")
}

func TestTheAgentReachesOnlyItsProjectByPath(t *testing.T) {
	d := newDisk(t)
	own, other := d.session("shop", "ab12", 0), d.session("blog", "cd34", 0)
	for _, path := range []string{own, strings.TrimSuffix(own, ".jsonl") + filepath.FromSlash("/subagents/agent-1.jsonl")} {
		d.wantPath(Query{Session: path, Remote: true}, path)
	}
	d.wantPath(Query{Session: "saved.jsonl", Remote: true}, filepath.Join(d.Env.Project, "saved.jsonl"))
	d.wantPath(Query{Session: other}, other)

	outside := []string{other, "../blog/saved.jsonl", filepath.Join(d.root, "shop-old", "saved.jsonl")}
	if os.Symlink(other, filepath.Join(d.Env.Project, "link.jsonl")) == nil { // Windows may refuse
		outside = append(outside, "link.jsonl")
	}
	for _, path := range outside {
		d.wantError(Query{Session: path, Remote: true}, "is outside this project")
	}
}

func TestWithNoNameTheNewestIsMeantUnlessTheCallerCouldBeAnother(t *testing.T) {
	d := newDisk(t)
	d.session("blog", "ef56", 0)
	d.wantError(Query{}, "no transcript found")

	d.session("shop", "ab12", activeFor+time.Minute)
	newest := d.session("shop", "cd34", time.Minute)
	d.wantPath(Query{Remote: true}, newest)

	d.session("shop", "ab12", activeFor-time.Minute)
	d.wantPath(Query{}, newest)
	d.wantError(Query{Remote: true}, "several sessions are active in this project: cd34, ab12")
}

func (d *disk) read(ref *Ref) error {
	var cursor reader.Cursor
	return d.Read(ref, &cursor, func(f *reader.File) error { return f.Read(d.Context(), &cursor, func(*event.Event) {}) })
}

func TestAFileThatIsNoTranscriptIsNamedWithItsFault(t *testing.T) {
	d := newDisk(t)
	for _, c := range []struct {
		path, fault string
		// okIfNew is set for what a host leaves when a session has only just started.
		okIfNew bool
	}{
		{filepath.Join(d.root, "gone.jsonl"), "cannot read", true},
		{d.write("empty.jsonl", ""), "is empty", true},
		{d.write("notes.jsonl", "Dear diary\n"), "is not a transcript", false},
		{d.Env.Project, "cannot read", false},
	} {
		if err := d.read(&Ref{TranscriptPath: c.path}); err == nil || !strings.Contains(err.Error(), c.fault) || !strings.Contains(err.Error(), filepath.Base(c.path)) {
			t.Errorf("%s gives %v, want %q", c.path, err, c.fault)
		}
		if err := d.read(&Ref{TranscriptPath: c.path, MayBeNew: true}); (err == nil) != c.okIfNew {
			t.Errorf("%s, as a new session, gives %v", c.path, err)
		}
	}
}

func TestASessionIsKnownAfterItsFileWasMovedOrRenamed(t *testing.T) {
	d := newDisk(t)
	id := story.New().ID
	path := d.session("blog", id, 0)
	moved := Ref{ID: id, Host: "claude", TranscriptPath: filepath.Join(d.root, id+".jsonl")}
	if err := d.read(&moved); err != nil || moved.TranscriptPath != path {
		t.Errorf("a hook's session was found at %s, with %v", moved.TranscriptPath, err)
	}

	renamed := Ref{TranscriptPath: filepath.Join(d.root, "for the bug report.jsonl")}
	d.must(os.Rename(path, renamed.TranscriptPath))
	if err := d.read(&renamed); err != nil || renamed.Key() != id {
		t.Errorf("a renamed file is session %s, with %v", renamed.Key(), err)
	}
}
