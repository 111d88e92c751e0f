//go:build unix

package e2e

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"sessionhealth/internal/dev/story"
)

// spends adds a turn that costs that many dollars.
func (p *tape) spends(usd float64) *tape {
	return p.asks("go on").answers("claude-sonnet-5", fmt.Sprintf(`"input_tokens":5,"output_tokens":%d`, int(usd*1e5+0.5)-1))
}

func (p *tape) subagent(id string) *tape {
	file := filepath.Join(strings.TrimSuffix(p.file, ".jsonl"), "subagents", "agent-"+id+".jsonl")
	return &tape{world: p.world, file: p.write(file, ""), lines: 1000, now: p.now}
}

func TestTheBudgetIsToldOnceAtEachStep(t *testing.T) {
	p := newWorld(t).claudeTape()
	p.write(".claude/session-health.json", `{"budget_usd": "$1"}`)
	for _, step := range []struct {
		usd  float64
		want string
	}{{0.79, ""}, {0.01, "80%"}, {0.19, ""}, {0.01, "100%"}, {0.9, ""}, {0.1, "200%"}, {1.5, ""}, {5, "850%"}, {1, ""}} {
		told := p.spends(step.usd).hears("Stop", "")
		p.wantCount(told, "budget: ", count(step.want != ""))
		p.wantAll(told, step.want)
	}
	p.write(".claude/session-health.json", `{"budget_usd": 10}`)
	p.wantAll(p.hears("Stop", ""), "$9.50", "95% of its budget of $10")
}

func TestTheBudgetCountsSubagentsWhileTheSessionWaitsForThem(t *testing.T) {
	p := newWorld(t).claudeTape().spends(0.3)
	p.setOwn(`{"budget_usd": 1, "notify_command": ["sh", "-c", "cat >> notices"]}`)
	subagent := p.subagent("a1").spends(0.55)
	p.wantCount(p.hears("PostToolBatch", `,"agent_id":"a1"`), "budget", 0)
	p.await("$0.55 in subagents", p.notices)
	p.wantAll(p.hears("Stop", ""), "$0.85", "$0.55 in subagents", "85%")
	p.wantCount(p.hears("Stop", ""), "budget", 0)
	subagent.spends(0.2)
	p.wantAll(p.hears("Stop", ""), "105%")
	p.wantCount(p.await("105%", p.notices), "85%", 1)
}

func TestTheBudgetSaysOnceThatItCannotCountAModel(t *testing.T) {
	p := newWorld(t).claudeTape().asks("hi").answers("acme", `"input_tokens":1000`)
	p.write(".claude/session-health.json", `{"budget_usd": 1}`)
	p.wantAll(p.hears("Stop", ""), "no price is known for acme")
	p.wantCount(p.hears("Stop", ""), "budget", 0)
	p.wantAll(p.spends(1).hears("Stop", ""), "100%")
}

func TestClaudeTellsThePersonOfTheBudget(t *testing.T) {
	w := installed(t)
	w.setOwn(`{"budget_usd": 0.01, "notify_command": ["sh", "-c", "cat >> notices"]}`)
	s := w.claude(scenario{Args: standardWindow, Turns: []turn{turnOf("look", call(30_000, "Bash", args{"command": "sleep 0.5"}), say(30_000, "Seen."))}})
	w.wantAll(s.stream, "of its budget of $0.01", "session-health mute budget")
	w.wantCount(s.last(), "of its budget", 0)
	w.wantAll(w.await("budget", w.notices), s.id)
}

func TestCostlyContextIsToldOnceBetweenCompactionsAtABoundary(t *testing.T) {
	work := func(s *story.Story, tokens, tasks int, verified bool) *story.Story {
		for i := range tasks {
			s.Prompt(fmt.Sprint("Add part ", i, ".")).Tokens(tokens+1000*i).Read(fmt.Sprint("part", i, ".go")).Edit(fmt.Sprint("part", i, ".go"), "x")
			if verified {
				s.Bash("go test ./...").Returns(fmt.Sprintf("ok  \tshop\t0.%ds", i))
			}
			s.Say(fmt.Sprint("Part ", i, " is in."))
		}
		return s
	}
	explains := func(turns int) *story.Story {
		s := story.New().Model("claude-opus-4-6[1m]")
		for i := range turns {
			s.Prompt(fmt.Sprint("Explain part ", i, ".")).Tokens(400_000 + 1000*i).Read(fmt.Sprint("part", i, ".go")).Read("a.go").Read("b.go").Say(fmt.Sprint("Part ", i, " adds up."))
		}
		return s
	}
	large := func() *story.Story { return story.New().Model("claude-opus-4-6[1m]").Prompt("Start.").Say("Ready.") }
	for name, c := range map[string]struct {
		*story.Story
		want int
	}{
		"a large context":            {work(large(), 400_000, 20, true), 1},
		"and again, compacted":       {work(work(large(), 400_000, 12, true).Compact("manual").Prompt("On.").Say("Ready."), 400_000, 12, true), 2},
		"it only reads and explains": {explains(20), 1},
		"and has not spent much":     {explains(8), 0},
		"no task has ended":          {work(large(), 400_000, 20, false), 0},
		"little has been spent":      {work(large(), 400_000, 3, true), 0},
		"there is little to win":     {work(large(), 45_000, 60, true), 0},
	} {
		w := newWorld(t)
		alerts := w.json("replay", w.tell(c.Story)).Get(`sessions.0.alerts.#(pattern=="costly-context")#`).Array()
		if len(alerts) != c.want {
			t.Errorf("%s: got %v, want %d", name, alerts, c.want)
		}
		for _, a := range alerts {
			w.wantAll(a.Get("[event,audience,text]|@ugly").Raw, `["Stop",["person"],`, "/compact would save about $0.7")
		}
	}
}

func TestASideQuestionsLogPaysOnlyForItsOwnRequest(t *testing.T) {
	p := newWorld(t).claudeTape().spends(0.1).spends(0.2)
	aside := p.subagent("aside_question-a1")
	p.write(aside.file, p.read(p.file))
	aside.spends(0.04)
	p.subagent("a2").spends(0.01).spends(0.02)
	p.wantDollars(p.json("cost").Get("usd"), 0.37)
	for range 2 { // the second is from the tally
		p.wantDollars(p.json("sessions").Get("sessions.0.usd"), 0.37)
	}
	p.write(".claude/session-health.json", `{"budget_usd": 0.37}`)
	p.wantAll(p.hears("Stop", ""), "100%")
}

func TestAForkPaysNothingForTheLinesThatItCopied(t *testing.T) {
	p := newWorld(t).claudeTape().spends(0.5)
	p.write(p.file, strings.ReplaceAll(p.read(p.file), `"uuid"`, `"forkedFrom":{"sessionId":"parent","messageUuid":"u"},"uuid"`))
	p.spends(0.1)
	p.wantDollars(p.json("cost").Get("usd"), 0.1)
	p.wantDollars(p.json("sessions").Get("sessions.0.usd"), 0.1)
}

func (p *tape) bucket(id, name string, percent float64, minutes int) *tape {
	return p.message(`"type":"token_count","info":null,"rate_limits":{"limit_id":%q,"limit_name":%q,"primary":{"used_percent":%v,"window_minutes":%d,"resets_at":%d}}`,
		id, name, percent, minutes, time.Now().Unix()+9000)
}

func TestCodexLimitsOfEveryBucketAndLength(t *testing.T) {
	p := newWorld(t).codexTape("019d0001-0000-7000-8000-000000000001", "").counts(20_000, 20_000, "")
	p.bucket("codex", "", 96, 10080).bucket("codex_bengalfox", "", 0, 10080).bucket("codex_spare", "", 0, 10080)
	p.wantAll(p.json("cost").Get("limits.seven_day.used_percentage").Raw, "96")
	p.wantAll(p.hears("Stop", `,"turn_id":"t"`), "96% of the weekly limit")

	p.bucket("codex_bengalfox", "GPT-5.3-Codex-Spark", 100, 300)
	p.wantCount(p.hears("Stop", `,"turn_id":"u"`)+p.run("check"), "Spark", 0)
	p.wantAll(p.bucket("premium", "", 91, 43200).hears("Stop", `,"turn_id":"v"`), "91% of the 30-day premium limit")
	p.wantAll(p.json("check").Get("limits.others.0|@ugly").Raw, `"window_minutes":43200,"bucket":"premium"`)
	p.add(`"type":"turn_context","payload":{"model":"gpt-5.3-codex-spark"}`)
	told := p.hears("Stop", `,"turn_id":"w"`)
	p.wantAll(told, "100% of the five-hour GPT-5.3-Codex-Spark limit")
	p.wantCount(told, "usage-limit:", 1)
}

func TestClaudeTellsOfTheBudgetWhileASubagentRuns(t *testing.T) {
	w := installed(t)
	w.setOwn(`{"budget_usd": 0.1, "notify_command": ["sh", "-c", "cat >> notices"]}`)
	agent := call(0, "Agent", args{"description": "look", "prompt": "Look around.", "subagent_type": "general-purpose", "run_in_background": false})
	// The pause outlasts the count that the prompt's hook made.
	out := w.runScript("run-client.mjs", args{
		"args":            []string{"--allowedTools", "Agent", "Bash"},
		"turns":           []args{{"prompt": "look around", "replies": []args{billed(agent, 0, 100, 0, nil), billed(say(0, "Seen."), 100, 0, 0, nil)}}},
		"subagentReplies": []args{billed(call(0, "Bash", args{"command": "sleep 6"}), 0, 60_000, 0, nil), billed(say(0, "Nothing."), 100, 0, 0, nil)},
	})
	w.wantAll(w.read(filepath.Join(out, "stream.jsonl")), "in subagents), which is")
	w.wantCount(w.await("in subagents", w.notices), "budget: ", 1)
}
