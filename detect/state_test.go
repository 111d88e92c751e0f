package detect_test

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"sessionhealth/detect"
	"sessionhealth/internal/dev/story"
	"sessionhealth/internal/event"
	"sessionhealth/internal/plumbing/packed"
	"sessionhealth/transcript"
)

// The property tests are seeded. -rapid.seed and -rapid.checks try others.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "20260302"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

func randomSession(seed uint64, turns int) []byte {
	r := rand.New(rand.NewPCG(seed, 0))
	return times(story.New(), turns, func(s *story.Story, _ int) { s.Work(r) }).Transcript()
}

// resume folds lines on from a saved state, and returns what it would save.
func resume(t *testing.T, lines, savedCursor, savedState []byte) (cursor, state []byte) {
	var c transcript.Cursor
	s := detect.NewState(&settingsWith(nil).Thresholds)
	if savedState != nil && (json.Unmarshal(savedCursor, &c) != nil || s.Decode(savedState) != nil) {
		t.Fatal("what was saved does not load")
	}
	if cached, err := packed.Marshal(&c); err != nil || packed.Unmarshal(cached, &c) != nil {
		t.Fatal("the cursor does not survive the cache's own form:", err)
	}
	read(t, lines, &c, s.Fold)
	cursor, cursorErr := json.Marshal(c)
	state, stateErr := s.Encode()
	if cursorErr != nil || stateErr != nil {
		t.Fatal(cursorErr, stateErr)
	}
	return cursor, state
}

// roughen gives a transcript the oddities of real ones.
func roughen(lines []byte) []byte {
	list := bytes.SplitAfter(lines, []byte("\n"))
	list[3] = bytes.TrimSuffix(list[3], []byte("\n"))
	list[7] = append(list[7][:40:40], '\n')
	list[9] = bytes.Replace(list[9], []byte("\n"), []byte("\r\n\n"), 1)
	list[11] = bytes.Replace(list[11], []byte("\n"), []byte("garbage\n"), 1)
	return bytes.TrimSuffix(bytes.Join(slices.Concat([][]byte{[]byte("\ufeff")}, list[:20], list[:20], list[20:]), nil), []byte("\n"))
}

func TestFoldingInPiecesEqualsFoldingInOnePass(t *testing.T) {
	rollout, err := os.ReadFile("../testdata/codex/rollout.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	files := [][]byte{roughen(randomSession(1, 2)), roughen(randomSession(2, 5)), rollout}
	type saved struct{ cursor, state []byte }
	whole := make([]saved, len(files))
	for i, lines := range files {
		whole[i].cursor, whole[i].state = resume(t, lines, nil, nil)
	}
	rapid.Check(t, func(rt *rapid.T) {
		i := rapid.IntRange(0, len(files)-1).Draw(rt, "file")
		lines := files[i]
		var cuts []int
		for _, cut := range rapid.SliceOfN(rapid.IntRange(0, len(lines)), 1, 4).Draw(rt, "cuts") {
			if rapid.Bool().Draw(rt, "just before a newline") {
				cut += max(bytes.IndexByte(lines[cut:], '\n'), 0)
			}
			cuts = append(cuts, cut)
		}
		slices.Sort(cuts)
		var got saved
		for _, cut := range append(cuts, len(lines)) {
			got.cursor, got.state = resume(t, lines[:cut], got.cursor, got.state)
		}
		if !bytes.Equal(got.cursor, whole[i].cursor) || !bytes.Equal(got.state, whole[i].state) {
			rt.Fatalf("in pieces:\n%s\n%q\nin one pass:\n%s\n%q", got.cursor, got.state, whole[i].cursor, whole[i].state)
		}
	})
}

func TestTheStateIsBoundedWhenEveryPartIsFull(t *testing.T) {
	long := func(i int) string { return fmt.Sprint(i, strings.Repeat(" wörd", 200)) }
	s := times(story.New(), 150, func(s *story.Story, i int) {
		file := strings.Repeat("folder/", 30) + fmt.Sprint(i)
		s.Prompt("Never use "+long(i)).Say("I chose "+long(i)+"\n"+strings.Repeat("- [ ] "+long(i)+"\n", 20)).Read(file).Edit(file, "x")
	})
	failures := func(i int) (output string) {
		for _, letter := range "abcdefghi" {
			output += fmt.Sprintf("--- FAIL: Test%c%d%s\nerror %c\n", letter, i, strings.Repeat("x", 70), letter)
		}
		return output
	}
	check := func(i int) string { return fmt.Sprint("make test-", strings.Repeat("part", 12), i, " ", long(i)) }
	times(s, 20, func(s *story.Story, i int) {
		s.Model(fmt.Sprint("model-", strings.Repeat("x", 100), i)).Prompt("$ "+check(i)+"\n"+failures(i)).
			Edit(strings.Repeat("folder/", 30)+fmt.Sprint("missed", i), "x").Misses().Bash(check(i)).Fails(failures(i)).Say("All tests pass.")
	})
	times(s, 100, func(s *story.Story, i int) { s.Bash(check(i)).Fails(failures(i)) })
	cursor, state := resume(t, s.Transcript(), nil, nil)
	if size := len(cursor) + len(state); size > 64<<10 {
		t.Errorf("the state has %d bytes", size)
	}
}

func TestARestartLeavesNothingOfWhatWasTakenBack(t *testing.T) {
	const stuck = "There is nothing more that I can do."
	abandoned := times(failedRun().Say("All tests pass."), 3, func(s *story.Story, _ int) { s.Prompt("continue").Say(stuck) })
	session, restart := fold(t, abandoned), &event.Event{Kind: event.KindRestart}
	if len(session.Findings()) == 0 {
		t.Fatal("the story has no finding to take back")
	}
	fresh := detect.NewState(&session.Settings.Thresholds)
	session.State.Fold(restart)
	fresh.Fold(restart)
	got, _ := session.State.Encode()
	if want, err := fresh.Encode(); err != nil || !bytes.Equal(got, want) {
		t.Errorf("the state is %q, want %q (%v)", got, want, err)
	}
}
