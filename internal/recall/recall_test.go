package recall_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"sessionhealth/internal/dev/story"
	"sessionhealth/internal/recall"
)

// A shelf is an index with its transcripts, in a folder of their own.
type shelf struct {
	testing.TB
	dir string
}

func newShelf(t testing.TB) shelf { return shelf{t, t.TempDir()} }

func (s shelf) index() string { return filepath.Join(s.dir, "recall.db") }

func (s shelf) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

// write stores all that a story has told so far.
func (s shelf) write(name string, told *story.Story) recall.Transcript {
	path := filepath.Join(s.dir, name+".jsonl")
	s.must(os.WriteFile(path, told.Transcript(), 0o600))
	return recall.Transcript{ID: name, Path: path}
}

func (s shelf) find(query string, in ...recall.Transcript) []recall.Result {
	s.Helper()
	found, err := (&recall.Search{Query: query, Limit: 5, Transcripts: in}).In(s.Context(), s.index())
	s.must(err)
	return found.Results
}

func (s shelf) wantFirst(query, source, text string, in ...recall.Transcript) {
	s.Helper()
	if got := s.find(query, in...); len(got) == 0 || got[0].Source != source || !strings.Contains(got[0].Text, text) {
		s.Errorf("%q gives %+v, want %q by %s first", query, got, text, source)
	}
}

func (s shelf) wantNothing(query string, in ...recall.Transcript) {
	s.Helper()
	if got := s.find(query, in...); len(got) > 0 {
		s.Errorf("%q gives %+v, want nothing", query, got)
	}
}

func (s shelf) holds(text string) bool {
	data, err := os.ReadFile(s.index())
	s.must(err)
	return bytes.Contains(data, []byte(text))
}

func TestEverythingSaidAndDoneIsFound(t *testing.T) {
	for _, host := range []string{"claude", "codex"} {
		s := newShelf(t)
		file := s.write(host, story.New().On(host).Prompt("Never deploy on Fridays. 请把登录页改成深色主题").Say("The retries come from parseHTTPHeader.").
			Bash("make migrate DB=staging").Returns(strings.Repeat("applied one more step\n", 200)+"listening on 10.4.0.7:8443\n").
			Replace("cart/total.go", "old sum", "rounded cents").Prompt("Usa la conexión de réplica.").Compact("auto").Prompt("go on"))
		for _, c := range [][3]string{
			{"deploying friday", "person", "Never deploy"}, {"深色", "person", "深色主题"}, {"登录页的主题", "person", "深色主题"}, {"conexion", "person", "conexión"},
			{"parseHTTPHeader", "agent", "retries"}, {"http header", "agent", "retries"}, {"parseHT", "agent", "retries"},
			{"migra", "agent", "migrate"}, {"DB=staging", "agent", "make migrate DB=staging"}, {"10.4.0.7", "tool", "10.4.0.7:8443"},
			{"rounded cents", "agent", "rounded cents"}, {"cart/total.go", "agent", "cart/total.go"},
		} {
			s.wantFirst(c[0], c[1], c[2], file)
		}
		s.wantNothing("kubernetes", file)
		if r := s.find("Fridays", file)[0]; r.SessionID != host || r.Line == 0 || !strings.HasPrefix(r.Time, "2026-03-02T") {
			t.Errorf("%s: %+v", host, r)
		}
	}
}

func TestOnlyThePersonsWordsAreTheirs(t *testing.T) {
	s := newShelf(t)
	const answer = `User has answered your questions: "Which store?"="%s".`
	file := s.write("a", story.New().Prompt("start").Call("AskUserQuestion").Returns(fmt.Sprintf(answer, "Redis")).
		Bash("./run").Returns(fmt.Sprintf(answer, "Mongo")).Call("Agent", "prompt", "look").Returns("The cause is a leak.").Compact("auto"))
	s.wantFirst("redis", "person", "Which store?", file)
	s.wantFirst("mongo", "tool", "Mongo", file)
	s.wantFirst("leak", "subagent", "leak", file)
	s.wantFirst("continued previous conversation", "summary", "work went on", file)
}

func TestASearchDoesNotFindEarlierSearches(t *testing.T) {
	s, told := newShelf(t), story.New().Prompt("start").Call("mcp__session-health__recall", "query", "zebra").Returns(`{"results":[{"text":"okapi"}]}`)
	// The result is read by a later search than its call.
	lines := told.Transcript()
	file := s.write("a", told)
	s.must(os.WriteFile(file.Path, lines[:bytes.LastIndexByte(lines[:len(lines)-1], '\n')+1], 0o600))
	s.wantNothing("zebra", file)
	s.wantNothing("okapi", s.write("a", told))
}

func TestOnlyNewBytesAreRead(t *testing.T) {
	s, told := newShelf(t), story.New().Prompt("start").Say(strings.Repeat("filler ", 1000)).Say("The first animal is a zebra.").Say(strings.Repeat("filler ", 1000))
	file := s.write("a", told)
	s.wantFirst("zebra", "agent", "zebra", file)
	// A change in the middle would show if the file were read again.
	s.must(os.WriteFile(file.Path, bytes.Replace(told.Say("The second is an okapi.").Transcript(), []byte("zebra"), []byte("tiger"), 1), 0o600))
	s.wantFirst("okapi", "agent", "okapi", file)
	s.wantNothing("tiger", file)

	file = s.write("a", story.New().Prompt("Another file has taken its place."))
	s.wantNothing("zebra okapi", file)
	s.wantFirst("place", "person", "Another", file)
}

func TestOnlyTheSessionsThatAreNamedAreSearched(t *testing.T) {
	s := newShelf(t)
	a, b, c := s.write("a", story.New().Prompt("zebra one")), s.write("b", story.New().Prompt("zebra two")), s.write("c", story.New().Prompt("zebra three"))
	if got := s.find("zebra", a, b, c); len(got) != 3 {
		t.Errorf("got %+v", got)
	}
	s.wantNothing("two", a, c)
}

func TestTheIndexIsPrivateMaskedAndForgets(t *testing.T) {
	s := newShelf(t)
	secret := "ghp_" + strings.Repeat("a1B2c3", 6)
	kept := s.write("kept", story.New().Prompt("the okapi stays").Bash("env").Returns(strings.Repeat("x ", 290)+"GITHUB_TOKEN="+secret))
	gone := s.write("gone", story.New().Prompt("the quagga goes"))
	s.wantFirst("quagga", "person", "quagga", kept, gone)
	s.wantFirst("GITHUB_TOKEN", "tool", "***", kept)
	if s.holds("a1B2c3") || s.holds("a1b2c3") {
		t.Error("the index holds the secret")
	}
	if info, err := os.Stat(s.index()); err != nil || runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("the index is %v (%v)", info, err)
	}
	s.must(os.Remove(gone.Path))
	if s.wantFirst("okapi", "person", "okapi", kept); s.holds("uagga") {
		t.Error("the index still holds a word of the deleted transcript")
	}
}

func TestADamagedIndexIsBuiltAgain(t *testing.T) {
	for name, damage := range map[string]func([]byte) []byte{
		"not a database": func([]byte) []byte { return bytes.Repeat([]byte("junk"), 2000) },
		"empty":          func([]byte) []byte { return nil },
		"cut short":      func(b []byte) []byte { return b[:len(b)/2] },
		"overwritten":    func(b []byte) []byte { return append(b[:4096], bytes.Repeat([]byte{0xff}, len(b)-4096)...) },
		"another format": func(b []byte) []byte { b[63] = 99; return b },
	} {
		t.Run(name, func(t *testing.T) {
			s := newShelf(t)
			file := s.write("a", story.New().Prompt("the zebra"))
			s.find("zebra", file)
			data, err := os.ReadFile(s.index())
			s.must(err)
			s.must(os.WriteFile(s.index(), damage(data), 0o600))
			s.wantFirst("zebra", "person", "zebra", file)
		})
	}
}

func TestARareWordIsFoundAmongCommonOnes(t *testing.T) {
	s, told := newShelf(t), story.New().Say("The staging port is 8443.").Say("The order total is in cents.")
	for i := range 1100 {
		told.Say(fmt.Sprint("order port ", i)).Say(fmt.Sprint("total ", i)).Say("").Say("nothing")
	}
	file := s.write("a", told)
	s.wantFirst("staging port", "agent", "8443", file)
	s.wantFirst("order total", "agent", "cents", file)
}

func TestIndexingThatRunsOutOfTimeGoesOnLater(t *testing.T) {
	s := newShelf(t)
	file := s.write("a", story.New().Prompt("the zebra"))
	found, err := (&recall.Search{Query: "zebra", Limit: 5, Transcripts: []recall.Transcript{file}, Patience: time.Nanosecond}).In(t.Context(), s.index())
	if err != nil || found.Unfinished != 1 {
		t.Errorf("got %+v, %v", found, err)
	}
	s.wantFirst("zebra", "person", "zebra", file)
}

// Any query is just text, and any text gives passages of one short line.
func FuzzSearch(f *testing.F) {
	for _, seed := range []string{`"`, `a" OR "b`, "NEAR(a b)", "text:x", "*", "-x ^y", "AND", "'; DROP TABLE words; --", "\x00", "\xff\xfe", "深", "é́", "😀",
		strings.Repeat("深色", 400), strings.Repeat("a.b ", 400), "a\x1b[31m\nb"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		s := newShelf(t)
		for _, r := range s.find(text, s.write("a", story.New().Prompt("start").Bash("cat x").Returns(text))) {
			if len(r.Text) > 600 || !utf8.ValidString(r.Text) || strings.ContainsAny(r.Text, "\n\x1b") {
				t.Errorf("got %q", r.Text)
			}
		}
	})
}
