package detect_test

import (
	"bytes"
	"os"
	"regexp"
	"slices"
	"testing"

	"sessionhealth/config"
	"sessionhealth/detect"
	"sessionhealth/internal/dev/story"
	"sessionhealth/transcript"
)

func foldLines(t *testing.T, lines []byte) detect.Session {
	t.Helper()
	settings := config.Defaults()
	state := detect.NewState(&settings.Thresholds)
	read(t, lines, &transcript.Cursor{}, state.Fold)
	return detect.Session{State: state, Settings: &settings}
}

func holds(s detect.Session, pattern string) bool {
	return slices.ContainsFunc(s.Findings(), func(f detect.Finding) bool { return f.Pattern == pattern })
}

func TestAProviderThatReusesOneCallIDLosesNoCall(t *testing.T) {
	for _, host := range []string{transcript.HostClaude, transcript.HostCodex} {
		s := times(start().On(host), 6, func(s *story.Story, _ int) { s.Bash("make build").Fails("No rule to make target") })
		ids := regexp.MustCompile(`"(toolu|call)_\w*\d\w*"`)
		session := foldLines(t, ids.ReplaceAll(s.Transcript(), []byte(`"call_0"`)))
		if session.State.CallCount() != 6 || !holds(session, "repeated-tool-call") {
			t.Errorf("%s: %d calls, and %+v", host, session.State.CallCount(), session.Findings())
		}
	}
}

func TestAResultThatPrecedesItsCallIsJudgedLikeAnyOther(t *testing.T) {
	s := start().Bash("go test ./... | tail").Returns("--- FAIL: TestTotal (0.00s)\nFAIL")
	lines := bytes.SplitAfter(s.Transcript(), []byte("\n"))
	result := slices.IndexFunc(lines, func(line []byte) bool { return bytes.Contains(line, []byte(`"tool_result"`)) })
	lines[result-1], lines[result] = lines[result], lines[result-1]
	if session := foldLines(t, bytes.Join(lines, nil)); session.Status().Failures != 1 {
		t.Errorf("%+v", session.Status())
	}
}

func TestReadingClearedResultsAgainIsNoSpiral(t *testing.T) {
	lines, err := os.ReadFile("testdata/reread-after-cleared-results.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	if holds(foldLines(t, lines), "recovery-spiral") || !holds(foldLines(t, bytes.ReplaceAll(lines, []byte("microcompact_"), nil)), "recovery-spiral") {
		t.Error("only the session in which nothing was cleared is in a spiral")
	}
	readAll := func(s *story.Story) *story.Story { return s.Read("a.go").Read("b.go").Read("c.go") }
	if holds(fold(t, readAll(readAll(start().Tokens(60_000)).Say("Next.").Tokens(30_000).Bash("date"))), "recovery-spiral") {
		t.Error("a fall in the tokens does not count as clearing")
	}
}
