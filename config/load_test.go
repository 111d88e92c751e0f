package config

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"sessionhealth/internal/plumbing/textfile"
)

var patterns = []string{"repeated-tool-call", "edit-mismatch", "stale-read", "recovery-spiral", "instruction-fade", "context-drowning", "retry-churn", "message-loop", "quality-drop"}

// A place is a home with a project in it.
type place struct {
	testing.TB
	home string
	env  map[string]string
}

func newPlace(t testing.TB) *place {
	home, err := filepath.EvalSymlinks(t.TempDir())
	p := &place{t, home, map[string]string{"HOME": home, "USERPROFILE": home}}
	p.must(err)
	p.must(os.MkdirAll(p.path("project/.claude"), 0o700))
	return p
}

func (p *place) must(err error) {
	p.Helper()
	if err != nil {
		p.Fatal(err)
	}
}

func (p *place) path(name string) string { return filepath.Join(p.home, name) }

func (p *place) write(name, content string) *place {
	p.must(os.MkdirAll(filepath.Dir(p.path(name)), 0o700))
	p.must(os.WriteFile(p.path(name), []byte(content), 0o600))
	return p
}

const main = "project/.claude/session-health.json"

func (p *place) load() Settings {
	return Load(p.path("project"), func(name string) string { return p.env[name] }, patterns)
}

func TestEachSourceOutranksThoseBefore(t *testing.T) {
	p := newPlace(t)
	for i, step := range []struct {
		set  func()
		want string
	}{
		{func() {}, "100 15"},
		{func() {
			p.write(".claude/session-health.json", `{"thresholds": {"pattern_window": 1, "stale_read_max_turns": 1}}`)
		}, "1 1"},
		{func() { p.write(main, `{"thresholds": {"pattern_window": 2}}`) }, "2 1"},
		{func() { p.write("project/.claude/session-health-watch.json", `{"stale_read_max_turns": 3}`) }, "2 3"},
		{func() {
			p.write("project/.claude/catalyst.json", `{"other": 1, "session_health": {"pattern_window": 4}}`)
		}, "4 3"},
		{func() { p.env["CATALYST_SH_PATTERN_WINDOW"], p.env["CATALYST_TIKTOKEN"] = "5", "1" }, "5 3"},
	} {
		step.set()
		if s := p.load(); fmt.Sprint(s.PatternWindow, s.StaleReadCalls) != step.want || len(s.Warnings) > 0 {
			t.Errorf("step %d: %d %d %v, want %s", i, s.PatternWindow, s.StaleReadCalls, s.Warnings, step.want)
		}
	}
	if s := p.load(); !slices.Contains(s.Values(), Value{"stale_read_max_turns", "3", ".claude/session-health-watch.json:1"}) {
		t.Errorf("got %v", s.Values())
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const plain = `{"thresholds": {"advertised_tokens": 1000000, "effective_frac": 0.6}}`
	with := func(tokens, fraction string) string {
		return strings.NewReplacer("1000000", tokens, "0.6", fraction).Replace(plain)
	}
	for _, content := range []string{
		plain, "\ufeff" + plain, strings.ReplaceAll(plain, " ", "\r\n") + "\r\n",
		string(textfile.Detect([]byte{0xff, 0xfe}).Encode([]byte(plain))), string(textfile.Detect([]byte{0xfe, 0xff}).Encode([]byte(plain))),
		string(textfile.Detect([]byte("{\x00\"\x00")).Encode([]byte(plain))),
		"// mine\n# also mine\n" + with("/* big */ 1000000", "0.6,") + " // the end",
		with(`"1M"`, `"60%"`), with(`1000k`, `60%`), with(`"1,000,000"`, `"0,6"`), with(`"1 000 000"`, `.6`), with(`1e6`, `" 0.60 "`), with(`"1.000.000"`, `'0.6'`),
		`{Thresholds: {“advertisedTokens”: 1m, "EFFECTIVE-FRAC": 0.6, "warn_frac": null}, "$schema": "x"}`,
	} {
		if s := newPlace(t).write(main, content).load(); s.AdvertisedTokens != 1e6 || s.EffectiveFrac != 0.6 || len(s.Warnings) > 0 {
			t.Errorf("%q gives %d and %v, with %v", content, s.AdvertisedTokens, s.EffectiveFrac, s.Warnings)
		}
	}
	for _, content := range []string{"", " \n", "// nothing yet\n"} {
		if s := newPlace(t).write(main, content).load(); len(s.Warnings) > 0 {
			t.Errorf("%q gives %v", content, s.Warnings)
		}
	}
}

func TestWhatIsWrongIsNamedAndLeavesTheDefault(t *testing.T) {
	for content, want := range map[string]string{
		"{\n\"thresholds\": {\n\"pattern_window\": \"1OO\"}}": `.claude/session-health.json:3: "pattern_window" is "1OO", not a number; use a whole number of tool calls, such as 100`,
		`{"thresholds": {"effective_frac": 70}}`:              `not from 0.01 to 1; use a fraction such as 0.70, or "70%"`,
		`{"thresholds": {"advertised_tokens": "200.000"}}`:    `not from 1000`,
		`{"thresholds": {"pattern_window": 2.5}}`:             `not a whole number`,
		`{"thresholds": {"warn_frac": 0.9}}`:                  `is above "strong_frac"`,
		`{"thresholds": 3}`:                                   `3 is not an object`,
		`{"alert": "off"}`:                                    `unknown key "alert"; did you mean "alerts"?`,
		`{"pattern_window": 5}`:                               `under "thresholds"`,
		`{"alerts": "loud"}`:                                  `use calm, all, person or off`,
		`{"gate": "maybe"}`:                                   `use true or false`,
		`{"gate": true, "gate": false}`:                       `set twice`,
		`{"enabled_patterns": ["stale-reed"]}`:                `did you mean "stale-read"?`,
		"{\n\"gate\": true\n\"alerts\": 1}":                   `session-health.json:3: not valid JSON`,
		`[]`:                                                  `holds no JSON object`,
		strings.Repeat("[", 100_000):                          `nested more than`,
		strings.Repeat(" ", 1<<20) + "{}":                     `larger than 1 MiB`,
	} {
		s, standard := newPlace(t).write(main, content).load(), Defaults()
		if len(s.Warnings) != 1 || !strings.Contains(s.Warnings[0].String(), want) || s.Thresholds != standard.Thresholds || s.Gate || len(s.Disabled) > 0 {
			t.Errorf("%.60q gives %v, want %s", content, s.Warnings, want)
		}
	}
}

func TestSwitches(t *testing.T) {
	p := newPlace(t).write(main, `{"enabled_patterns": ["repeated-tool-call", "edit-mismatch", "stale-read", "Recovery_Spiral"], "disabled_patterns": "stale-read"}`)
	disabled := func() string { return strings.Join(slices.Sorted(maps.Keys(p.load().Disabled)), " ") }
	if got := disabled(); got != "context-drowning instruction-fade stale-read" {
		t.Errorf("got %s", got)
	}
	p.write(main, "{}")
	for variable, want := range map[string]string{"TOKEN_OPTIMIZER_QUALITY_NUDGES": "quality-drop", "TOKEN_OPTIMIZER_LOOP_DETECTION": "message-loop retry-churn"} {
		if p.env[variable] = "0"; disabled() != want {
			t.Errorf("%s=0 turns off %s", variable, disabled())
		}
		p.env[variable] = "1"
	}
}

func TestSwitchPatternKeepsTheRestOfTheFile(t *testing.T) {
	p := newPlace(t).write(main, "\ufeff{\r\n\t// mine\r\n\t\"enabled_patterns\": []\r\n}\r\n").write(".claude/session-health.json", `{"disabled_patterns": ["retry-churn"]}`)
	for name, on := range map[string]bool{"stale-read": true, "message-loop": false} {
		_, err := SwitchPattern(p.load().Dirs, patterns, name, on)
		p.must(err)
	}
	got, _ := os.ReadFile(p.path(main))
	want := "\ufeff{\n\t// mine\n\t\"enabled_patterns\": [\n\t\t\"stale-read\"\n\t],\n\t\"disabled_patterns\": [\n\t\t\"retry-churn\",\n\t\t\"message-loop\"\n\t]\n}\n"
	if string(got) != strings.ReplaceAll(want, "\n", "\r\n") {
		t.Errorf("got %q", got)
	}
}

func TestPathsStayInsideTheProject(t *testing.T) {
	p := newPlace(t).write("outside/x.log", "").write("project/main.go", "")
	for link, target := range map[string]string{"out": "../outside", "code.log": "main.go", "dangling.log": "../outside/new.log", "git": ".git"} {
		if os.Symlink(target, p.path("project/"+link)) != nil {
			t.Skip("this system makes no links")
		}
	}
	p.write("project/.git/config", "")
	for _, path := range []string{"../x.log", p.path("outside/x.log"), "~/x.log", "out/x.log", "code.log", "dangling.log", ".git/x.log", "sub/.GIT/x.log", "git/x.log", "x.txt", ""} {
		s := p.write(main, fmt.Sprintf(`{"log_path": %q}`, path)).load()
		if len(s.Warnings) != 1 || s.LogPath != p.path("project/.claude/session-health.log") {
			t.Errorf("%q gives %s, with %v", path, s.LogPath, s.Warnings)
		}
	}
	if s := p.write(main, `{"log_path": "logs\\a.log", "checkpoint_dir": "out"}`).load(); s.LogPath != p.path("project/logs/a.log") || s.CheckpointDir != p.path("project/.claude/memory") {
		t.Errorf("got %s and %s", s.LogPath, s.CheckpointDir)
	}
	p.must(os.RemoveAll(p.path("project/.claude")))
	p.must(os.Symlink("../outside", p.path("project/.claude")))
	if s := p.load(); s.LogPath != "" || s.CheckpointDir != "" || len(s.Warnings) != 2 {
		t.Errorf("the defaults are %q and %q, with %v", s.LogPath, s.CheckpointDir, s.Warnings)
	}
}

func TestTheHostsOwnSettings(t *testing.T) {
	p := newPlace(t).write(".claude/settings.json", `{"model": "opus[1m]", "autoCompactWindow": 400000, "modelSettings": {"m": {"autoCompactWindow": 300000}}}`).
		write("project/.claude/settings.local.json", `{"autoCompactEnabled": false, "env": {"CLAUDE_CODE_DISABLE_1M_CONTEXT": "1"}}`)
	p.env["CLAUDE_AUTOCOMPACT_PCT_OVERRIDE"] = "50"
	if got := fmt.Sprint(p.load().Host); got != "{opus[1m] true true 400000 map[m:300000] 50 0 0}" {
		t.Errorf("got %s", got)
	}
}

func FuzzSettings(f *testing.F) {
	f.Add(`{"thresholds": {"advertised_tokens": 200k, "warn_frac": "40%"}, /* c */ 'log_path': "a/b.log", "disabled_patterns": ["stale-read",],}`)
	f.Fuzz(func(t *testing.T, content string) {
		p := newPlace(t).write(main, content)
		s := p.load()
		if !strings.HasPrefix(s.LogPath, p.path("project")) || s.PatternWindow < 1 || s.WarnFrac > s.StrongFrac || s.EffectiveFrac > 1 {
			t.Errorf("got %+v", s)
		}
		if _, err := SwitchPattern(s.Dirs, patterns, "stale-read", false); err == nil && p.load().Disabled["stale-read"] == "" && len(s.Warnings) < maxWarnings {
			t.Error("the pattern was not turned off")
		}
	})
}
