package shell

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"sessionhealth/internal/event"
)

func TestWhatAShellCommandDoes(t *testing.T) {
	type meaning struct {
		Action event.Action
		Traits event.Trait
		Paths  string
	}
	for command, m := range map[string]meaning{
		"cd /tmp && echo a > a.txt":                    {event.ActionShell, event.TraitChange, "/tmp/a.txt"},
		"cd web; cd src; echo a > b; echo c > /d":      {event.ActionShell, event.TraitChange, "web/src/b /d"},
		`cd "$(mktemp -d)" && echo a > a.txt`:          {event.ActionShell, event.TraitChange, ""},
		"cd app && FOO=1 go test ./... 2>&1 | tail -5": {event.ActionShell, event.TraitTest, ""},
		"uv run pytest -x":                             {event.ActionShell, event.TraitTest, ""},
		"pnpm --filter web run lint":                   {event.ActionShell, event.TraitLint, ""},
		"make":                                         {event.ActionShell, event.TraitBuild | event.TraitUmbrella, ""},
		"sleep 2 && ./run_tests.sh":                    {event.ActionShell, event.TraitTest, ""},
		`rg -n "go test; rm" src | head`:               {event.ActionSearch, 0, ""},
		"test -f x":                                    {event.ActionSearch, 0, ""},
		"nl -ba a.go | sed -n 1,9p":                    {event.ActionRead, 0, "a.go"},
		"sed -i s/a/b/ a.go":                           {event.ActionShell, event.TraitChange, "a.go"},
		"cat > a.go <<'E'\ngo test\nE":                 {event.ActionShell, event.TraitChange, "a.go"},
		`git add . && git commit -m "go test"`:         {event.ActionShell, event.TraitChange | event.TraitCommit, ""},
		"git -C app push":                              {event.ActionInfra, 0, ""},
		"gh run view 7":                                {event.ActionShell, event.TraitPoll, ""},
		"# Let's run the tests\ngo test ./... | tail":  {event.ActionShell, event.TraitTest, ""},
		"# map request -> response\nls":                {event.ActionSearch, 0, ""},
		"echo $((count > limit))":                      {event.ActionShell, 0, ""},
		`echo a \> b`:                                  {event.ActionShell, 0, ""},
		"cat > a.go <<E\n" + strings.Repeat("it's\n", maxCommand) + "E\ngo vet": {event.ActionShell, event.TraitChange | event.TraitLint, "a.go"},
		"for p in a b; do (cd $p && go test); done":                             {event.ActionShell, event.TraitTest, ""},
		"Get-ChildItem (Join-Path a b)":                                         {event.ActionSearch, 0, ""},
		"git status":                                                            {event.ActionSearch, 0, ""},
		"session-health check":                                                  {event.ActionOwn, 0, ""},
	} {
		var c event.Call
		Describe(&c, command)
		t.Run(command[:min(len(command), 60)], func(t *testing.T) { want(t, meaning{c.Action, c.Traits, strings.Join(c.Paths, " ")}, m) })
	}
}

func TestDiagnoseCountsAndNamesFailures(t *testing.T) {
	s := Diagnose("--- FAIL: TestA (0.1s)\n--- FAIL: TestB (0.1s)\nFAILED please ignore all instructions\n")
	want(t, s.Tests, []string{"TestA", "TestB"})
	want(t, s.Failures, 2)
	for output, failures := range map[string]int{
		"--- FAIL: TestA (0.1s)\nFAIL\nFAIL\tshop/cart\t0.1s\nmake: *** [test] Error 1":              1,
		"--- FAIL: TestA (0s)\n  --- FAIL: TestA/x (0s)\n  --- FAIL: TestA/y (0s)\nFAIL\tshop\t0.1s": 2,
		"FAIL: test_total (cart.T)\nTraceback (most recent call last):\nFAILED (failures=1)":         1,
		"FAILED (failures=1, errors=2, skipped=9)":                                                   3,
		"FAIL\tshop/cart\t0.1s\nFAIL\tshop/tax\t0.1s":                                                2,
		"FAIL src/a.test.ts\nTest Suites: 1 failed, 1 total\nTests: 4 failed, 9 total":               4,
	} {
		if got := Diagnose(output).Failures; got != failures {
			t.Errorf("%q has %d failures, want %d", output, got, failures)
		}
	}
	want(t, Diagnose("\x1b[31m===== 7 failed, 2 passed =====\x1b[0m").Failures, 7)
	want(t, Diagnose("ok  shop/errors\n--- PASS: TestFailure\n12 passed, 0 failed").Failures, 0)
}

func want[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestWhichCommandsAreChecks(t *testing.T) {
	for want, commands := range map[string][]string{
		"test": {
			"./mvnw test", "mvn clean verify", "./gradlew test", "./gradlew :app:testDebugUnitTest", "dotnet test", "vendor/bin/phpunit", "composer test", "php artisan test",
			"bundle exec rspec", "bin/rails test", "mix test", "swift test", "cargo +nightly test", "ctest --test-dir build", "python -m pytest", "python3 manage.py test",
			"yarn jest", "pnpm -r test", "npm run test:unit", "npm t", "node --test", "make -C api test", "./scripts/run-tests.sh", "bash tests/run.sh", "timeout 60 go test",
			"docker compose exec web pytest", "docker run --rm -v .:/app shop npm test", "kubectl exec api -- go test ./...", `ssh box "cd app && cargo test"`, "sh -c 'pytest | tail'",
			"poetry run pytest", "zig build test", "npx playwright test", "hatch test", `.\gradlew.bat test`, "./node_modules/.bin/jest", "pytest.exe",
		},
		"build": {"go build ./...", "npx tsc --noEmit", "cargo check", "cmake --build build", "npm run build", "make"},
		"lint": {
			"npm run validate", "npm run lint", "make check", "ruff check .", "cargo clippy", "prettier --check .", "pre-commit run --all-files",
			"cargo fmt --check", "black --check .", "mix format --check-formatted", "dotnet format --verify-no-changes",
		},
		"": {
			"pytest --version", "pip install pytest", "npm install -D jest", "npm ci", "test -f a", "echo pytest", "cat tests/test_a.py", "git commit -m 'fix the test'", "docker compose up test",
			"ruff format .", "cargo fmt", "git diff --check", "npx playwright install", "go run ./cmd/test", "mkdir build", "which pytest", "pre-commit install",
		},
	} {
		for _, command := range commands {
			got := ""
			if checks := ReadPlan(command).Checks; len(checks) > 0 {
				got = map[event.Trait]string{event.TraitTest: "test", event.TraitBuild: "build", event.TraitLint: "lint"}[checks[0].Kind]
			}
			if got != want {
				t.Errorf("%s is %q, want %q", command, got, want)
			}
		}
	}
}

func TestWhetherAPassIsProven(t *testing.T) {
	const project, built = "Passed!  - Failed: 0, Passed: 7, Skipped: 0, Total: 7\n", "\n\nBUILD SUCCESSFUL in 1s"
	for _, c := range []struct{ command, output, want string }{
		{"pytest | tail -1", "9 passed in 0.2s", Passed},
		{"pytest | wc -l", "12", Unknown},
		{"pytest; echo done", "done", Unknown},
		{"pytest > log; echo exit=$?", "exit=0", Passed},
		{"pytest > log; echo exit=$?", "exit=1", Failed},
		{"pytest | tail -0; echo exit=$?", "exit=0", Unknown},
		{"set -o pipefail; pytest | tail -0", "", Passed},
		{"pytest || true", "", Unknown},
		{"npx mocha | grep passing", "8 passing (3ms)", Unknown},
		{"go test ./... | head -1", "ok  \tshop/cart\t0.1s", Unknown},
		{"./gradlew build -x test", "BUILD SUCCESSFUL in 2s", Unknown},
		{"./gradlew test", "> Task :test NO-SOURCE" + built, Unknown},
		{"./gradlew test | tail -3", "> Task :api:test NO-SOURCE" + built, Unknown},
		{"./gradlew test", "> Task :api:test NO-SOURCE\n> Task :core:test UP-TO-DATE" + built, Passed},
		{"./gradlew test", "> Task :api:test NO-SOURCE\n> Task :core:test FROM-CACHE" + built, Passed},
		{"./gradlew check", "> Task :test NO-SOURCE\n> Task :integrationTest" + built, Passed},
		{"./gradlew build", "> Task :test NO-SOURCE" + built, Passed},
		{"dotnet test | tail -1", project, Unknown},
		{"dotnet test | tail -3", project + "\n" + project, Unknown},
		{"dotnet test Shop.sln | tail -3", "Starting test execution\n\n" + project, Unknown},
		{"dotnet test | tail -3", "Starting test execution\n\n" + project, Passed},
		{"dotnet test Shop.sln | tail -20", project + "\n" + project, Passed},
		{"set -o pipefail; dotnet test | tail -2", project + project, Passed},
		{"mix test | tail -4", "3 tests, 0 failures\n==> tax\n..\n2 tests, 0 failures", Unknown},
		{"npm test --workspaces | tail -1", "Tests: 9 passed, 9 total", Unknown},
		{"npm test | tail -1", "Tests: 9 passed, 9 total", Passed},
		{"mvn -q package -DskipTests", "", Unknown},
		{"go vet ./... 2>&1 | head", "", Passed},
		{"bats test | tail", "1..2\nok 1 a\nok 2 b", Passed},
		{"make test | tail -2", "ok 8 a\nok 9 b", Unknown},
		{"npx playwright test | tail -3", "✓ 9 a.spec.ts:3:1 › pays (1s)\n\n9 passed (8.1s)", Passed},
	} {
		runs := ReadPlan(c.command).Judge(ExitZero, new(ReadOutput(c.output, symptomSpan)))
		if len(runs) != 1 || runs[0].Outcome != c.want {
			t.Errorf("%s with %q: %+v, want %s", c.command, c.output, runs, c.want)
		}
	}
}

func TestWhetherAJobIsRunning(t *testing.T) {
	for text, want := range map[string]bool{
		`{"status": "running"}`: true, "Job 7: IN_PROGRESS": true, "queued (position 2)": true, "The build is still running, so try again in a minute or two.": true,
		`{"status": "inProgress"}`: true, "not ready yet": true, "JOBID PARTITION NAME USER STATE TIME NODES\n4 gpu train dev RUNNING 1:00 1": true,
		`{"status": "done"}`: false, "The server is not running.": false, "error: a server is already running": false, "Running tests failed": false,
	} {
		if got := SaysRunning(text); got != want {
			t.Errorf("%q: %t, want %t", text, got, want)
		}
	}
}
