//go:build unix

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"sessionhealth/internal/dev/story"
)

// A tape writes a transcript line by line, for the usage and the errors that a story cannot tell.
type tape struct {
	*world
	file  string
	lines int
	now   time.Time
}

func (w *world) claudeTape() *tape {
	return &tape{world: w, file: w.write(w.tell(story.New()), ""), now: time.Now().Add(-3 * time.Hour)}
}

func (w *world) codexTape(id, meta string) *tape {
	p := &tape{world: w, file: filepath.Join(w.home, ".codex", "sessions", "rollout-2026-03-02T09-00-00-"+id+".jsonl"), now: time.Now()}
	return p.add(`"type":"session_meta","payload":{"id":%q,"cwd":%q%s}`, id, w.project, meta).add(`"type":"turn_context","payload":{"model":"gpt-5.5"}`)
}

func (p *tape) add(format string, values ...any) *tape {
	p.lines, p.now = p.lines+1, p.now.Add(time.Millisecond)
	p.write(p.file, p.read(p.file)+fmt.Sprintf(`{"timestamp":%q,"uuid":"u%d",%s}`+"\n", p.now.UTC().Format(time.RFC3339Nano), p.lines, fmt.Sprintf(format, values...)))
	return p
}

func (p *tape) after(d time.Duration) *tape {
	p.now = p.now.Add(d)
	return p
}

func (p *tape) asks(text string) *tape { return p.add(`"type":"user","message":{"content":%q}`, text) }

func (p *tape) answers(model, usage string) *tape {
	return p.add(`"type":"assistant","message":{"id":"m%d","model":%q,"content":[{"type":"text","text":"Yes."}],"usage":{%s}}`, p.lines, model, usage)
}

func (p *tape) caches(read, written int) *tape {
	return p.asks("go on").answers("claude-opus-5-5", fmt.Sprintf(`"cache_read_input_tokens":%d,"cache_creation_input_tokens":%d`, read, written))
}

func (p *tape) message(payload string, values ...any) *tape {
	return p.add(`"type":"event_msg","payload":{`+payload+`}`, values...)
}

func (p *tape) counts(input, total int, more string) *tape {
	return p.message(`"type":"token_count","info":{"last_token_usage":{"input_tokens":%d},"total_token_usage":{"input_tokens":%d}}%s`, input, total, more)
}

// hears runs a hook, and returns what the person is told. The agent must hear nothing of cost.
func (p *tape) hears(event, more string) string {
	p.Helper()
	p.lines++
	out := gjson.Parse(p.hook(p.input(event, p.file, fmt.Sprintf(`,"prompt_id":"p%d"%s`, p.lines, more))))
	for _, name := range []string{"cache-miss", "usage-limit", "cold-resume", "budget", "costly-context"} {
		p.wantCount(out.Get("hookSpecificOutput").Raw, name, 0)
	}
	return out.Get("systemMessage").Str
}

func (p *tape) statusLine(more string) string {
	cmd := p.command(binary, "statusline")
	cmd.Stdin = strings.NewReader(p.input("", p.file, more))
	return p.succeed(cmd)
}

func TestCostCountsAdvisorsAndSubagentsInTheMainFile(t *testing.T) {
	p := newWorld(t).claudeTape().asks("plan it").answers("claude-opus-4-8", `"input_tokens":3000,"speed":"fast","iterations":[`+
		`{"type":"message","input_tokens":1000},{"type":"advisor_message","model":"claude-fable-5","input_tokens":100000},`+
		`{"type":"message","input_tokens":2000,"cache_creation_input_tokens":10000,"cache_creation":{"ephemeral_1h_input_tokens":10000}}]`)
	p.add(`"isSidechain":true,"type":"assistant","message":{"id":"side","model":"claude-haiku-4-5","usage":{"input_tokens":50000}}`)
	p.wantDollars(p.json("cost").Get("usd"), 0.03+1+0.2+0.05)
	p.wantAll(p.json("pressure").Get("tokens").Raw, "12000")
}

func TestPricesCanBeSet(t *testing.T) {
	p := newWorld(t).claudeTape().asks("hi").answers("acme", `"input_tokens":1000000,"cache_read_input_tokens":1000000`)
	p.wantAll(p.run("cost", "--json"), `"usd": null`, "unknown model, with no price: acme")
	p.write(".claude/session-health.json", `{"prices": {"acme": {"input": "$2,50", "output": 9}}}`)
	p.wantDollars(p.json("cost").Get("usd"), 2.75)
	p.wantDollars(p.json("sessions").Get("sessions.0.usd"), 2.75)
	for price, fault := range map[string]string{`{"input": 2}`: `has no "output"`, `{"input": -2, "output": 9}`: "not an amount", `{"in": 2}`: `the key "in"`, `2`: `has no "input"`} {
		p.write(".claude/session-health.json", `{"prices": {"acme": `+price+`}}`)
		got := p.json("cost")
		p.wantAll(got.Get("warnings.0").Str+got.Get("usd").Raw, "session-health.json:1", fault, "null")
	}
}

func TestACostlyMissIsToldOnce(t *testing.T) {
	p := newWorld(t).claudeTape().caches(0, 20_000).caches(20_000, 40_000).after(10*time.Minute).caches(0, 60_000)
	p.wantCount(p.hears("Stop", ""), "cache-miss", 0)
	p.caches(60_000, 190_000).after(20*time.Minute).caches(0, 250_000)
	p.wantAll(p.hears("Stop", ""), "cache-miss", "a pause of 20 minutes", "250,000 tokens", "$1.25")
	p.after(20*time.Minute).caches(0, 250_000)
	p.wantCount(p.hears("Stop", ""), "cache-miss", 0)
	p.wantAll(p.json("cost").Get("cache.misses.#.cause").Raw, `["idle","idle","idle"]`)
}

func TestAnOldMissIsNoNews(t *testing.T) {
	p := newWorld(t).claudeTape().caches(0, 250_000).after(time.Hour).caches(0, 250_000).caches(250_000, 0).caches(250_000, 0)
	p.wantCount(p.hears("Stop", ""), "cache-miss", 0)
}

func TestAColdResumeIsToldOnceAndOnlyIfLarge(t *testing.T) {
	const resume = `,"source":"resume"`
	p := newWorld(t).claudeTape().caches(0, 20_000).caches(20_000, 10_000)
	p.wantCount(p.hears("SessionStart", resume), "cold-resume", 0)
	p.caches(30_000, 170_000)
	p.wantCount(p.hears("SessionStart", resume+`,"prompt_cache_likely_expired":false`), "cold-resume", 0)
	p.wantAll(p.hears("SessionStart", resume), "going on costs $1.00", "/clear", "about $0.11")
	p.wantCount(p.hears("SessionStart", resume), "cold-resume", 0)
	p.wantAll(p.run("should-compact"), "about $0.03 on each turn")
}

func TestEachCostAlertHasASwitch(t *testing.T) {
	p := newWorld(t).claudeTape().caches(0, 20_000).caches(20_000, 230_000).after(time.Hour).caches(0, 250_000)
	p.write(".claude/session-health.json", `{"disabled_patterns": ["cache-miss", "cold-resume", "usage-limit"]}`)
	p.statusLine(`,"rate_limits":{"five_hour":{"used_percentage":95}}`)
	if told := p.hears("Stop", "") + p.hears("SessionStart", `,"source":"resume"`); told != "" {
		t.Errorf("the person was told %q", told)
	}
}

func TestTheStatusLinesLimitsReachTheHooksAndTheTools(t *testing.T) {
	p, now := newWorld(t).claudeTape().caches(0, 40_000), time.Now().Unix()
	figures := func(fiveHour, weekly float64, drift int64) string {
		return fmt.Sprintf(`,"cost":{"total_cost_usd":4.5},"prompt_cache":{"expires_at":%d},"rate_limits":{"five_hour":{"used_percentage":%v,"resets_at":%d},`+
			`"seven_day":{"used_percentage":%v,"resets_at":%d}}`, now+3590, fiveHour, now+7200+drift, weekly, now+3*86400)
	}
	p.wantAll(p.statusLine(figures(89.9, 35, 0)), "$4.50 · cache 5", "m (cold $0.20) · 5h 89% · 7d 35%")
	p.wantCount(p.hears("Stop", ""), "usage-limit", 0)
	p.statusLine(figures(91.5, 35, 0))
	p.wantAll(p.hears("Stop", ""), "usage-limit: 91% of the five-hour limit", time.Unix(now+7200, 0).Format("at 15:04"), "A checkpoint is saved")
	p.wantCount(fmt.Sprint(p.everything(p.path(".claude/memory"))), "usage-limit", 1)
	p.statusLine(figures(100, 90, 20))
	told := p.hears("UserPromptSubmit", `,"prompt":"more"`)
	p.wantAll(told, "90% of the weekly limit")
	p.wantCount(told, "five-hour", 0)
	p.wantAll(p.run("cost", "--json"), `"used_percentage": 100`, `"host_usd": 4.5`)
	p.wantAll(p.run("check"), "has hit its five-hour usage limit")
	p.statusLine(figures(100, 0, -7300))
	p.wantAll(p.run("check", "--json"), `"limit_reached": false`, `"five_hour": null`)
}

func TestCheckSaysWhatStoppedASession(t *testing.T) {
	for text, want := range map[string]string{
		"You've hit your limit · resets 8am (UTC)":                             "has hit its usage limit",
		`API Error: 429 {"error":{"message":"Rate limit reached, slow down"}}`: "An API error ended the last turn",
	} {
		p := newWorld(t).claudeTape().caches(0, 20_000).asks("more")
		p.add(`"type":"assistant","isApiErrorMessage":true,"message":{"model":"<synthetic>","content":[{"type":"text","text":%q}]}`, text)
		p.wantAll(p.run("check"), want, text[:14])
		p.wantAll(p.caches(20_000, 0).run("check", "--json"), `"stopped": null`, `"limit_reached": false`)
	}
}

func TestCodexLimitsSpeedAndSubagents(t *testing.T) {
	const parent, turn, child, ownTurn = "019d0001-0000-7000-8000-000000000001", "019d0002-0000-7000-8000-000000000002",
		"019d0003-0000-7000-8000-000000000003", "019d0004-0000-7000-8000-000000000004"
	const started = `"type":"task_started","turn_id":%q`
	w := newWorld(t)
	limits := fmt.Sprintf(`,"rate_limits":{"primary":{"used_percent":93.0,"window_minutes":10080,"resets_at":%d},"secondary":null}`, time.Now().Unix()+9000)
	p := w.codexTape(parent, "").message(started, turn).counts(20_000, 20_000, "").counts(20_000, 20_000, "").
		message(`"type":"thread_settings_applied","thread_settings":{"service_tier":"priority"}`).counts(20_000, 40_000, limits)
	// The subagent starts with a copy of its parent's turn.
	w.codexTape(child, fmt.Sprintf(`,"forked_from_id":%q,"source":{"subagent":{"thread_spawn":{"parent_thread_id":%[1]q}}}`, parent)).
		message(started, turn).counts(20_000, 20_000, "").message(started, ownTurn).counts(20_000, 20_000, "").counts(10_000, 30_000, "")
	got := w.json("cost", p.file)
	w.wantDollars(got.Get("usd"), 0.1+0.25+0.05)
	w.wantDollars(got.Get("subagents.usd"), 0.05)
	w.wantAll(p.hears("Stop", `,"turn_id":"t"`), "93% of the weekly limit")

	p.message(`"type":"task_complete","error":{"message":"You’ve hit your usage limit.","codex_error_info":"usage_limit_exceeded"}`)
	w.write(filepath.Join(w.home, ".codex", "thread-writer-locks", parent+".lock"), "")
	w.wantAll(w.run("check", p.file), "has hit its usage limit")
	w.wantAll(w.json("sessions").Get("sessions.0").Raw, `"state": "stopped"`, parent)
}

func TestAWaitingSessionComesFirstHoweverOld(t *testing.T) {
	w := newWorld(t)
	for i := range 4 {
		s := story.New()
		s.ID = fmt.Sprintf("5e551011-000%d-4000-8000-00000000c0de", i)
		path, at := w.tell(s.Prompt("Fix it.").Tokens(170_000).Bash("make").Hangs()), time.Now().Add(time.Duration(i-4)*time.Hour)
		w.must(os.Chtimes(path, at, at))
		// Only the first record is of a process that runs.
		w.write(w.config("sessions", fmt.Sprint(i, ".json")),
			fmt.Sprintf(`{"pid":%d,"sessionId":%q,"status":"waiting","waitingFor":"permission prompt","name":"the \u001b[31mbuild"}`, os.Getpid()+i<<23, s.ID))
	}
	w.wantAll(w.json("sessions", "--limit", "2").Get("sessions.#.[state,name,reason]|@ugly").Raw, `[["needs_you","the build","permission prompt: Bash make"],["ended","","closed"]]`)
	w.wantAll(w.run("sessions"), "5e551011-0000 needs_you", " strong ", "capacity critical")
}
