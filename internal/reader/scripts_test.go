package reader

import (
	"fmt"
	"testing"

	"sessionhealth/internal/event"
	hosts "sessionhealth/internal/host/all"
)

// The fixture is a rollout of Codex 0.177.3 with its default model.
func TestWhatAScriptDidCountsOnce(t *testing.T) {
	const slow, file = "echo start; sleep 3; echo FAIL; exit 2", "/home/dev/shop/a.go"
	events := read(t, fixture(t, "scripts.jsonl")...)
	want(t, calls(events), []string{
		"1 echo a; exit 1: error", "1 echo b: ok",
		"2 " + slow + ": running", "3 " + slow + ": error",
		"4 " + file + ": ok", "5 " + file + ": ok", "6 a.go: mismatch",
		"7 exec: error",
		"8 sleep 2; exit 3: running", "9 sleep 2; exit 3: error", "9 wait: error",
		"10 echo direct; exit 4: error",
	})
	for _, e := range events {
		if e.Reply == "5" && e.Call != nil && e.Call.Action == event.ActionEdit {
			want(t, e.Call.Changes, []event.Change{{Old: "package a\nvar x = 1\n", New: "package a\nvar x = 2\n"}})
			return
		}
	}
	t.Error("the update is not an edit")
}

func TestAHookNamesAScriptsCommandAsTheRolloutDoes(t *testing.T) {
	for _, e := range read(t, fixture(t, "scripts.jsonl")...) {
		if e.Kind == event.KindCall && e.Call.Command == "echo b" {
			in, err := hosts.DecodeHook(`{"turn_id":"t","cwd":"/home/dev/shop","hook_event_name":"PostToolUse","tool_name":"Bash","tool_input":{"command":"echo b"},"tool_use_id":"` + e.ID + `"}`)
			must(t, err)
			want(t, in.Events[0].ID, e.ID)
			want(t, in.Events[0].Call, e.Call)
			return
		}
	}
	t.Error("the command is missing")
}

func TestAnOlderRolloutHasOnlyTheScript(t *testing.T) {
	const completed, failed = "Script completed\nWall time 1 seconds\nOutput:\n", "Script failed\nWall time 1 seconds\nOutput:\nScript error:\n"
	for _, c := range []struct{ script, output, want string }{
		{`text(await tools.exec_command({cmd:'make it\'s'}))`, completed + `{"chunk_id":"a","exit_code":2,"output":"no"}`, "1 make it's: error"},
		{"text((await tools.exec_command({ \"cmd\": `ls` })).output)", completed + "a.go", "1 ls: ok"},
		{`await Promise.all([tools.exec_command({cmd:"pwd"}), tools.exec_command({cmd:"make"})])`, completed, "1 pwd make: ok"},
		{`await tools.exec_command({cmd:"rm a"})`, failed + "exec_command failed for `rm a`: Rejected(\"rejected by user\")", "1 rm a: blocked"},
		{"await tools.apply_patch(`*** Begin Patch\n*** Update File: a.go\n-x\n*** End Patch`)", failed + "apply_patch verification failed: Failed to find expected lines", "1 a.go: mismatch"},
	} {
		want(t, calls(read(t,
			codexLine("response_item", fmt.Sprintf(`"type":"custom_tool_call","call_id":"c","name":"exec","input":%q`, c.script)),
			codexLine("response_item", fmt.Sprintf(`"type":"custom_tool_call_output","call_id":"c","output":%q`, c.output)),
		)), []string{c.want})
	}
}
