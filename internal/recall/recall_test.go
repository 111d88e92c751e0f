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

func (s shelf) append(to recall.Transcript, line string) {
	data, err := os.ReadFile(to.Path)
	s.must(err)
	s.must(os.WriteFile(to.Path, append(data, line+"\n"...), 0o600))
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

func (s shelf) replace(path, old, text string) {
	data, err := os.ReadFile(path)
	s.must(err)
	s.must(os.WriteFile(path, bytes.ReplaceAll(data, []byte(old), []byte(text)), 0o600))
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
	// A change to the index would be undone if the file were read again.
	s.replace(s.index(), "first animal", "other animal")
	s.wantFirst("okapi", "agent", "okapi", s.write("a", told.Say("The second is an okapi.")))
	s.wantFirst("zebra", "agent", "other animal", file)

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

func TestNoByteOfTheHeaderSpoilsASearch(t *testing.T) {
	s := newShelf(t)
	file := s.write("a", story.New().Prompt("the zebra"))
	s.find("zebra", file)
	sound, err := os.ReadFile(s.index())
	s.must(err)
	for i := range 100 {
		damaged := bytes.Clone(sound)
		damaged[i] ^= 0x7f
		s.must(os.WriteFile(s.index(), damaged, 0o600))
		s.wantFirst("okapi", "person", "okapi", s.write("b", story.New().Prompt("the okapi")), file)
	}
}

func TestALongVowelEndsAJapaneseWord(t *testing.T) {
	s := newShelf(t)
	file := s.write("a", story.New().Prompt("ユーザーIDを表示して").Say("ｻｰﾊﾞｰURL"))
	s.wantFirst("ID", "person", "ユーザーID", file)
	s.wantFirst("ユーザー", "person", "ユーザーID", file)
	s.wantFirst("url", "agent", "URL", file)
}

func preview(path string) string {
	return "<persisted-output>\nOutput too large (57.5KB). Full output saved to: " + path + "\n\nPreview (first 2KB):\nrow 0 moved\n...\n</persisted-output>"
}

func TestASavedOutputIsSearchedWhole(t *testing.T) {
	s := newShelf(t)
	folder := filepath.Join(s.dir, "a", "tool-results")
	s.must(os.MkdirAll(folder, 0o700))
	rows := strings.Repeat("row moved\n", 5000)
	s.must(os.WriteFile(filepath.Join(folder, "b1.txt"), []byte(rows+"quarantined: invoice 7731 by Xk9mQ2v7p"), 0o600))
	s.must(os.WriteFile(filepath.Join(folder, "m1.json"), []byte(`[{"type":"text","text":"first\nokapi"}]`), 0o600))
	private := filepath.Join(s.dir, "private.txt")
	s.must(os.WriteFile(private, []byte("quagga"), 0o600))
	_ = os.Symlink(private, filepath.Join(folder, "link.txt")) // Windows may not allow it
	told := story.New().Prompt("the password is Xk9mQ2v7p").Bash("./move").Returns(preview(`C:\moved since\tool-results\b1.txt`)).
		Call("mcp__db__query").Returns("Error: result (90,000 characters) exceeds maximum allowed tokens. Output has been saved to /x/m1.json.\nFormat: JSON")
	for _, path := range []string{private, "../../private.txt", "link.txt", "..", "gone.txt"} {
		told.Bash("cat page").Returns(preview(path))
	}
	file := s.write("a", told)
	s.wantFirst("quarantined invoice", "tool", "quarantined: invoice 7731 by ***", file)
	s.wantFirst("okapi", "tool", "first okapi", file)
	s.wantNothing("quagga", file)

	s.must(os.RemoveAll(folder))
	if s.wantNothing("quarantined", file); s.holds("uarantin") {
		t.Error("the index holds a word of the deleted output")
	}
}

func TestWithoutItsFileASavedOutputIsSearchedAsFarAsTheTranscriptHasIt(t *testing.T) {
	s := newShelf(t)
	file := s.write("a", story.New().Prompt("start"))
	s.append(file, fmt.Sprintf(`{"type":"user","uuid":"r","message":{"content":[{"type":"tool_result","tool_use_id":"t","content":%q}]},"toolUseResult":{"stdout":"row 0 moved\nzebra"}}`, preview("b1.txt")))
	s.wantFirst("zebra", "tool", "zebra", file)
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
