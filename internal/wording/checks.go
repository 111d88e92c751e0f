package wording

import (
	"slices"
	"strings"

	"sessionhealth/internal/plumbing/strs"
)

// A Topic is a kind of check, as a person names it.
type Topic struct {
	Name string
	// words are what the person calls it, and programs are parts of the names of its commands.
	words, programs []string
	// chore is set if nothing but its complaints could be meant by "fix the …".
	chore bool
}

// Topics lists the kinds of check.
var Topics = []Topic{
	{"lint", []string{"lint", "lints", "linter", "linters", "linting"}, []string{"lint", "ruff", "clippy"}, true},
	{"typecheck", []string{"typecheck", "type check", "type checks", "type checking", "type error", "type errors"}, []string{"typecheck", "type-check", "tsc", "mypy", "pyright"}, true},
	{"build", []string{"build"}, []string{"build", "compile"}, false},
	{"test", []string{"test", "tests", "unit tests", "test suite", "specs"}, []string{"test", "spec", "jest", "mocha", "tox", "phpunit"}, false},
}

// RunBy reports whether a check of that name is of this kind.
func (t Topic) RunBy(check string) bool { return strs.ContainsAny(check, t.programs...) }

// ReportedCheck returns the name of the Topic whose failure a prompt opens by reporting, or nothing.
func ReportedCheck(prompt string) string {
	line, rest, _ := strings.Cut(prompt[:min(len(prompt), 1000)], "\n")
	// A task runner puts the task's name in front of what it passes on, as in "[lint:go] a.go:3:1: …".
	if label, _, found := strings.Cut(strings.TrimPrefix(line, "["), "] "); found && line[0] == '[' && !strings.Contains(label, " ") {
		return reportedBy(WordsOf(label), line+"\n"+rest)
	}
	for _, sentence := range Sentences(line[:min(len(line), 200)]) {
		for _, clause := range clauses(sentence) {
			if i := slices.IndexFunc(Topics, func(t Topic) bool { return t.isReportedIn(clause) }); i >= 0 {
				return Topics[i].Name
			}
		}
	}
	return ""
}

// reportedBy leaves out a pasted test, since it is mostly one that only the person can run.
func reportedBy(label Phrase, output string) string {
	for _, topic := range Topics {
		if topic.chore && label.Starts(topic.words...) && strs.ContainsAny(strings.ToLower(output), "error", "fail", "issues", "problem") {
			return topic.Name
		}
	}
	return ""
}

// isReportedIn recognises "the build is broken" and "fix the lint errors". "The e2e tests fail" is
// about some other check than the usual one.
func (t Topic) isReportedIn(clause Phrase) bool {
	if !clause.Has(t.words...) {
		return false
	}
	clause = clause.Without(fillers...).Without("can you", "could you", "please", "now", "ci says", "ci")
	if state, named := clause.Without("the", "some", "all").Cut(t.words...); named {
		state = state.Without("is", "are", "now", "still", "job", "step", "check", "checks")
		return state.Starts("fail", "fails", "failed", "failing", "broken", "broke", "red", "complains", "doesn't pass", "don't pass", "not passing") ||
			t.chore && state.Starts("error", "errors", "issues", "warnings", "failure", "failures")
	}
	object, asked := clause.Cut("fix", "check", "look at", "there are", "there is", "there's", "i get", "i'm getting", "you broke")
	state, named := object.Without("the", "these", "this", "a", "some", "all", "failing", "remaining").Cut(t.words...)
	faulty := state.Starts("error", "errors", "issue", "issues", "warnings", "failure", "failures") || object.Has("failing", "type error", "type errors") || clause.Starts("you broke")
	return asked && named && (faulty || t.chore && clause.Starts("fix") && !state.Starts("config", "rule", "rules", "script", "task", "setup"))
}
