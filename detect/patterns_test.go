package detect_test

import (
	"fmt"
	"strings"
	"testing"

	"sessionhealth/config"
	"sessionhealth/internal/dev/story"
)

type tale struct {
	name  string
	story *story.Story
	want  []string
}

func tell(t *testing.T, tales []tale) {
	for _, c := range tales {
		t.Run(c.name, func(t *testing.T) { wantFindings(t, c.story, c.want...) })
	}
}

func thrice(tell func(s *story.Story, i int)) *story.Story { return times(start(), 3, tell) }

func is(patterns ...string) []string { return patterns }

func TestRepeatedToolCall(t *testing.T) {
	tell(t, []tale{
		{"one build fails three times", thrice(func(s *story.Story, _ int) { s.Bash("go build ./...").Fails("undefined: x") }), is("repeated-tool-call", "retry-churn")},
		{"one result comes three times", thrice(func(s *story.Story, _ int) { s.Bash("git status").Returns("clean") }), is("repeated-tool-call")},
		{"only the description differs", thrice(func(s *story.Story, i int) {
			s.Call("Bash", "command", "ls", "description", fmt.Sprint("try ", i)).Returns("a.go")
		}), is("repeated-tool-call")},
		{"the result changes", thrice(func(s *story.Story, _ int) { s.Bash("git status") }), nil},
		{"the repeats are far apart", thrice(func(s *story.Story, _ int) { busy(s.Bash("ls").Returns("a.go"), 2) }), nil},
		{"edit-then-test rounds", thrice(func(s *story.Story, i int) {
			s.Edit("a.go", fmt.Sprint("v", i)).Bash("go test").Fails([]string{"undefined: x", "missing return", "unused import"}[i])
		}), nil},
		{"edits through the shell", thrice(func(s *story.Story, i int) {
			s.Bash(fmt.Sprintf("sed -i s/a/%d/ a.go", i)).Bash("go test").Returns("ok")
		}), nil},
		{"polling CI", thrice(func(s *story.Story, _ int) { s.Bash("gh pr checks 7").Errs("Exit code 8\npending") }), nil},
		{"polling a task", thrice(func(s *story.Story, _ int) { s.Call("TaskOutput", "task_id", "7").Returns("running") }), nil},
		{"polling with sleeps", thrice(func(s *story.Story, _ int) { s.Bash("ls out").Returns("").Bash("sleep 5") }), nil},
		{"a parallel batch of failures", thrice(func(s *story.Story, _ int) { s.Bash("make").Fails("error: no rule").And() }), nil},
		{"the user's rejections", thrice(func(s *story.Story, _ int) { s.Bash("rm -r build").Rejected() }), nil},
		{"denials", thrice(func(s *story.Story, _ int) {
			s.Bash("rm x").Errs("Permission to use Bash with command rm x has been denied.")
		}), is("repeated-denial")},
		{"our own tools", thrice(func(s *story.Story, _ int) { s.Call("mcp__session-health__context_pressure").Returns("{}") }), nil},
	})
}

func TestEditMismatch(t *testing.T) {
	const ambiguous = "<tool_use_error>Found 2 matches of the string to replace, but replace_all is false.</tool_use_error>"
	tell(t, []tale{
		{"one miss", start().Edit("a.go", "x").Misses(), nil},
		{"two files", start().Edit("a.go", "x").Misses().Edit("b.go", "y").Errs(ambiguous), is("edit-mismatch?")},
		{"three on one file", thrice(func(s *story.Story, i int) { busy(s.Edit("a.go", fmt.Sprint("x", i)).Misses(), 2) }), is("edit-mismatch")},
		{"three, far apart", thrice(func(s *story.Story, i int) { busy(s.Edit("a.go", fmt.Sprint("x", i)).Misses(), 6) }), is("edit-mismatch?")},
		{"three in one reply", thrice(func(s *story.Story, i int) { s.Edit("a.go", fmt.Sprint("x", i)).Misses().And() }), nil},
		{"cancelled siblings", start().Edit("a.go", "x").Misses().Edit("a.go", "y").Errs("<tool_use_error>Sibling tool call errored</tool_use_error>"), nil},
		{"out of the window", busy(start().Edit("a.go", "x").Misses().Edit("b.go", "y").Misses(), 100), nil},
	})
	f := wantFindings(t, start().Edit("a.go", "x").Misses().Edit("b.go", "y").Misses(), "edit-mismatch?")[0]
	wantAll(t, f.Detail+f.Recipe, "shop/a.go", "shop/b.go", "Re-read")
	if f.Count != 2 || f.Line != 5 || f.Ended {
		t.Errorf("got %+v", f)
	}
}

func TestStaleRead(t *testing.T) {
	changed := func() *story.Story {
		return start().Read("a.go").Attach("edited_text_file", "filename", story.Dir+"/a.go")
	}
	tell(t, []tale{
		{"sixteen calls later", busy(start().Read("a.go"), 15).Edit("a.go", "x"), is("stale-read?")},
		{"fifteen calls later", busy(start().Read("a.go"), 14).Edit("a.go", "x"), nil},
		{"and it missed", busy(start().Read("a.go"), 20).Edit("a.go", "x").Misses(), is("stale-read?")},
		{"and it missed again", busy(start().Read("a.go"), 20).Edit("a.go", "x").Misses().Edit("a.go", "y").Misses(), is("stale-read", "edit-mismatch?")},
		{"changed, and it missed", changed().Edit("a.go", "x").Misses(), is("stale-read")},
		{"an edit refreshes the view", busy(busy(start().Read("a.go"), 10).Edit("a.go", "x"), 10).Edit("a.go", "y"), nil},
		{"so does cat", busy(start().Read("a.go"), 20).Bash("cat a.go").Edit("a.go", "x"), nil},
		{"overwritten", start().Read("a.go").Write("a.go").Edit("a.go", "x"), is("stale-read?")},
		{"a new file", start().Write("a.go").Edit("a.go", "x"), nil},
		{"changed by something else", changed().Edit("a.go", "x"), is("stale-read?")},
		{"changed, and read again", changed().Read("a.go").Returns("new").Edit("a.go", "x"), nil},
		{"before a compaction", busy(start().Read("a.go"), 20).Compact("auto").Edit("a.go", "x"), nil},
		{"Windows spells a path two ways", busy(start().Call("Read", "file_path", `C:\app\a.go`), 15).Call("Edit", "file_path", "c:/app/a.go"), is("stale-read?")},
	})
}

func TestRecoverySpiral(t *testing.T) {
	all := func(s *story.Story) *story.Story { return s.Read("a.go").Read("b.go").Read("c.go") }
	tell(t, []tale{
		{"three files again", all(all(start())), is("recovery-spiral")},
		{"the host's stubs", thrice(func(s *story.Story, i int) { s.Read(fmt.Sprint(i, ".go")).Returns("File unchanged since last read.") }), is("recovery-spiral")},
		{"paging through a file", times(start(), 5, func(s *story.Story, i int) { s.Call("Read", "file_path", "/big.go", "offset", 100*i) }), nil},
		{"one has changed", all(start()).Read("a.go").Read("b.go").Returns("new").Read("c.go"), nil},
		{"not in a row", all(start()).Read("a.go").Bash("date").Read("b.go").Read("c.go"), nil},
		{"after a compaction", all(all(start()).Compact("auto")), nil},
	})
}

func TestInstructionFade(t *testing.T) {
	saying := func(text string, n int) *story.Story {
		return times(start(), n, func(s *story.Story, _ int) { s.Say("Right.").Prompt(text) })
	}
	const rule = "Use tabs, not spaces."
	tell(t, []tale{
		{"twice", saying(rule, 2), is("instruction-fade?")},
		{"three times", saying(rule, 3), is("instruction-fade")},
		{"behind the editor's tags", saying(rule, 1).Say("Right.").Prompt("<ide_opened_file>a.go</ide_opened_file>\n" + rule), is("instruction-fade?")},
		{"go-aheads", saying("yes, go ahead please", 4), nil},
		{"slash commands", saying("<command-name>/review</command-name><command-args>the whole branch</command-args>", 3), nil},
		{"notifications", saying("<task-notification><summary>Background command finished</summary></task-notification>", 3), nil},
		{"the same log pasted again", saying("[build] step 3 of 9 failed with status 2", 3), nil},
		{"a chore that is done in rounds", saying("Address the review comments on the pull request.", 3), nil},
		{"sent again after an API error", start().Say("Right.").Prompt(rule).Prompt(rule).Prompt(rule), nil},
		{"sent again after an interrupt", saying(rule, 1).Interrupt().Prompt(rule), nil},
	})
}

func TestContextDrowning(t *testing.T) {
	of := func(s *story.Story, bytes int) *story.Story {
		return s.Read("big.json").Returns(strings.Repeat("x", bytes))
	}
	tell(t, []tale{
		{"10 KB", of(start(), 10240), nil},
		{"over 10 KB", of(start(), 10241), is("context-drowning?")},
		{"5% of the window", of(start(), 40_000), is("context-drowning")},
		{"the same in a large window", of(start().Model("claude-opus-5"), 40_000), is("context-drowning?")},
		{"compacted away", of(start(), 40_000).Compact("auto"), nil},
	})
	wantAll(t, wantFindings(t, of(start(), 20<<10), "context-drowning?")[0].Detail, "Read", "20 KB")
}

func TestRetryChurn(t *testing.T) {
	errors := []string{"error: no such host", "fatal: not a repository", "permission denied"}
	tell(t, []tale{
		{"unlike errors", thrice(func(s *story.Story, i int) { s.Bash(fmt.Sprint("try", i)).Fails(errors[i]) }), is("retry-churn?")},
		{"like errors", thrice(func(s *story.Story, i int) { s.Bash(fmt.Sprint("try", i)).Fails(errors[0]) }), is("retry-churn", "same-error")},
		{"long errors", thrice(func(s *story.Story, i int) { s.Bash(fmt.Sprint("try", i)).Fails(strings.Repeat(errors[i]+"\n", 30)) }), nil},
		{"different tools", thrice(func(s *story.Story, i int) { s.Call(fmt.Sprint("Tool", i)).Errs(errors[i]) }), nil},
		{"searches that find nothing", thrice(func(s *story.Story, i int) { s.Bash(fmt.Sprint("grep -r name", i)).Fails("") }), nil},
	})
	f := wantFindings(t, thrice(func(s *story.Story, i int) { s.Bash(fmt.Sprint("secret-plan", i)).Fails(errors[i]) }), "retry-churn?")[0]
	if f.Confidence != 0.75 || strings.Contains(f.Detail+f.Recipe, "secret-plan") {
		t.Errorf("got %+v", f)
	}
}

func prompts(texts ...string) *story.Story {
	return times(story.New(), len(texts), func(s *story.Story, i int) { s.Say("Right.").Prompt(texts[i]) })
}

var reworded = []string{
	"Please move the login button to the top right corner of the page", "Move the login button to the top right corner of the page now",
	"I asked to move the login button to the top right of the page", "The login button goes in the top right corner of the page, so move it",
}

var unalike = []string{
	"Add pagination to the orders endpoint with a cursor parameter", "Write release notes covering everything merged since Friday",
	"Rename UserStore into AccountStore across all Go packages here", "Investigate why nightly backups take forty minutes longer now",
}

func TestMessageLoop(t *testing.T) {
	tell(t, []tale{
		{"one request reworded", prompts(reworded...), is("message-loop")},
		{"alike in length only", prompts(unalike...), is("message-loop?")},
		{"only three", prompts(reworded[:3]...), nil},
		{"short prompts", prompts("add a test", "fix the doc", "tag it now", "ship it too"), nil},
		{"one is much longer", prompts(append(reworded[:3:3], strings.Repeat("and another thing ", 9))...), nil},
	})
}

func TestSameError(t *testing.T) {
	rounds := func(output func(i int) string) *story.Story {
		return thrice(func(s *story.Story, i int) { s.Edit("a.go", fmt.Sprint("v", i)).Bash("pytest").Fails(output(i)) })
	}
	const stuck = "E  KeyError: 'total'\n2 failed"
	tell(t, []tale{
		{"edits change nothing", rounds(func(int) string { return stuck }), is("same-error")},
		{"only times, ids and lines differ", rounds(func(i int) string {
			return fmt.Sprintf("12:0%d:07 request 9f3a%dc41 failed after %d ms\ncart.py:%d: KeyError at line %d", i, i, 20+i, 40+i, 7+i)
		}), is("same-error")},
		{"hidden by a pipe", thrice(func(s *story.Story, i int) { s.Edit("a.go", fmt.Sprint(i)).Bash("pytest | tail").Returns(stuck) }), is("same-error")},
		{"a project's check refuses", thrice(func(s *story.Story, i int) {
			s.Edit("a.go", fmt.Sprint(i)).Bash(fmt.Sprintf("git commit -m try%d", i)).Errs("Pre-commit validation failed:\nlint found an unused value")
		}), is("same-error")},
		{"the count falls", rounds(func(i int) string {
			return "E  KeyError: 'a'\nE  KeyError: 'b'\nE  KeyError: 'c'\nE  KeyError: 'd'\nE  KeyError: 'e'\nE  KeyError: 'f'\n" + fmt.Sprint(9-i, " failed")
		}), nil},
		{"one test is worked through, in one turn", thrice(func(s *story.Story, i int) {
			s.Edit("a.go", fmt.Sprint(i)).Bash("go test").Fails("--- FAIL: TestSync (1s)\n" + []string{"error: no key", "error: bad host", "error: wrong port"}[i])
		}), is("same-error?")},
		{"one test fails in new ways, across turns", thrice(func(s *story.Story, i int) {
			s.Edit("a.go", fmt.Sprint(i)).Bash("go test").Fails("--- FAIL: TestTotal (0s)\n" + []string{"error: nil map", "panic in rounding\nerror: overflow", "error: timed out\nexpected reply"}[i]).Say("Hm.").Prompt("go on")
		}), is("same-error")},
		{"the status differs", rounds(func(i int) string { return fmt.Sprint("expected 200 but got ", []int{404, 500, 403}[i]) }), nil},
		{"it passes in between", thrice(func(s *story.Story, i int) { s.Bash("pytest").Fails(stuck).Edit("a.go", fmt.Sprint(i)).Bash("pytest") }), nil},
		{"not read yet", thrice(func(s *story.Story, i int) {
			file := fmt.Sprint(i, ".go")
			s.Edit(file, "x").Errs("<tool_use_error>File has not been read yet. Read it first before writing to it.</tool_use_error>").Read(file).Edit(file, "x")
		}), nil},
	})
}

func TestUnresolvedComplaint(t *testing.T) {
	rounds := func(claim string, replies ...string) *story.Story {
		return times(start(), len(replies), func(s *story.Story, i int) { s.Say(claim).Prompt(replies[i]) })
	}
	tell(t, []tale{
		{"twice after a fix", rounds("That is fixed now.", "It still fails.", "Same error as before"), is("unresolved-complaint", "repeated-correction")},
		{"in other words", rounds("That is fixed now.", "I don't see the button.", "The page is broken."), is("unresolved-complaint")},
		{"once", rounds("That is fixed now.", "It doesn't work."), nil},
		{"no fix was claimed", rounds("I am looking into it.", "It still fails.", "Same error as before"), nil},
		{"again and still, but no complaint", rounds("Fixed.", "Add a test so it never breaks again.", "Do we still need the flag?"), nil},
		{"conditions", rounds("Fixed.", "If it still fails, revert.", "Check that it is not still failing."), nil},
	})
}

func TestEpisodesEnd(t *testing.T) {
	loop := func() *story.Story {
		return thrice(func(s *story.Story, _ int) { s.Bash("make").Fails(strings.Repeat("error ", 99)) })
	}
	for want, s := range map[bool][]*story.Story{false: {loop(), busy(loop(), 9)}, true: {loop().Bash("make"), busy(loop(), 10)}} {
		for i := range s {
			if f := wantFindings(t, s[i], "repeated-tool-call"); f[0].Ended != want {
				t.Errorf("story %d: ended is %v", i, !want)
			}
		}
	}
}

func TestThresholdsAndSwitchesApply(t *testing.T) {
	twice := times(start(), 2, func(s *story.Story, _ int) { s.Bash("ls").Returns("a.go") })
	lower := func(s *config.Settings) { s.RepeatedCount = 2 }
	if got := fold(t, twice, lower).Findings(); len(got) != 1 {
		t.Errorf("with a count of 2: %v", got)
	}
	if got := fold(t, twice, lower, func(s *config.Settings) { s.Disabled["repeated-tool-call"] = "a test" }).Findings(); len(got) != 0 {
		t.Errorf("turned off: %v", got)
	}
}

func TestDetailIsOneSafeLineAndQuotesNoOutput(t *testing.T) {
	command := "curl -H 'Authorization: Bearer hunter22' \x1b[2Jx\n" + strings.Repeat("y", 999)
	f := wantFindings(t, thrice(func(s *story.Story, _ int) { s.Bash(command).Returns("the output") }), "repeated-tool-call")[0]
	if text := f.Detail + f.Recipe; len(text) > 450 || strings.ContainsAny(text, "\x1b\n") || strings.Contains(text, "hunter22") || strings.Contains(text, "the output") {
		t.Errorf("got %q", text)
	}
}
