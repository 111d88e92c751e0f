package runners

import (
	"slices"

	"sessionhealth/internal/event"
)

// A tool is a test runner, a compiler or a linter, or several that print alike.
//
// Its lines are given as forms, which must match a whole line whose blanks have been collapsed. In
// a form, # is a number, ? is any one character, * is any text, and % is the name of a test.
type tool struct {
	// programs are its names, and kind is the check that it makes. With no kind, its failures may be
	// those of any check.
	programs []string
	kind     event.Trait
	// languages are those whose tests it runs, or 0 if they could be any.
	languages Languages
	// counts are closing lines whose numbers give the outcome. The next three give it outright.
	counts, passed, failed, empty []string
	// faults each tell of one failure. A passing test may log such a line too, so a closing line
	// that comes later overrules them.
	faults []string
	// started say that there were tests to run, and not how they went.
	started []string
	// inParts is set if it closes each package or file by itself, so that one pass is not the whole.
	inParts bool
	// perProject is set if it closes each project by itself, and ends with no word of those that failed.
	perProject bool
	// split is set if it counts the passes and the failures on separate lines, so that a filter can
	// show the one without the other.
	split bool
	// failsAbove is set if its passes come last, with no word of the failures that may stand above them.
	failsAbove bool
	// overrules is set if its failures are those of a run whose checks may all have passed.
	overrules bool
	// silent is set if it prints nothing when all is well.
	silent bool
}

const (
	test  = event.TraitTest
	build = event.TraitBuild
	lint  = event.TraitLint
)

// Languages is a set of ecosystems, each with test runners of its own.
type Languages uint8

const (
	golang Languages = 1 << iota
	rust
	python
	javascript
	jvm
	dotnet
	php
	ruby
	anyLanguage = ^Languages(0)
)

// tools is the table. The first form that matches a line decides it. Each row has samples in testdata.
var tools = []tool{
	// Go
	{
		programs: []string{"go test", "gotestsum", "ginkgo"}, kind: test, languages: golang, inParts: true,
		empty:  []string{"ok * [no tests to run]", "? * [no test files]"},
		passed: []string{"ok * #.#s", "ok * #.#s coverage: *", "ok * (cached)*"},
		failed: []string{"FAIL", "FAIL * #.#s", "FAIL * [build failed]", "FAIL * [setup failed]"},
		counts: []string{"DONE # tests*", "SUCCESS! -- # Passed*", "FAIL! -- # Passed*"},
		faults: []string{"--- FAIL: % (*"},
	},
	{programs: []string{"go build"}, kind: build, silent: true},
	{programs: []string{"go vet", "staticcheck"}, kind: lint, silent: true},
	{programs: []string{"golangci-lint"}, kind: lint, counts: []string{"# issues.", "# issues:"}},

	// Rust
	{
		programs: []string{"cargo test"}, kind: test, languages: rust, inParts: true,
		counts: []string{"test result: *"}, failed: []string{"error: test failed*"}, faults: []string{"test % ... FAILED"},
	},
	{programs: []string{"cargo nextest"}, kind: test, languages: rust, counts: []string{"Summary [*] # test* run: *"}, failed: []string{"error: test run failed"}},
	{
		programs: []string{"cargo build", "cargo check", "rustc"}, kind: build,
		passed: []string{"Finished * target(s) in *"}, failed: []string{"error: could not compile *"}, faults: []string{"error[E#]: *"},
	},

	// Python
	{
		programs: []string{"pytest", "py.test", "tox", "nox"}, kind: test, languages: python,
		counts: []string{"# passed* in #*", "# failed* in #*", "# error* in #.#s*", "# skipped* in #*", "# xfailed* in #*"},
		empty:  []string{"no tests ran in *", "# deselected* in #*"},
		faults: []string{"FAILED *.py::%", "ERROR *.py::%"},
	},
	{
		// "Ran 2 tests" comes before "OK" and "FAILED" alike, so Read puts the two lines together.
		programs: []string{"unittest", "nose2"}, kind: test, languages: python,
		counts: []string{"Ran # test* in #.#s OK*", "Ran # test* in #.#s FAILED*", "FAILED (failures=*", "FAILED (errors=*"},
		empty:  []string{"Ran 0 tests in *"}, faults: []string{"FAIL: % (*", "ERROR: test% (*"},
	},
	{
		programs: []string{"ruff", "mypy", "pyright", "basedpyright", "pylint", "biome"}, kind: lint,
		counts: []string{"Found # error*", "# error*, # warning*, # information*"},
		passed: []string{"All checks passed!", "Success: no issues found*"},
	},

	// JavaScript and TypeScript
	{
		programs: []string{"jest", "vitest", "pest"}, kind: test, languages: javascript | php,
		counts: []string{"Tests: # passed*", "Tests: # failed*", "Tests: # skipped*", "Tests: # todo*", "Tests: # total", "Tests # passed*", "Tests # failed*", "Tests # skipped*"},
		failed: []string{"Test Suites: # failed*", "Test Files # failed*"},
		empty:  []string{"No tests found*", "No test files found*"},
		faults: []string{"● * › %", "✕ %", "× * > %", "FAIL * > %", "FAIL *.test.*", "FAIL *.spec.*"},
	},
	{
		programs: []string{"mocha", "cypress", "ava", "karma"}, kind: test, languages: javascript, split: true,
		counts: []string{"# passing (*)", "# failing", "# test passed", "# tests passed", "# test failed", "# tests failed"},
		passed: []string{"✔ All specs passed!*", "TOTAL: # SUCCESS"}, failed: []string{"✖ # of # failed*", "TOTAL: # FAILED*"},
		faults: []string{"✘ [fail]: %"},
	},
	{programs: []string{"playwright"}, kind: test, languages: javascript, split: true, failsAbove: true, counts: []string{"# passed (*)", "# failed"}, faults: []string{"✘ # * › %"}},
	{
		programs: []string{"bun test", "deno test", "jasmine"}, kind: test, languages: javascript, split: true,
		counts: []string{"# pass", "# fail", "ok | # passed*", "FAILED | # passed*", "# spec*, # failure*"},
		empty:  []string{"error: regex * matched 0 tests*"}, faults: []string{"(fail) %", "% ... FAILED (*"},
	},
	{programs: []string{"tsc", "vue-tsc"}, kind: build, silent: true, faults: []string{"*error TS#: *"}},
	{
		programs: []string{"vite build", "next build", "webpack"}, kind: build,
		passed: []string{"✓ built in *", "✓ Compiled successfully*", "webpack * compiled successfully*"},
		failed: []string{"error during build:", "Failed to compile.", "> Build error occurred", "Error occurred prerendering page *", "webpack * compiled with # error*"},
	},
	{
		programs: []string{"eslint", "stylelint", "oxlint", "flake8", "shellcheck"}, kind: lint, silent: true,
		counts: []string{"✖ # problem* (# error*"}, faults: []string{"#:# error *", "^* SC# (*"},
	},
	{programs: []string{"svelte-check"}, kind: lint, counts: []string{"svelte-check found # error*"}},
	{programs: []string{"npm t"}, kind: test},
	{programs: []string{"prettier --check"}, kind: lint, passed: []string{"All matched files use Prettier*"}, failed: []string{"Code style issues found*"}},

	// Java, Kotlin, Scala and Clojure
	{
		programs: []string{"mvn verify", "mvn package", "mvn install", "mvnw verify", "mvnw package", "mvnw install"}, kind: test, languages: jvm,
		counts: []string{"Tests run: #, Failures: #, Errors: #, Skipped: #", "Tests run: #, Failures: #"},
		empty:  []string{"Tests are skipped.", "No tests to run."}, failed: []string{"*There are test failures*"},
		faults: []string{"%(*<<< FAILURE!", "% Time elapsed: *<<< FAILURE!", "% Time elapsed: *<<< ERROR!"},
	},
	{
		programs: []string{"gradle check", "gradlew check", "sbt test", "lein test"}, kind: test, languages: jvm,
		counts: []string{"# test* completed, # failed*", "Tests: succeeded #, failed #*", "Passed: Total #, *", "Failed: Total #, *"},
		passed: []string{"0 failures, 0 errors."},
		failed: []string{"# failures, # errors.", "> Task *est FAILED", "*There were failing tests*"}, faults: []string{"* > % FAILED", "- % ??? FAILED ???*", "FAIL in (%)*"},
	},
	{
		// Gradle names each project's task, and counts no tests unless one fails.
		kind: test, inParts: true,
		empty:   []string{"> Task *:test NO-SOURCE", "> Task *:test SKIPPED"},
		started: []string{"> Task *est", "> Task *est UP-TO-DATE", "> Task *est FROM-CACHE"},
	},
	{programs: []string{"javac", "kotlinc", "gcc", "g++", "clang", "clang++"}, kind: build, silent: true, faults: []string{"*:#: error: *", "e: *.kt*"}},

	// .NET
	{
		programs: []string{"dotnet test"}, kind: test, languages: dotnet, perProject: true,
		counts: []string{"Passed! - Failed: *", "Failed! - Failed: *"}, passed: []string{"Test Run Successful."}, failed: []string{"Test Run Failed."},
		empty: []string{"No test matches the given testcase filter*", "No test is available in *"}, faults: []string{"Failed % [*s]"},
	},
	{
		kind: test, languages: dotnet,
		counts: []string{"Test summary: total: *", "Tests Passed: #, Failed: *"}, passed: []string{"Test run summary: Passed!*"}, failed: []string{"Test run summary: Failed!*"},
	},
	{
		programs: []string{"dotnet build", "msbuild"}, kind: build,
		counts: []string{"# Error(s)"}, passed: []string{"Build succeeded*"}, failed: []string{"Build FAILED.", "Build failed with # error*"}, faults: []string{"*: error CS#: *"},
	},

	// PHP
	{
		programs: []string{"phpunit", "paratest", "codecept", "behat"}, kind: test, languages: php,
		counts: []string{"OK (# test*", "Tests: #, Assertions: *", "# scenario* (# *"}, failed: []string{"FAILURES!*", "ERRORS!"},
		empty: []string{"No tests executed!"}, faults: []string{"#) *Test::%"},
	},
	{programs: []string{"phpstan", "psalm", "phpcs"}, kind: lint, passed: []string{"[OK] No errors", "No errors found!"}, counts: []string{"[ERROR] Found # error*", "# errors found", "FOUND # ERROR*"}},

	// Ruby, Elixir and Lua
	{
		programs: []string{"rspec", "cucumber", "busted"}, kind: test, languages: ruby,
		counts: []string{"# example*, # failure*", "# runs, # assertions, *", "# tests, # assertions, *", "# success* / # failure*"},
		faults: []string{"rspec ./*:# ? %", "*Test?test_% [*]:"},
	},
	{
		programs: []string{"mix test"}, kind: test, perProject: true, // other runners close with the first of these too
		counts: []string{"# test*, # failure*", "# doctest*, # failure*", "# propert*, # failure*"}, faults: []string{"#) test % (*)"},
	},
	{programs: []string{"rubocop"}, kind: lint, counts: []string{"# file* inspected, # offense* detected*"}, passed: []string{"# file* inspected, no offenses detected"}},
	{programs: []string{"mix compile"}, kind: build, failed: []string{"Compilation error in file *"}},

	// C, C++, Swift and Dart
	{
		programs: []string{"ctest"}, kind: test, split: true,
		counts: []string{"#? tests passed, # tests failed out of #", "[ PASSED ] # test*", "# FAILED TEST*", "test cases: # | *"},
		passed: []string{"100? tests passed out of #", "All tests passed (# assertion*"}, failed: []string{"The following tests FAILED:", "Errors while running CTest"},
		empty: []string{"No tests were found!!!"}, faults: []string{"# - % (Failed)", "[ FAILED ] % (# ms)"},
	},
	{
		programs: []string{"swift test", "xcodebuild test"}, kind: test,
		counts: []string{"Executed # test*, with *"}, passed: []string{"? Test run with # test* passed after *", "?? TEST SUCCEEDED ??"},
		failed: []string{"? Test run with # test* failed after *", "?? TEST FAILED ??"}, faults: []string{"Test Case '%' failed*"},
	},
	{
		programs: []string{"swift build", "xcodebuild", "ninja", "cmake --build"}, kind: build,
		passed: []string{"Build complete!*", "?? BUILD SUCCEEDED ??"}, failed: []string{"?? BUILD FAILED ??", "ninja: build stopped: *"},
	},
	{
		programs: []string{"dart test", "flutter test"}, kind: test,
		passed: []string{"#:# +#*: All tests passed!"}, failed: []string{"#:# +#*: Some tests failed."}, empty: []string{"No tests ran."},
		faults: []string{"#:# +#*: % [E]"},
	},
	{programs: []string{"dart analyze", "flutter analyze"}, kind: lint, passed: []string{"No issues found!*"}, counts: []string{"# issue* found.*"}},

	// R, Haskell, Bazel, Zig and Julia
	{
		programs: []string{"stack test", "cabal test", "bazel test"}, kind: test,
		counts: []string{"[ FAIL # | WARN # | *"}, passed: []string{"All # tests passed*", "Executed # out of # test*: # test* pass.", "Executed # out of # test*: # test passes."},
		failed: []string{"# out of # tests failed*", "Executed # out of # test*fail*"},
	},
	{
		programs: []string{"zig test"}, kind: test,
		passed: []string{"Build Summary: #/# steps succeeded; #/# tests passed", "Testing * tests passed"},
		failed: []string{"Build Summary: * tests passed*# failed*", "ERROR: *Some tests did not pass*"},
	},

	// Terraform, Solidity and dbt
	{
		programs: []string{"terraform test", "tofu test", "forge test", "dbt test"}, kind: test,
		counts: []string{"Success! # passed, # failed*", "Failure! # passed, # failed*", "Ran # test suite*: # test* passed, # failed*"},
		passed: []string{"*Done. PASS=# WARN=# ERROR=0 *"}, failed: []string{"*Done. PASS=# WARN=# ERROR=# *"},
	},

	// The Test Anything Protocol, of Perl, Bats and Node
	{
		programs: []string{"prove", "node --test"}, kind: test, split: true,
		counts: []string{"? pass #", "? fail #"}, passed: []string{"Result: PASS"}, failed: []string{"Result: FAIL"}, empty: []string{"Result: NOTESTS"},
	},
	{programs: []string{"bats"}, kind: test, inParts: true, failsAbove: true, passed: []string{"ok # *"}, failed: []string{"not ok # - %", "not ok # %"}},

	// Hooks that are run by hand
	{programs: []string{"pre-commit run"}, kind: lint, faults: []string{"*....Failed"}},

	// A threshold that was missed, an error outside any test, a run that was cut off, and another project that failed
	{
		overrules: true, counts: []string{"Errors # error*", "# error", "# errors"},
		failed: []string{
			"FAIL Required test coverage of *", "Jest: *coverage threshold * not met: *", "ERROR: Coverage for * does not meet *", "SimpleCov failed with exit *",
			"ESLint found too many warnings*", "# uncaught exception*", "# unhandled rejection*", "# error* not a part of any test*",
			"!* KeyboardInterrupt !*", "Fatal Python error: *", "Test Run Aborted*", "Timed out waiting * for the test suite to run",
			"nox > ? *: failed", "nox > Session * failed*", "NX Running target* failed", "ERROR run failed: command*",
		},
	},

	// Any other runner, and what drives the tools
	{kind: test, counts: []string{"# passed", "# passing", "# passed, # *", "# failed, # *", "# tests passed, # *", "Passed: #, Failed: #*", "Results: # passed*"}},
	{
		passed: []string{"BUILD SUCCESS", "BUILD SUCCESSFUL in *", "congratulations :)*"},
		failed: []string{
			"BUILD FAILURE", "BUILD FAILED*", "FAILURE: Build failed*", "Failed to execute goal *", "-> [Help #]", "[Help #] http*",
			"make*: ??? *Error #", "npm ERR! *", "npm error *", "ELIFECYCLE *", "ERR_PNPM_*", "error Command failed with exit code *",
			"error: script * exited with code #", "error: Recipe * failed*", "ERROR task failed", "task: Failed to run task *", "rake aborted!", "evaluation failed :(*",
		},
		faults: []string{"*.*:#:#: *", "panic: *", "Traceback (most recent call last):", "*: command not found*"},
	},
}

// Named returns the kind of check that a program makes, or 0, and whether it passes in silence. For
// some, the name includes a subcommand, as in "go vet".
func Named(program string) (kind event.Trait, silent bool) {
	for i := range tools {
		if t := &tools[i]; slices.Contains(t.programs, program) {
			return t.kind, t.silent
		}
	}
	return 0, false
}
