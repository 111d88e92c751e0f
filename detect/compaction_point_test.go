package detect_test

import (
	"bytes"
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	"sessionhealth/config"
	"sessionhealth/detect"
	"sessionhealth/internal/dev/story"
	"sessionhealth/transcript"
)

const newestClient = "2.1.358"

// climb is a session on a model with a large window, with one turn at each size.
func climb(sizes ...int) *story.Story { return climbOn(story.New().Model("claude-opus-5-6"), sizes...) }

func climbOn(s *story.Story, sizes ...int) *story.Story {
	for _, tokens := range sizes {
		s.Prompt(fmt.Sprint("Do step ", tokens)).Tokens(tokens).Say(fmt.Sprint("Step ", tokens, " is next."))
	}
	return s
}

func writtenBy(client string, s *story.Story) []byte {
	return regexp.MustCompile(`"version":"[^"]*"`).ReplaceAll(s.Transcript(), []byte(`"version":"`+client+`"`))
}

func notice(text string) []byte {
	return []byte(`{"type":"system","subtype":"informational","uuid":"notice","tag":"auto_compact_window","content":"` + text + `"}` + "\n")
}

func pointOf(s detect.Session) string {
	p := s.Pressure()
	return fmt.Sprint(p.CompactAt, " ", p.CompactAtSource, " ", p.Capacity)
}

func statusLine(t *testing.T, s *detect.Session, client string, tokens, percent int) {
	in, err := transcript.ParseHookInput(fmt.Sprintf(`{"version":%q,"model":{"id":"claude-opus-5-6"},"context_window":`+
		`{"context_window_size":1000000,"used_percentage":%d,"current_usage":{"input_tokens":%d}}}`, client, percent, tokens))
	if err != nil {
		t.Fatal(err)
	}
	s.Ledger = append(s.Ledger, s.NoteHost(&in, time.Time{})...)
}

func TestWhereTheHostCompacts(t *testing.T) {
	newest := func(s *story.Story) []byte { return writtenBy(newestClient, s) }
	lowered := notice("This session is on auto, which now auto compacts near 400k tokens instead of 1m. To opt out, run /autocompact 1m.")
	for name, c := range map[string]struct {
		lines []byte
		host  config.Host
		want  string
	}{
		"an older client":               {lines: writtenBy("2.1.328", climb(362_000)), want: "967000 model safe"},
		"the newest client":             {lines: newest(climb(362_000)), want: "367000 guess warning"},
		"a guess that was proved false": {lines: newest(climb(380_000, 390_000)), want: "967000 model safe"},
		"a notice":                      {lines: append(newest(climb(362_000)), lowered...), want: "367000 notice critical"},
		"a notice of a rise": {
			lines: append(newest(climb(372_000)), notice("Raised this conversation's auto-compact window from 400k to 725k tokens")...), want: "692000 notice safe",
		},
		"settings over a notice":     {lines: append(newest(climb(362_000)), lowered...), host: config.Host{AutoCompactWindow: 1_000_000}, want: "967000 settings safe"},
		"a guess that was borne out": {lines: newest(climbOn(climb(300_000, 371_000).Compact("auto"), 330_000)), want: "367000 compaction critical"},
		"an early compaction":        {lines: newest(climbOn(climb(200_000, 250_000).Compact("auto"), 30_000)), want: "compaction safe"},
		"one that was since passed":  {lines: writtenBy("2.1.328", climbOn(climb(200_000, 250_000).Compact("auto"), 260_000, 270_000)), want: "967000 model safe"},
		"one that the person ran":    {lines: writtenBy("2.1.328", climbOn(climb(250_000).Compact("manual"), 30_000)), want: "967000 model safe"},
		"one after a long pause":     {lines: writtenBy("2.1.328", climbOn(climb(250_000).Wait(time.Hour).Compact("auto"), 30_000)), want: "967000 model safe"},
		"a share of the window":      {lines: newest(climb(480_000)), host: config.Host{CompactPercent: 50}, want: "490000 settings critical"},
		"Codex":                      {lines: climbOn(story.New().On(transcript.HostCodex), 70_000).Transcript(), want: "244800 host safe"},
		"Codex with a limit":         {lines: climbOn(story.New().On(transcript.HostCodex), 70_000).Transcript(), host: config.Host{TokenLimit: 76_000}, want: "76000 settings warning"},
		"Codex after a compaction in mid-turn": {
			lines: story.New().On(transcript.HostCodex).Prompt("Go").Tokens(100_000).Bash("ls").Compact("auto").Tokens(20_000).Say("Done.").Transcript(), want: "guess safe",
		},
	} {
		s := foldLines(t, c.lines)
		if s.Settings.Host = c.host; !strings.HasSuffix(pointOf(s), c.want) {
			t.Errorf("%s: got %s, want %s", name, pointOf(s), c.want)
		}
	}
}

func TestTheStatusLineGivesTheCompactionPointAway(t *testing.T) {
	for _, c := range []struct {
		client          string
		tokens, percent int
		want            string
	}{
		{newestClient, 340_000, 85, "367000 status-line critical"},
		{newestClient, 21_000, 5, "367000 status-line safe"},
		{newestClient, 340_000, 34, "967000 status-line safe"},
		{newestClient, 340_000, 57, "567000 status-line safe"},
		{newestClient, 4000, 1, "367000 guess safe"},
		{"2.1.328", 340_000, 34, "967000 model safe"},
	} {
		s := foldLines(t, writtenBy(c.client, climb(c.tokens)))
		if statusLine(t, &s, c.client, c.tokens, c.percent); pointOf(s) != c.want {
			t.Errorf("%+v gives %s", c, pointOf(s))
		}
	}
}

// levelsIn replays a session, and returns the capacity alerts that it raises.
func levelsIn(t *testing.T, lines []byte) (texts []string) {
	settings := config.Defaults()
	replay := detect.NewReplay(&settings, func(_ detect.Moment, _ int, d detect.Decision) {
		for _, a := range d.Alerts {
			if a.Pattern == "context-warning" || a.Pattern == "context-critical" {
				texts = append(texts, a.Agent)
			}
		}
	})
	read(t, lines, &transcript.Cursor{}, replay.Fold)
	replay.Finish()
	return texts
}

func TestAGuessWarnsOnceAndNeverAsksThePersonToChoose(t *testing.T) {
	texts := levelsIn(t, writtenBy(newestClient, climb(100_000, 290_000, 330_000, 362_000, 380_000, 400_000, 710_000, 810_000, 820_000)))
	if len(texts) != 3 {
		t.Fatalf("got %q", texts)
	}
	wantAll(t, texts[0], "CONTEXT CAPACITY: 290,000", "may compact at about 367,000", "checkpoint")
	wantAll(t, texts[1], "CONTEXT CAPACITY: 710,000")
	wantAll(t, texts[2], "CONTEXT CRITICAL: 810,000")

	texts = levelsIn(t, climbOn(story.New().Model("acme-coder-2"), 165_000, 166_000, 167_000).Transcript())
	if len(texts) != 1 || strings.Contains(texts[0], "choose") {
		t.Fatalf("got %q", texts)
	}
	wantAll(t, texts[0], "CONTEXT CAPACITY", "guess")
}

func TestALargeWindowDoesNotStick(t *testing.T) {
	small := func(sizes ...int) *story.Story { return climbOn(story.New().Model("claude-sonnet-4-6"), sizes...) }
	for name, c := range map[string]struct {
		story *story.Story
		want  int
	}{
		"a smaller model":               {climbOn(climb(300_000, 310_000).Compact("manual").Model("claude-sonnet-4-6"), 163_000), 200_000},
		"one inflated count":            {small(120_000, 245_000, 124_000), 200_000},
		"one that set a compaction off": {climbOn(small(120_000, 245_000).Compact("auto"), 30_000), 200_000},
		"real growth":                   {climbOn(small(190_000, 205_000, 210_000).Compact("manual"), 30_000), 1_000_000},
	} {
		if p := fold(t, c.story).Pressure(); p.Window != c.want {
			t.Errorf("%s: %+v", name, p)
		}
	}
	s := fold(t, climbOn(small(205_000, 210_000).Compact("manual"), 30_000))
	if s.Ledger = s.NoteWindow("claude-sonnet-4-6", 200_000, time.Time{}); s.Pressure().Window != 200_000 {
		t.Errorf("the host's word is overridden: %+v", s.Pressure())
	}
}

func TestAProviderThatReportsNoUsageIsNamed(t *testing.T) {
	for _, host := range []string{transcript.HostClaude, transcript.HostCodex} {
		lines := start().On(host).Say("Done.").Prompt("Go on.").Transcript()
		lines = regexp.MustCompile(`input_tokens":\d+`).ReplaceAll(lines, []byte(`input_tokens":0`))
		wantAll(t, foldLines(t, lines).Pressure().Advice, "reports no usage")
	}
}

func TestLevelsAlertAgainOnTheClimbAfterARewind(t *testing.T) {
	s := foldLines(t, nil)
	var cursor transcript.Cursor
	var lines []byte
	// turn writes a turn that follows the reply of another, and returns the level that the next prompt announces.
	turn := func(after, tokens int) string {
		lines = fmt.Appendf(lines, `{"type":"user","uuid":"p%d","parentUuid":"r%d","message":{"content":"Step %[1]d"}}`+"\n"+
			`{"type":"assistant","uuid":"r%[1]d","parentUuid":"p%[1]d","message":{"model":"claude-sonnet-4-6","content":[],"usage":{"input_tokens":%[1]d000}}}`+"\n", tokens, after)
		read(t, bytes.Clone(lines), &cursor, s.State.Fold)
		d := s.Decide(detect.Run{Moment: detect.AtPrompt})
		if s.Ledger = append(s.Ledger, d.Marks...); len(d.Alerts) > 0 {
			return d.Alerts[0].Pattern
		}
		return "-"
	}
	got := fmt.Sprint([]string{turn(0, 20), turn(20, 145), turn(20, 25), turn(25, 150), turn(150, 151), turn(150, 152)})
	if want := "[- context-warning - context-warning - -]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestTheStatusLineSeesARewindFirst(t *testing.T) {
	s := foldLines(t, writtenBy(newestClient, climb(25_000, 340_000)))
	if statusLine(t, &s, newestClient, 25_000, 6); *s.Pressure().Tokens != 25_000 || !s.RewindPending() {
		t.Errorf("got %+v", s.Pressure())
	}
	if statusLine(t, &s, newestClient, 340_000, 85); s.RewindPending() {
		t.Error("a status line that was only late still counts")
	}
}
