package monitor_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"sessionhealth/detect"
	"sessionhealth/internal/monitor"
	"sessionhealth/internal/monitor/answer"
	"sessionhealth/internal/monitor/briefing"
	"sessionhealth/internal/monitor/overview"
)

func (w *world) copyOf(name string) monitor.Query {
	return monitor.Query{Session: w.write(filepath.Join(w.root, name+".jsonl"), w.fixture(name+".jsonl"))}
}

func TestTheWindowAndTheCompactionPointOfReportedCases(t *testing.T) {
	w := newWorld(t)
	w.write(filepath.Join(w.home, ".codex", "config.toml"), "model_auto_compact_token_limit = 76000\n")
	w.env["CLAUDE_CODE_MAX_CONTEXT_TOKENS"] = "128000"
	for name, want := range map[string]string{
		"codex-compaction-limit":          "258400 76000 settings",
		"declared-window":                 "128000 95000 settings critical",
		"smaller-model-after-a-large-one": "200000 167000 model critical",
		"gateway-gives-no-usage":          "the provider reports no usage",
	} {
		p := w.pressure(w.copyOf(name))
		w.wantText(fmt.Sprintln(p.Window, p.CompactAt, p.CompactAtSource, p.Capacity, p.Advice), want)
	}
}

func TestAGuessedWindowRaisesNoCriticalAlert(t *testing.T) {
	w := newWorld(t)
	w.wantText(w.hook("UserPromptSubmit", idA, w.copyOf("critical-on-a-guessed-window").Session, `,"prompt":"go on"`), "CONTEXT CAPACITY", "may compact", "!CRITICAL", "!choose")
}

func TestRepliesWithNoUsageAreUnderstood(t *testing.T) {
	w := newWorld(t)
	w.write(w.claudePath(w.project, idA), w.fixture("gateway-gives-no-usage.jsonl"))
	list, err := overview.Latest(t.Context(), w.in(w.project), false, 1)
	if w.must(err); list[0].Unreadable+list[0].Unknown > 0 {
		t.Errorf("got %+v", list[0])
	}
}

func TestAReusedCallIDHidesNoLoop(t *testing.T) {
	w := newWorld(t)
	r, err := answer.Findings(t.Context(), w.in(w.project), w.copyOf("provider-reuses-call-id"))
	w.must(err)
	w.wantText(fmt.Sprint(r.Findings), "repeated-tool-call", detect.Strong)
}

func TestARecentSessionSaysWhereTheNextMayCompact(t *testing.T) {
	w := newWorld(t)
	session := func(id string, sizes string) {
		var lines strings.Builder
		for i, size := range strings.Fields(sizes) {
			body := `"type":"assistant","message":{"model":"claude-opus-5-6","content":[],"usage":{"input_tokens":` + size + `}}`
			if size, compacts := strings.CutPrefix(size, "auto:"); compacts {
				body = `"type":"system","subtype":"compact_boundary","compactMetadata":{"trigger":"auto","preTokens":` + size + `}`
			}
			fmt.Fprintf(&lines, `{%s,"uuid":"u%d","version":"2.1.358","timestamp":"2026-12-01T09:00:00Z"}`+"\n", body, i)
		}
		w.write(w.claudePath(w.project, id), lines.String())
	}
	session(idA, "200000 268000 auto:268010")
	session(idB, "30000")
	if p := w.pressure(monitor.Query{Session: idB}); p.CompactAt != 268_010 || p.CompactAtSource != "history" {
		t.Errorf("got %+v", p)
	}
}

func TestARewoundRuleIsGoneEvenIfItWasSaved(t *testing.T) {
	w := newWorld(t)
	lines := strings.SplitAfter(w.fixture("rewound-rule.jsonl"), "\n")
	path := w.write(w.claudePath(w.project, idA), strings.Join(lines[:4], ""))
	_, err := briefing.Checkpoint(t.Context(), w.in(w.project), monitor.Query{Session: idA}, briefing.CheckpointRequest{})
	w.must(err)
	w.wantText(w.reground(w.project, idA, "").Brief, "Redis")

	w.write(path, strings.Join(lines, ""))
	w.wantText(w.reground(w.project, idA, "").Brief, "!Redis", "in memory")
	w.wantText(w.hook("PreCompact", idA, path, ""), "!Redis")
	w.wantText(w.hook("SessionStart", idA, path, `,"source":"compact"`), "!Redis", "in memory")
	found, err := answer.Recall(t.Context(), w.in(w.project), monitor.Query{Session: idA}, answer.RecallRequest{Query: "Redis", Limit: 5})
	w.must(err)
	verdict, err := answer.Verdict(t.Context(), w.in(w.project), monitor.Query{Session: idA})
	w.must(err)
	w.wantText(fmt.Sprint(found, verdict), "!must use Redis")
}

func TestABriefThatARewindOutdatedIsCorrectedOnce(t *testing.T) {
	w := newWorld(t)
	lines := strings.SplitAfter(w.fixture("rewound-rule.jsonl"), "\n")
	before := strings.Join(lines[:4], "")
	path := w.write(w.claudePath(w.project, idA), before)
	w.wantText(w.hook("SessionStart", idA, path, `,"source":"compact"`), "Redis")

	const kept = "74141e5a-62b9-41de-8079-95f915ffee1b"
	w.write(path, before+`{"type":"system","subtype":"compact_boundary","compactMetadata":{"trigger":"manual"},"uuid":"c","parentUuid":null,"logicalParentUuid":"`+kept+`"}`+"\n")
	w.wantText(w.hook("UserPromptSubmit", idA, path, `,"prompt":"go on"`), "rewound", "price lookup", "!Redis")
	w.wantText(w.hook("UserPromptSubmit", idA, path, `,"prompt":"go on"`), "!rewound")
}
