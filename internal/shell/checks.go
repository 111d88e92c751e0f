package shell

import (
	"slices"
	"strings"
	"unicode"

	"sessionhealth/internal/event"
	"sessionhealth/internal/plumbing/strs"
	"sessionhealth/internal/shell/runners"
	"sessionhealth/internal/untrusted"
)

const (
	// taskRunners run a task that a subcommand names. Those in projectTasks run whatever the
	// project has written under that name.
	taskRunners  wordSet = " go cargo deno mix mvn mvnw gradle gradlew hatch pre-commit dotnet swift sbt lein dart flutter zig bazel stack cabal meson rails artisan manage.py ng next vite sail terraform tofu forge dbt "
	projectTasks wordSet = " npm pnpm yarn bun composer make just mise task turbo nx rake "
	// wrappers run the rest of their arguments somewhere else, after options of their own.
	wrappers wordSet = " docker docker-compose podman kubectl ssh nix nix-shell devbox direnv ddev lando vagrant conda micromamba pixi pipenv pdm hatch " +
		"xvfb-run dotenv cross-env nice coverage nyc c8 wsl "
	shells wordSet = " sh bash zsh pwsh powershell "

	// filterFlags pick some of the tests, and excludeFlags leave some out.
	filterFlags  wordSet = " -run -k -t -m -g -e -R --grep --testNamePattern --test-name-pattern --tests --only -Dtest --gtest_filter "
	excludeFlags wordSet = " --deselect --ignore -skip --skip --exclude --invert --grep-invert --testPathIgnorePatterns --exclude-group -Dmaven.test.failure.ignore "
	rerunFlags   wordSet = " --lf --last-failed --onlyFailures --only-failures --failed --rerun-failed "
	// formatters change files, unless one of the checkFlags makes a check of them.
	formatters wordSet = " fmt format black isort rustfmt gofmt prettier "
	checkFlags wordSet = " --check --check-only --check-formatted --verify-no-changes "
	// idleArguments make a tool do something other than its check.
	idleArguments wordSet = " --help -h --version version help --list -list --listTests --collect-only --co --dry-run --init linters "
)

// A check is what a step checks.
type check struct {
	kind event.Trait
	// task is the word by which its kind is known, and name the program with its task.
	task, name string
	// script is set if the project decides what it runs, and silent if it prints nothing when it passes.
	script, silent bool
}

// check returns the zero value for a step that runs none.
func (s step) check() check {
	if s.formats() && slices.ContainsFunc(s.args, checkFlags.has) {
		name := s.program
		if formatters.has(s.verb) {
			name += " " + s.verb
		}
		return check{kind: event.TraitLint, task: "format", name: name}
	}
	if slices.ContainsFunc(s.args, idleArguments.has) || s.verb == "install" && s.program == "playwright" || s.verb == "format" {
		return check{}
	}
	tasked := taskRunners.has(s.program) || projectTasks.has(s.program) || scriptRunners.has(s.program)
	c := check{name: s.program, script: projectTasks.has(s.program) || scriptRunners.has(s.program)}
	if c.kind, c.silent = runners.Named(s.program); c.kind != 0 && (s.program != "xcodebuild" || !slices.Contains(s.args, "test")) {
		c.task = s.program
		return c
	}
	if !tasked && !slices.Contains(s.args, "--check") && !wordSet(" xcodebuild cmake ").has(s.program) {
		// A script of the project's is known by its name alone.
		c.task, c.kind = taskKind(s.program)
		c.script = true
		if s.program == "test" {
			return check{}
		}
		return c
	}
	if run := slices.Index(s.args, "run"); run >= 0 && run < slices.Index(s.args, s.verb) {
		c.name += " run"
	}
	// A build tool takes several tasks, as in `mvn clean test`, and a script only its first.
	tasks := s.args
	if c.script && !wordSet(" make rake node ").has(s.program) || s.verb == "run" || s.installs() || s.program == "go" || s.program == "cargo" {
		tasks = []string{s.verb}
	}
	if s.program == "make" && s.verb == "" {
		c.task, c.kind = "build", event.TraitBuild
	}
	name := c.name
	for _, task := range tasks {
		kind, silent := runners.Named(s.program + " " + task)
		word := task
		if kind == 0 && !strings.ContainsAny(task, "= ") && !strings.HasPrefix(task, "-") && (task == s.verb || s.program != "node") {
			word, kind = taskKind(task)
		}
		if kind == 0 && c.script && task == s.verb { // as in `yarn jest`
			word = strs.BaseName(task)
			kind, _ = runners.Named(word)
		}
		if kind != 0 && (c.kind == 0 || kind == event.TraitTest && c.kind != kind) {
			c.kind, c.silent, c.task, c.name = kind, silent, word, name+" "+task
		}
	}
	return c
}

func (s step) formats() bool { return formatters.has(s.program) || formatters.has(s.verb) }

// Formats reports whether a command has a formatter rewrite files.
func Formats(command string) bool {
	return slices.ContainsFunc(parseSteps(command), func(s step) bool { return s.formats() && !s.checks() })
}

// taskKind reads the name of a task or a script, such as "test:unit" or "run_tests.sh".
func taskKind(name string) (word string, kind event.Trait) {
	if len(name) > 60 {
		return "", 0
	}
	for word := range strings.FieldsFuncSeq(name, func(r rune) bool { return strings.ContainsRune(":_-./", r) }) {
		switch word {
		case "test", "tests", "spec", "e2e":
			return strings.TrimSuffix(word, "s"), event.TraitTest
		case "build", "compile":
			return word, event.TraitBuild
		case "lint", "typecheck", "vet", "clippy", "check", "verify", "validate", "precommit":
			return word, event.TraitLint
		}
		if strings.HasSuffix(word, "Test") && unicode.IsLower(rune(word[0])) { // as Gradle names its tasks
			return word, event.TraitTest
		}
	}
	return "", 0
}

// isWide reports whether a task's name promises every check of its kind, or of all kinds.
func (c check) isWide() bool {
	last := c.name[strings.LastIndexAny(c.name, " :-_/")+1:]
	last = strings.TrimSuffix(last, ".sh")
	return c.script && wordSet(" check verify validate all ci ").has(last) || last == "precommit" || c.name == "pre-commit run"
}

func (c check) label() string { return untrusted.Line(c.name, 60) }

// unwrapped replaces each step that only carries a check, as `docker compose exec web pytest` and
// `sh -c 'pytest | tail'` do, with the steps inside it.
func unwrapped(steps []step) (inner []step) {
	if !slices.ContainsFunc(steps, step.wraps) {
		return steps
	}
	for _, s := range steps {
		carried := s.carried()
		if carried == nil {
			inner = append(inner, s)
			continue
		}
		first := len(inner)
		inner = append(inner, carried...)
		inner[first].joint, inner[first].log, inner[first].background = s.joint, s.log, s.background
	}
	return inner
}

func (s step) wraps() bool {
	if wordSet(" docker docker-compose podman kubectl ").has(s.program) {
		return slices.Contains(s.args, "exec") || slices.Contains(s.args, "run")
	}
	return wrappers.has(s.program) || shells.has(s.program) && len(s.args) > 1 && strings.HasPrefix(s.args[0], "-")
}

// carried returns the steps that a wrapper runs, if one of them is a check.
func (s step) carried() []step {
	if !s.wraps() {
		return nil
	}
	const mostOptions = 24
	for i, arg := range s.args[:min(len(s.args), mostOptions)] {
		var steps []step
		if strings.Contains(arg, " ") {
			steps = parseSteps(arg)
		} else if words := unwrap(s.args[i:]); len(words) > 0 && !strings.HasPrefix(arg, "-") {
			steps = make([]step, 1)
			steps[0].setWords(words)
			// A container or a folder may be called "test" too, so here a name alone is not enough.
			if c := steps[0].check(); c.script && c.name == steps[0].program && !strings.HasPrefix(arg, "./") {
				continue
			}
		}
		if slices.ContainsFunc(steps, step.checks) {
			return steps
		}
	}
	return nil
}

func (s step) checks() bool { return s.check().kind != 0 }

// picksTests reports whether a step runs only some of the tests, by their names or files.
func (s step) picksTests() bool {
	return s.excludesTests() || slices.ContainsFunc(s.args, func(arg string) bool {
		flag, _, _ := strings.Cut(arg, "=")
		isScript := arg == s.verb && scriptRunners.has(s.program)
		namesFile := strs.ContainsAny(arg, "::", ".test.", ".spec.", "_test.py", "_test.go", "_spec.rb", "test_") && strings.ContainsAny(arg, ".:")
		return filterFlags.has(flag) || rerunFlags.has(flag) || flag == "--filter" && !projectTasks.has(s.program) || namesFile && !isScript
	})
}

// excludesAll knows how Maven and Gradle are told to build and not to test.
func (s step) excludesAll() bool {
	i := slices.Index(s.args, "-x")
	return i >= 0 && strings.HasPrefix(s.program, "gradle") && slices.Contains(s.args[i:], "test") ||
		slices.ContainsFunc(s.args, wordSet(" -DskipTests -DskipTests=true -Dmaven.test.skip -Dmaven.test.skip=true ").has)
}

func (s step) excludesTests() bool {
	return s.excludesAll() || slices.ContainsFunc(s.args, func(arg string) bool {
		flag, value, _ := strings.Cut(arg, "=")
		return excludeFlags.has(flag) || strings.HasPrefix(arg, "not ") || flag == "-Dtest" && strings.HasPrefix(value, "!")
	})
}

// MayRunTests is false for a command that runs none, or that shows it if it does, as a commit's hook would.
func MayRunTests(command string) bool {
	steps := parseSteps(command)
	return len(steps) == 0 || slices.ContainsFunc(steps, func(s step) bool {
		if c := s.check(); c.kind != 0 {
			return c.kind == event.TraitTest || c.isWide() || c.script && c.name == s.program || scriptRunners.has(s.program) ||
				strings.HasPrefix(s.program, "gradle") || s.program == "make"
		}
		return !s.isChore() && !s.installs() && !s.formats() || s.program == "xargs"
	})
}
