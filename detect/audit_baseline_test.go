package detect_test

import (
	"fmt"
	"strings"
	"testing"

	"sessionhealth/detect"
	"sessionhealth/internal/dev/story"
	"sessionhealth/transcript"
)

// loaded is what a client writes before its first request, and then a story.
func loaded(t *testing.T, s *story.Story) detect.Audit {
	lines := fmt.Sprintf(`{"type":"attachment","attachment":{"type":"instructions","files":[{"path":"/p/CLAUDE.md","content":%q},{"path":"/p/extra.md","content":%q}]}}
{"type":"attachment","attachment":{"type":"mcp_instructions_delta","addedNames":["plugin:db"],"addedBlocks":[%[2]q]}}
{"type":"attachment","attachment":{"type":"skill_listing","names":["a:ship","lint"],"content":"- a:ship: %[2]s\n- not a skill\n- lint: Lints"}}
{"type":"api-request-shape","shape":{"system":[{"text":%[2]q}],"tools":[{"name":"Bash"},{"name":"mcp__plugin_db__query","description":%q},{"name":"mcp__later__x","defer_loading":true}]}}
{"type":"api-request-shape","shape":{"system":[{"text":"Write a title."}],"tools":[]}}
`, text(9000), text(100), text(4000))
	a := detect.NewAuditor()
	read(t, append([]byte(lines), s.Transcript()...), &transcript.Cursor{}, a.Fold)
	return a.Audit()
}

func sourcesOf(t *testing.T, live detect.Live) (text string) {
	sum := 0
	for _, s := range live.BaselineSources {
		sum, text = sum+s.Tokens, text+fmt.Sprintln(s.Kind, s.Name, s.Tokens)
	}
	if sum != live.Baseline {
		t.Errorf("the baseline is %d, and its sources are\n%s", live.Baseline, text)
	}
	return text
}

func TestTheBaselineIsSplitBySource(t *testing.T) {
	a := loaded(t, start().Tokens(20_000).Say("Hi."))
	wantAll(t, sourcesOf(t, a.Live), "instructions /p/CLAUDE.md 9000", "instructions /p/extra.md 100", "mcp_server plugin_db 4112", "skill a:ship 106", "skill lint 3", "system_prompt  100")
	wantAll(t, strings.Join(a.Recommendations, "\n"), "9,000 tokens of /p/CLAUDE.md, which is 45% of the baseline. Keep what every task needs", "MCP server plugin_db", "called none of its tools")

	used := loaded(t, start().Tokens(20_000).Call("mcp__plugin_db__query").Say("Hi."))
	wantAll(t, used.Recommendations[1], "plugin_db", "loaded on demand")
}

func TestSourcesShrinkToFitASmallerBaseline(t *testing.T) {
	wantAll(t, sourcesOf(t, loaded(t, start().Tokens(6700).Say("Hi.")).Live), "instructions /p/CLAUDE.md 4")
}

func TestACompactionKeepsOnlyTheToolsAndTheSystemPrompt(t *testing.T) {
	sources := sourcesOf(t, loaded(t, start().Say("Hi.").Compact("auto").Say("On.")).Live)
	if wantAll(t, sources, "mcp_server plugin_db 4012", "system_prompt", "summary"); strings.Contains(sources, "CLAUDE.md") {
		t.Errorf("got %s", sources)
	}
}

func TestACommandsTextIsNamedByTheCommand(t *testing.T) {
	lines := fmt.Sprintf(`{"type":"user","message":{"content":"<command-name>/release</command-name><command-args>now</command-args>"}}
{"type":"user","isMeta":true,"message":{"content":%q}}
`, text(3000))
	a := detect.NewAuditor()
	read(t, []byte(lines), &transcript.Cursor{}, a.Fold)
	wantAll(t, a.Audit().LargestItems[0].Label+a.Audit().Recommendations[0], "text of /release (turn 1", "the text of /release, added 1 time")
}

func TestTheRemedyFitsTheCall(t *testing.T) {
	for want, s := range map[string]*story.Story{
		"how short its report": start().Call("Agent", "description", "look"),
		"Narrow the pattern":   start().Call("Grep", "pattern", "x"),
		"grep, head or tail":   start().Bash("make"),
		"fewer results":        start().Call("mcp__db__query"),
	} {
		wantAll(t, audit(t, s.Returns(text(15_000)).Say("Done.")).Recommendations[0], want)
	}
}

func TestCommandsThatOnlyStartAlikeAreNotOneCall(t *testing.T) {
	s := times(start().Say(text(9000)), 12, func(s *story.Story, i int) { s.Bash(fmt.Sprint("DIR=", text(30), " step", i)).Returns(text(100)) })
	wantAll(t, audit(t, s).Recommendations[0], "evenly spread")
}
