//go:build unix

package ask

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"sessionhealth/internal/plumbing/problem"
	"sessionhealth/internal/untrusted"
)

var question = Question{System: "Judge it.", Schema: `{"type":"object"}`, Text: new(untrusted.Known).Mask("It ran $(x) with DB_PASSWORD=hunter2")}

func script(text string) Command { return Command{"sh", "-c", text} }

func TestACommandReadsTheQuestionAsJSON(t *testing.T) {
	reply, err := script("cat").Ask(t.Context(), question)
	if want := `{"system":"Judge it.","prompt":"It ran $(x) with DB_PASSWORD=***","schema":{"type":"object"}}` + "\n"; err != nil || string(reply.JSON) != want {
		t.Errorf("got %s and %v", reply.JSON, err)
	}
}

func TestAChildStartsInAnEmptyPrivateFolderAndLeavesNothing(t *testing.T) {
	temp := t.TempDir()
	t.Setenv("TMPDIR", temp)
	t.Setenv("CLAUDE_PROJECT_DIR", "/home/dev/shop")
	reply, err := script(`echo "[$(ls -A)] $(ls -ld . | cut -c1-10) [$CLAUDE_PROJECT_DIR] $SESSION_HEALTH_ASKING"; touch left`).Ask(t.Context(), question)
	if err != nil || string(reply.JSON) != "[] drwx------ [] 1\n" {
		t.Errorf("got %s and %v", reply.JSON, err)
	}
	if left, _ := os.ReadDir(temp); len(left) > 0 {
		t.Errorf("%v is left", left)
	}
}

func TestACommandMaySayWhatItCost(t *testing.T) {
	for usd, priced := range map[string]bool{"0.25": true, "-1": false, `"a lot"`: false, "1e99": false} {
		reply, err := script(`echo '{"concern":1,"usd":`+usd+`}'`).Ask(t.Context(), question)
		if err != nil || (reply.USD != nil) != priced || priced && *reply.USD != 0.25 {
			t.Errorf("%s gives %v and %v", usd, reply.USD, err)
		}
	}
}

func TestACommandThatFailsGetsACauseAndAFix(t *testing.T) {
	for _, c := range []struct {
		Command
		kind error
		said string
	}{
		{Command{""}, ErrNoProgram, "names none"},
		{Command{"./ask.sh"}, ErrNoProgram, "./ask.sh"},
		{Command{"no-such-program-for-a-model"}, ErrNoProgram, "no-such-program"},
		{script("echo starting >&2; echo the server is down >&2; exit 7"), ErrFailed, "said: the server is down"},
		{Command{"yes"}, ErrNonsense, "over 4 MiB"},
	} {
		_, err := c.Ask(t.Context(), question)
		if !errors.Is(err, c.kind) {
			t.Fatalf("%v gives %v", c.Command, err)
		}
		if cause, hint := problem.Split(err); !strings.Contains(cause, c.said) || hint == "" {
			t.Errorf("%v gives %v", c.Command, err)
		}
	}
}

func TestAHangIsEndedWithAllThatItStarted(t *testing.T) {
	child, err := NewChild()
	if err != nil {
		t.Fatal(err)
	}
	defer child.Close()
	mark := filepath.Join(t.TempDir(), "alive")
	_, err = child.runFor(t.Context(), 200*time.Millisecond, "", "sh", "-c", `(while :; do : > "$0"; sleep 0.02; done) & wait`, mark)
	if _, hint := problem.Split(err); !errors.Is(err, ErrTimeout) || hint == "" {
		t.Fatalf("got %v", err)
	}
	_ = os.Remove(mark)
	time.Sleep(200 * time.Millisecond)
	if _, err := os.Stat(mark); err == nil {
		t.Error("what the program started is still running")
	}
}

func TestAStrictSchemaRequiresEveryMemberAndLetsTheOptionalBeNull(t *testing.T) {
	text, err := Strict(`{"type":"object","required":["a"],"properties":{"a":{"type":"integer"},"b":{"type":"string"}}}`)
	got := gjson.Get(text, `[required,additionalProperties,properties.a.type,properties.b.anyOf.#.type]`).Raw
	if err != nil || got != `[["a","b"],false,"integer",["string","null"]]` {
		t.Errorf("got %s and %v", text, err)
	}
}
