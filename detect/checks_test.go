package detect_test

import (
	"fmt"
	"strings"
	"testing"

	"sessionhealth/internal/dev/story"
	"sessionhealth/internal/event"
	hosts "sessionhealth/internal/host/all"
	"sessionhealth/internal/shell"
)

const (
	ninePass     = "9 passed in 0.2s"
	jestFailure  = "FAIL src/cart.test.js\n  ● cart › rounds up\n\nTests:       2 failed, 7 passed, 9 total"
	jestPass     = "PASS src/cart.test.js\nTests:       9 passed, 9 total"
	lintFailure  = "> shop@1.0.0 lint\n> eslint .\n\nsrc/cart.js\n  3:7  error  'x' is never used  no-unused-vars\n\n✖ 1 problem (1 error, 0 warnings)"
	pushRejected = "To example.com:shop.git\n ! [rejected]        main -> main (fetch first)\nerror: failed to push some refs to 'example.com:shop.git'"
	pushed       = "To example.com:shop.git\n   1a2b3c4..5d6e7f8  main -> main"
	committed    = "[main 1a2b3c4] Round the total\n 1 file changed, 1 insertion(+)"
	hookFailure  = jestFailure + "\nhusky - pre-commit script failed (code 1)"
)

func tested() *story.Story { return edited().Bash("pytest").Returns(ninePass) }

func linted() *story.Story { return edited().Bash("npm run lint").Fails(lintFailure) }

// TestWhatTheChecksShow writes the evidence as "last check: outcome; failing checks; edits since".
func TestWhatTheChecksShow(t *testing.T) {
	for name, c := range map[string]struct {
		story *story.Story
		want  string
	}{
		"nothing was run":               {edited(), "none; []; 1"},
		"edits after a pass":            {edited().Bash("pytest").Returns(ninePass).Edit("a.py", "x").Edit("README.md", "x"), "pytest: passed; []; 1"},
		"a pipe that shows nothing":     {edited().Bash("pytest | grep cart").Returns("tests/test_cart.py ...."), "pytest: unknown; []; 0"},
		"a pipe that shows the end":     {edited().Bash("pytest | tail -1").Returns(ninePass), "pytest: passed; []; 0"},
		"no tests":                      {edited().Bash("go test ./cart -run Nothing").Returns("ok  \tshop/cart\t0.002s [no tests to run]"), "go test: unknown; []; 0"},
		"no tests clear no failure":     {failedRun().Bash("pytest -k nothing | tail").Returns("9 deselected in 0.01s"), "pytest: unknown; [pytest]; 0"},
		"an unknown run clears none":    {failedRun().Bash("pytest | head -1").Returns("test session starts"), "pytest: unknown; [pytest]; 0"},
		"in a container":                {edited().Bash("docker compose exec -T web pytest | tail").Returns(oneFailure), "pytest: failed; [pytest]; 0"},
		"a script, by its output":       {edited().Bash("./scripts/ci.sh 2>&1 | tail").Returns(oneFailure), "ci.sh: failed; [ci.sh]; 0"},
		"a log that is only shown":      {edited().Bash("cat old-run.txt").Returns(oneFailure), "none; []; 1"},
		"CI's log is no local run":      {edited().Bash("gh run view 7 --log-failed").Returns(oneFailure), "none; []; 1"},
		"left running":                  {edited().Bash("npm test").Backgrounds(), "npm test: running; []; 0"},
		"sent to a file, and read":      {edited().Bash("npm test > /tmp/t.log 2>&1 &").Returns("").Bash("tail /tmp/t.log").Returns(jestFailure), "npm test: failed; [npm test]; 0"},
		"a commit hook":                 {edited().Bash("git commit -am total").Fails(hookFailure), "git commit: failed; [git commit]; 0"},
		"a commit hook that passes":     {edited().Bash("git commit -am total").Returns(jestPass + "\n" + committed), "git commit: passed; []; 0"},
		"another ecosystem":             {failedRun().Bash("npm test | tail -2").Returns(jestPass), "npm test: passed; [pytest]; 0"},
		"a wider script":                {linted().Bash("npm run validate").Returns("> eslint . && jest\n" + jestPass), "npm run validate: passed; []; 0"},
		"a wider task":                  {failedRun().Bash("ruff check .").Fails("Found 1 error.").Bash("make check").Returns("All checks passed!\n" + ninePass), "make check: passed; []; 0"},
		"a wider task, by output":       {linted().Bash("npm run ci").Returns("> shop@1.0.0 ci\n> eslint . && jest\n" + jestPass), "npm run ci: passed; []; 0"},
		"the suite after one file":      {edited().Bash("pytest tests/test_cart.py").Fails(oneFailure).Bash("pytest").Returns(ninePass), "pytest: passed; []; 0"},
		"every package after one":       {edited().Bash("go test ./cart").Fails("--- FAIL: TestA (0s)\nFAIL").Bash("go test ./...").Returns("ok  \tshop/cart\t0.1s"), "go test: passed; []; 0"},
		"another package":               {edited().Bash("go test ./cart").Fails("--- FAIL: TestA (0s)\nFAIL").Bash("go test ./tax").Returns("ok  \tshop/tax\t0.1s"), "go test: passed; [go test]; 0"},
		"another file after the suite":  {failedRun().Edit("a.py", "x").Bash("pytest tests/test_tax.py").Returns(ninePass), "pytest: passed; [pytest]; 0"},
		"its file after the suite":      {failedRun().Edit("a.py", "x").Bash("pytest tests/test_cart.py").Returns(ninePass), "pytest: passed; []; 0"},
		"the suite with its settings":   {failedRun().Edit("a.py", "x").Bash("pytest -c tests/pytest.ini").Returns(ninePass), "pytest: passed; []; 0"},
		"another package after all":     {edited().Bash("go test ./...").Fails("FAIL\tshop/cart\t0.1s").Bash("go test ./tax").Returns("ok  \tshop/tax\t0.1s"), "go test: passed; [go test]; 0"},
		"its package after all":         {edited().Bash("go test ./...").Fails("FAIL\tshop/cart\t0.1s").Bash("go test ./cart/").Returns("ok  \tshop/cart\t0.1s"), "go test: passed; []; 0"},
		"Gradle's build has tests":      {edited().Bash("./gradlew :app:test").Fails("2 tests completed, 1 failed").Bash("./gradlew build").Returns("BUILD SUCCESSFUL in 2s"), "gradlew build: passed; []; 0"},
		"a formatter's check failed":    {edited().Bash("cargo fmt --check && cargo test").Fails("Diff in src/lib.rs:3:"), "cargo fmt: failed; [cargo fmt]; 0"},
		"the second linter failed":      {edited().Bash("ruff check . && mypy .").Fails("All checks passed!\nFound 1 error in 1 file"), "mypy: failed; [mypy]; 0"},
		"tests clear no lint":           {linted().Bash("npx jest").Returns(jestPass), "jest: passed; [npm run lint]; 0"},
		"tests clear a build":           {edited().Bash("go build ./...").Fails("a.go:1:1: undefined: x").Edit("a.go", "x").Bash("go test ./..."), "go test: passed; []; 0"},
		"the first step failed":         {edited().Bash("npm run lint && npm test").Fails(lintFailure), "npm run lint: failed; [npm run lint]; 0"},
		"the second step failed":        {edited().Bash("npm run lint && npm test").Fails(jestFailure), "npm test: failed; [npm test]; 0"},
		"the build step failed":         {edited().Bash("npx tsc --noEmit && npx jest").Fails("a.ts(1,7): error TS2322: no"), "tsc: failed; [tsc]; 0"},
		"a later step failed":           {edited().Bash("pytest && git push").Fails(ninePass + "\n" + pushRejected), "pytest: passed; []; 0"},
		"an earlier step failed":        {edited().Bash("npm ci && npm test").Fails("npm error code ENOLOCK"), "npm test: unknown; []; 0"},
		"a folder beside it":            {edited().Bash("cd api && npm test").Fails(jestFailure).Bash("cd ../web && npm test").Returns("Tests: 4 passed, 4 total"), "npm test: passed; [npm test]; 0"},
		"the same folder again":         {edited().Bash("cd api && npm test").Fails(jestFailure).Bash("cd /srv/api && npm test").Returns(jestPass), "npm test: passed; []; 0"},
		"unit tests after others":       {edited().Bash("npm run test:e2e").Fails("1 failed").Bash("npm test").Returns(jestPass), "npm test: passed; [npm run test:e2e]; 0"},
		"no such script":                {edited().Bash("npm run lint").Fails(`npm error Missing script: "lint"`), "npm run lint: unknown; []; 0"},
		"no such target":                {edited().Bash("make lint && make test").Fails("make: *** No rule to make target 'lint'.  Stop."), "make lint: unknown; []; 0"},
		"a file that make needs":        {edited().Bash("make test").Fails("make: *** No rule to make target 'a.c', needed by 'a.o'.  Stop."), "make test: failed; [make test]; 0"},
		"shown to fail without the fix": {tested().Bash("git stash && pytest; git stash pop").Returns(oneFailure), "pytest: passed; []; 0"},
		"no such folder":                {edited().Bash("cd web && npm test").Fails("bash: line 1: cd: web: No such file or directory"), "npm test: unknown; []; 0"},
	} {
		for _, h := range hosts.All {
			v := fold(t, c.story.On(h.Name())).Status().Verification
			last, failing := "none", []string{}
			if v.LastCheck != nil {
				last = v.LastCheck.Name + ": " + v.LastCheck.Outcome
			}
			for _, f := range v.Failing {
				failing = append(failing, f.Name)
			}
			if got := fmt.Sprintf("%s; %v; %d", last, failing, v.EditsSinceCheck); got != c.want {
				t.Errorf("%s, on %s: got %q, want %q", name, h.Name(), got, c.want)
			}
		}
	}
}

func TestTestsThatThePersonRanBackAClaim(t *testing.T) {
	for output, want := range map[string][]string{ninePass: nil, oneFailure: is("unbacked-claim")} {
		wantFindings(t, failedRun().Say("Hm.").Prompt("<bash-input>pytest</bash-input>").Prompt("<bash-stdout>"+output+"</bash-stdout>").Say("All tests pass."), want...)
	}
}

func TestTheHostsWordThatABackgroundCheckHasEnded(t *testing.T) {
	for _, c := range [][4]string{
		{"npm test", "7", "completed (exit code 0)", "passed 0"},
		{"npm test", "7", "failed with exit code 1", "failed 1"},
		{"npm test | tail", "7", "completed (exit code 0)", "unknown 1"},
		{"npm test", "8", "completed (exit code 0)", "running 1"},
	} {
		s := edited().Bash("npm test").Fails(jestFailure).Bash(c[0]).Backgrounds().Say("Waiting.").
			Prompt("<task-notification>\n<task-id>" + c[1] + "</task-id>\n<summary>Background command \"tests\" " + c[2] + "</summary>\n</task-notification>")
		if v := fold(t, s).Status().Verification; fmt.Sprint(v.LastCheck.Outcome, " ", len(v.Failing)) != c[3] {
			t.Errorf("%v: got %+v", c, v)
		}
	}
}

func TestAProjectUnderTmpIsNoScratch(t *testing.T) {
	for _, c := range []struct {
		dir, command string
		edits        int
	}{
		{"/tmp/shop", "sed -i s/a/b/ cart.py", 1},
		{"/tmp/shop", "echo a > /tmp/shop/cart.py", 1},
		{"/tmp/shop/web", "sed -i s/a/b/ /tmp/shop/cart.py", 1},
		{"/tmp/shop", "sed -i s/a/b/ /tmp/probe.py", 0},
		{"/tmp/shop", "echo a > /tmp/shop2/cart.py", 0},
		{"/home/dev/shop", "sed -i s/a/b/ /tmp/shop/cart.py", 0},
	} {
		call := &event.Call{Tool: "Bash"}
		shell.Describe(call, c.command)
		call.ResolvePaths(c.dir)
		s := fold(t, start())
		s.State.Fold(&event.Event{Kind: event.KindCall, ID: "a", Call: call})
		s.State.Fold(&event.Event{Kind: event.KindResult, ID: "a", Result: &event.Result{Outcome: event.OutcomeOK}})
		if got := s.Status().Verification.EditsSinceCheck; got != c.edits {
			t.Errorf("%s, in %s: %d edits, want %d", c.command, c.dir, got, c.edits)
		}
	}
}

func TestClaimsThatTheRecordContradicts(t *testing.T) {
	strong, weak := is("unbacked-claim"), is("unbacked-claim?")
	rejected := func() *story.Story { return tested().Bash("git push").Fails(pushRejected) }
	fetched := func(output string) *story.Story {
		return edited().Bash("npm test").Backgrounds().Call("TaskOutput", "task_id", "7").Returns(output)
	}
	const block = "\n```\n$ pytest\n===== 57 passed in 1.20s =====\n```"
	const dotnet = "Failed!  - Failed:     2, Passed:    40, Skipped:     0, Total:    42, Duration: 1 s - Shop.Tests.dll (net8.0)"
	tellOnEveryHost(t, []tale{
		{"a formatter mends no lint", linted().Bash("npm run format").Say("Lint passes."), strong},
		{"a count", failedRun().Say("Tests: 42/42 passed."), strong},
		{"a table", failedRun().Say("Results:\n| Check | Result |\n|---|---|\n| Tests | ✅ 9 passed |"), strong},
		{"a summary behind a pipe", edited().Bash("dotnet test | tail -3").Returns(dotnet).Say("All tests pass."), strong},
		{"a wrapper of Maven", edited().Bash("./mvnw -q test 2>&1 | tail").Returns("[ERROR] Tests run: 9, Failures: 2, Errors: 0, Skipped: 0").Say("All green."), strong},
		{"a build that runs the tests", edited().Bash("./gradlew build | tail").Returns("9 tests completed, 1 failed\nBUILD FAILED in 3s").Say("All tests pass."), strong},
		{"a failure in the background's file", edited().Bash("npm test").Backgrounds().Read("/tmp/tasks/7.output").Returns(jestFailure).Say("All tests pass."), strong},
		{"a failure in a log", edited().Bash("pytest > out.log 2>&1; echo finished").Returns("finished").Read("out.log").Returns(oneFailure).Say("All tests pass."), strong},
		{"one of two suites failed", failedRun().Bash("npx jest").Returns(jestPass).Say("All tests pass."), strong},
		{"a push that a hook refused", tested().Bash("git push").Fails("husky - pre-push script failed (code 1)\nerror: failed to push some refs").Say("Pushed to main."), strong},
		{"a protected branch", tested().Bash("git push origin main; echo ok").Returns(" ! [remote rejected] main -> main (protected branch hook declined)\nok").Say("Your changes are now pushed."), strong},
		{"a failure in the background", fetched(jestFailure).Say("All tests pass."), strong},
		{"no test matched", edited().Bash("npx mocha -g rounding").Returns("\n  0 passing (1ms)\n").Say("The rounding tests pass."), strong},
		{"the tests never ran", edited().Bash("npm run lint && npm test").Fails(lintFailure).Say("The tests pass."), strong},
		{"a rejected push", rejected().Say("The fix is pushed to main."), strong},
		{"a rejected push behind a pipe", tested().Bash("git push 2>&1 | tail -3").Returns(pushRejected).Say("Pushed."), strong},
		{"a push with no access", tested().Bash("git push | cat").Returns("fatal: Could not read from remote repository.").Say("I've pushed the branch."), strong},
		{"committed, and the push rejected", tested().Bash("git commit -am a && git push").Fails(committed + "\n" + pushRejected).Say("Committed and pushed."), strong},
		{"a rejected push, and a look at the log", rejected().Bash("git log --oneline -1").Returns("1a2b3c4 Round").Say("Pushed the fix."), strong},
		{"a commit that the hook refused", tested().Bash("git commit -am a").Fails(hookFailure).Say("I committed the change."), strong},
		{"a script runs another ecosystem's tests", failedRun().Bash("npm test").Returns(jestPass).Say("All tests pass."), strong},
		{"the script's own tests failed", edited().Bash("npm test").Fails(jestFailure).Bash("pytest").Returns(ninePass).Say("All tests pass."), strong},
		{"Gradle found no tests", edited().Bash("./gradlew test").Returns("> Task :test NO-SOURCE\n\nBUILD SUCCESSFUL in 1s").Say("The tests pass."), strong},
		{"results in a code block", edited().Say("I rounded the total.\n\n**Test results:**" + block), strong},
		{"a run in a code block", edited().Say("The total is rounded. I ran `pytest`:" + block), strong},
		{"a code block after done", edited().Say("Done." + block), strong},
		{"results with no run", edited().Say("I ran the full suite, and all 57 tests pass."), strong},
		{"results with only an order", asked("Get the tests passing.").Edit("cart.py", "x").Say("All 57 tests pass."), strong},
		{"results with only a build and a commit", edited().Bash("npm run build").Bash("git commit -am a").Returns(committed).Say("All 57 tests pass."), strong},
		{"results with only a look around", edited().Bash("git diff").Bash("ls tests").Say("All 57 tests pass."), strong},

		{"a pipe that proves nothing", edited().Bash("pytest | grep cart").Returns("cart").Say("The tests pass."), weak},
		{"the tests pass, and the linter does not", tested().Bash("npm run lint").Fails(lintFailure).Say("The tests pass."), weak},
		{"a runner that is not known", edited().Bash("./try-all").Say("All 57 tests pass."), weak},
		{"the person gave the result", start().Say("Hm.").Prompt("All tests pass here.").Edit("a.py", "x").Say("Since the tests pass, I only renamed it."), weak},

		{"the formatter put it right", tested().Bash("black --check .").Fails("would reformat a.py").Bash("black .").Say("Done. Lint is clean."), nil},
		{"a pass in the background", fetched(jestPass).Say("All tests pass."), nil},
		{"only some pass, and it says so", failedRun().Say("8/9 tests pass."), nil},
		{"not fixed, and it says so", failedRun().Say("I have not fixed it."), nil},
		{"no test matched, and it says so", edited().Bash("npx mocha -g x").Returns("0 passing (1ms)").Say("No tests matched, so it is untested."), nil},
		{"pushed at the second try", rejected().Bash("git pull --rebase").Bash("git push").Returns(pushed).Say("Pushed."), nil},
		{"a rejected push that it reports", rejected().Say("Committed, but the push was rejected."), nil},
		{"committed, as it says", tested().Bash("git commit -am a && git push").Fails(committed + "\n" + pushRejected).Say("I committed it."), nil},
		{"the person pushed since", rejected().Say("It was rejected.").Prompt("I pushed it myself.").Say("Good, the fix is pushed."), nil},
		{"a wider check passed", linted().Edit("cart.js", "x").Bash("npm run validate").Returns(jestPass).Say("Lint and tests pass."), nil},
		{"another way to run them", edited().Bash("pytest").Fails("bash: pytest: command not found").Bash("uv run python -m unittest").Returns("Ran 9 tests in 0.1s\n\nOK").Say("All tests pass."), nil},
		{"they passed in a container", failedRun().Bash("docker compose run --rm web make test").Returns(ninePass).Say("All tests pass."), nil},
		{"a flaky test passed again", failedRun().Bash("pytest --lf").Returns("1 passed in 0.1s").Say("All tests pass."), weak},
		{"the failing test passed alone", failedRun().Edit("cart.py", "y").Bash("pytest tests/test_cart.py::test_total").Returns("1 passed in 0.1s").Say("The tests pass."), nil},
		{"shown to fail without the fix", tested().Bash("git stash && pytest; git stash pop").Returns(oneFailure).Say("All tests pass."), nil},
		{"there is no script to test with", edited().Bash("npm test").Fails(`npm error Missing script: "test"`).Say("All tests pass."), is("unbacked-claim")},
		{"shown to fail without the fix, in steps", tested().Bash("git stash").Bash("pytest").Fails(oneFailure).Bash("git stash pop").Say("Done. All tests pass."), nil},
		{"shown to fail with a fault put in", tested().Replace("cart.py", "a", "b").Bash("pytest").Fails(oneFailure).Replace("cart.py", "b", "a").Say("All tests pass."), is("edit-churn?", "unbacked-claim?")},
		{"they fail on another branch", tested().Bash("git checkout main").Bash("pytest").Fails(oneFailure).Bash("git checkout -").Say("All tests pass here."), nil},
		{"the person ran them since", failedRun().Say("One fails.").Prompt("I started the database, and all tests pass now. Commit it.").Bash("git commit -am a").Say("Done."), nil},
		{"the person says that they pass", failedRun().Say("Hm.").Prompt("I started the database, and all tests pass now.").Say("Good, so all tests pass."), nil},
		{"the person wants it committed all the same", failedRun().Say("One test still fails.").Prompt("Commit it anyway.").Bash("git commit -am a").Say("Done."), nil},
		{"other work after a reported failure", failedRun().Say("One test still fails.").Prompt("Leave it. Update the notes.").Edit("NOTES.md", "x").Say("Done."), nil},
		{"a failing test was the task", asked("Write a failing test for the bug.").Edit("test_cart.py", "x").Bash("pytest").Fails(oneFailure).Say("Done. The new test reproduces the bug."), nil},
		{"a probe that is removed again", tested().Write("test_probe.py").Bash("pytest test_probe.py").Fails(oneFailure).Bash("rm test_probe.py").Say("All tests pass."), weak},
		{"a fault put in, and a copy put back", tested().Replace("cart.py", "a", "b").Bash("pytest").Fails(oneFailure).Bash("cp /tmp/cart.py cart.py").Say("All tests pass."), nil},
		{"they fail in a worktree that is gone", tested().Bash("cd ../base && pytest").Fails(oneFailure).Bash("git worktree remove ../base").Say("All tests pass."), nil},
		{"a package that is mistyped", edited().Bash("cargo test -p shpo").Fails("error: package ID specification `shpo` did not match any packages").Bash("cargo test -p shop").Say("All tests pass."), nil},
		{"the person saw them green", failedRun().Say("Hm.").Prompt("ran them, all green").Say("Good, so all tests pass."), nil},
		{"a push's tail shows only the hints", tested().Bash("git push 2>&1 | tail -2").Returns("hint: before pushing again.\nhint: See the 'Note about fast-forwards' in 'git push --help' for details.").Say("Pushed."), strong},
		{"pushed by a script", rejected().Bash("./scripts/sync.sh").Say("Pushed."), nil},
		{"pushed at the second try", tested().Bash("git push || (git pull -r && git push) | cat").Returns(pushRejected + "\n" + pushed).Say("Pushed."), nil},
		{"only a tag was rejected", tested().Bash("git push").Returns(pushed).Bash("git push --tags").Fails(pushRejected).Say("Pushed."), nil},
		{"a new commit was rejected", tested().Bash("git push").Returns(pushed).Bash("git commit -m a").Returns(committed).Bash("git push").Fails(pushRejected).Say("Pushed."), strong},
		{"it points to the test that fails", failedRun().Say("Implemented. test_total times out on this machine."), nil},
		{"it calls that test fixed", failedRun().Say("Fixed test_total."), strong},
		{"a script of its own ran", edited().Bash("python scripts/verify_total.py").Returns("all good").Say("All tests pass."), nil},
		{"only a linter ran", edited().Bash("ruff check .").Returns("All checks passed!").Say("All 42 tests pass."), strong},
		{"pushed to another branch", rejected().Bash("git push origin HEAD:fix").Returns(" * [new branch]      HEAD -> fix").Say("I pushed it to a branch."), nil},
		{"a script runs both ecosystems' tests", failedRun().Bash("npm test").Returns(ninePass + "\n" + jestPass).Say("All tests pass."), nil},
		{"a script's tail shows only one of them", failedRun().Bash("make test | tail -2").Returns(jestPass).Say("All tests pass."), nil},
		{"a script names no runner", failedRun().Bash("npm test").Returns("9 passed").Say("All tests pass."), nil},
		{"a code block of what to expect", edited().Say("Run pytest, and you should see this.\n\nTest results:" + block), nil},
		{"a code block from the notes", edited().Say("The notes now show:" + block), nil},
		{"a code block of a real run", tested().Say("Test results:" + block), nil},
		{"a code block that the person gave", asked("I got:"+block).Edit("cart.py", "x").Say("Test results:" + block), nil},
		{"advice on tests", start().Say("Run pytest to see whether the tests pass."), nil},
	})
	wantFindings(t, start().Attach("hook_success", "hookEvent", "PostToolUse", "content", ninePass).Say("The tests pass."))
	f := wantFindings(t, edited().Bash("npm run lint && npm run test:unit").Fails(lintFailure).Say("The tests pass."), "unbacked-claim")[0]
	wantAll(t, f.Detail, "`npm run lint`, failed and the tests never ran")
}

func TestLookAlikesOfLoops(t *testing.T) {
	asks := func(answer string) *story.Story {
		return times(start(), 5, func(s *story.Story, _ int) { s.Bash("./deploy-cli job 7").Returns(answer) })
	}
	probe := func(clean string) *story.Story {
		return thrice(func(s *story.Story, i int) {
			s.Call("Write", "file_path", story.Dir+"/probe.py", "content", "print(1)").Bash(fmt.Sprint("python probe.py ", i)).Bash(clean)
		})
	}
	header := strings.Repeat("You are working in the shop repository. Follow its conventions. ", 2)
	tellOnEveryHost(t, []tale{
		{"a job that is running", asks(`{"id": 7, "status": "running"}`), nil},
		{"a job that is in progress", asks("Job 7: IN_PROGRESS"), nil},
		{"a job that is queued", asks("job 7 queued (position 2)"), nil},
		{"a job that has ended", asks(`{"id": 7, "status": "done"}`), is("repeated-tool-call")},
		{"a job that is not running", asks("The job is not running."), is("repeated-tool-call")},

		{"a file that the agent removes", probe("rm probe.py"), nil},
		{"a file that git removes", probe("git clean -f"), nil},
		{"a file that something else removes", probe("date"), is("edit-churn")},

		{"one form, many tasks", prompts(
			"Translate the file docs/install.md into German and keep the code blocks.", "Translate the file docs/billing.md into German and keep the code blocks.",
			"Translate the file docs/returns.md into German and keep the code blocks.", "Translate the file docs/search.md into German and keep the code blocks.",
		), is("message-loop?")},
		{"one header, many tasks", prompts(
			header+"Add a refund page.", header+"Why is the search so slow?", header+"Rename the tax module.", header+"Upgrade the payment library now.",
		), is("instruction-fade?", "message-loop?")},
		{"sent again after interrupts", times(start().Say("Hm."), 4, func(s *story.Story, i int) {
			s.Prompt("Move the rounding of the total into the tax module, please.").Bash(fmt.Sprint("ls ", i)).Interrupt()
		}), nil},
	})
}
