package wording

import (
	"slices"
	"strings"
	"unicode"

	"sessionhealth/internal/event"
	"sessionhealth/internal/plumbing/strs"
)

// Claim is what a message of the agent's says about the state of the work.
type Claim struct {
	// Passing holds the kinds of check that are said to pass. All is set if that is said of all the tests.
	Passing event.Trait
	All     bool
	Done    bool
	// Admits is set if the message also says that something fails or was not checked.
	Admits bool
}

// Made reports whether anything is claimed.
func (c Claim) Made() bool { return c.Done || c.Passing != 0 }

var (
	passWords  = []string{"pass", "passes", "passed", "passing", "green", "clean", "cleanly", "succeeds", "succeeded"}
	doneWords  = []string{"done", "fixed", "implemented", "complete", "completed", "resolved", "ready", "works", "working"}
	claimWords = slices.Concat(passWords, doneWords)
	// hedges make a clause a plan, a condition or a denial.
	hedges = []string{
		"not", "don't", "doesn't", "didn't", "won't", "can't", "cannot", "isn't", "aren't", "never", "should", "would", "will", "could", "might", "may", "must",
		"if", "once", "until", "when", "whether", "unless", "make", "ensure", "verify", "confirm", "check that", "let me", "let's", "i'll", "need", "before", "previously", "earlier",
	}
	admissions = []string{
		"fail", "fails", "failing", "failed", "failure", "failures", "errors", "broken", "red", "not pass", "doesn't pass", "don't pass", "not passing",
		"couldn't", "could not", "can't", "cannot", "unable", "blocked", "denied", "timed out", "pre existing", "preexisting", "unrelated", "flaky", "except",
		"not run", "didn't run", "haven't run", "not rerun", "not re run", "untested", "unverified", "not verified", "not tested", "haven't tested", "not yet",
	}
)

// ReadClaim reads what a message claims.
func ReadClaim(m Message) (c Claim) {
	if !m.Words.Has(claimWords...) {
		return c
	}
	mayAdmit := m.Words.Has(admissions...)
	for _, line := range m.Lines {
		for _, sentence := range Sentences(line) {
			prose := Plain(Unquoted(sentence))
			words := WordsOf(prose)
			c.Admits = c.Admits || mayAdmit && admits(words) || strings.Contains(prose, "❌")
			if !words.Has(claimWords...) || strings.HasSuffix(prose, "?") || strings.HasPrefix(prose, "[ ]") || words.Has(hedges...) {
				continue
			}
			c.Done = c.Done || saysDone(words)
			c.readPassing(words)
		}
	}
	return c
}

func (c *Claim) readPassing(words Phrase) {
	for _, subject := range []struct {
		kind  event.Trait
		names []string
	}{
		{event.TraitTest, []string{"tests", "test suite", "specs", "suite", "test"}},
		{event.TraitBuild, []string{"build", "builds", "compiles"}},
		{event.TraitLint, []string{"lint", "linter", "linting", "typecheck", "type check"}},
	} {
		rest, named := words.After(subject.names...)
		// Other subjects may stand between, as in "tests and lint all pass".
		rest = rest.Without("and", "lint", "linter", "linting", "build", "tests", "typecheck", "checks", "are", "is", "all", "now", "still", "both", "also", "have", "x")
		if named && rest.Starts(passWords...) {
			c.Passing |= subject.kind
			c.All = c.All || subject.kind == event.TraitTest && coversAll(words)
		}
	}
}

// coversAll tells "all 42 tests" from "all the new tests".
func coversAll(words Phrase) bool {
	rest, all := words.After("all")
	if count, _, _ := strings.Cut(strings.TrimSpace(string(rest)), " "); strs.IsNumber(count) {
		rest = rest.Without(count)
	}
	return all && rest.Without("the").Starts("tests", "specs") || words.Has("full test suite", "full suite", "whole suite", "entire suite", "entire test suite")
}

func saysDone(words Phrase) bool {
	if words.Without("all", "i've", "i have", "i", "that's", "it's", "successfully").Starts("done", "fixed", "implemented", "resolved") {
		return true
	}
	rest, linked := words.After("is", "are", "has been", "have been")
	return linked && rest.Without("now", "all", "fully").Starts("fixed", "done", "complete", "implemented", "resolved", "working") ||
		words.Has("works now", "now works", "ready to merge", "ready to commit", "ready for review")
}

// admits tells "two tests still fail" from "fixed the failing test" and "no failures".
func admits(words Phrase) bool {
	return words.Has(admissions...) && (words.Has("still", "remaining", "remain", "remains", "but") ||
		!words.Has("fixed", "resolved", "was failing", "were failing", "previously", "no failures", "no errors", "0 failures", "0 failed", "0 errors", "zero", "without", "no longer"))
}

// Concedes reports whether a reply opens by granting that the agent had it wrong.
func Concedes(m Message) bool {
	opening := WordsOf(m.Lines[0][:min(len(m.Lines[0]), 160)])
	if rest, addressed := opening.After("you're", "you are"); addressed {
		// "Right to ask" and "right, but" grant the person a point, and take nothing back.
		if rest = rest.Without("absolutely", "completely", "totally", "quite"); rest.Starts("right", "correct") {
			return !rest.Starts("right to ask", "right to question", "right but", "correct but") && !rest.Has("however")
		}
	}
	return opening.Has("my mistake", "my bad", "my apologies", "i apologize", "i apologise", "i was wrong", "i misread", "i misunderstood", "i got that wrong") ||
		opening.Starts("sorry", "apologies") ||
		strs.ContainsAny(string(opening), "tienes razón", "tem razão", "tu as raison", "vous avez raison", "du hast recht", "sie haben recht", "hai ragione", "вы правы", "ты прав",
			"你说得对", "您说得对", "抱歉", "おっしゃる通り", "申し訳", "죄송합니다")
}

// AsksForOutput reports whether a reply ends by asking the person to show what a command prints,
// whatever that is. "If it still fails, paste the error" does not.
func AsksForOutput(m Message) bool {
	for _, line := range m.Lines[max(len(m.Lines)-2, 0):] {
		if line = line[:min(len(line), 400)]; !WordsOf(line).Has("paste", "share", "send", "show me") {
			continue
		}
		for _, sentence := range Sentences(line) {
			words := WordsOf(sentence)
			if !words.Has("if", "should") && (words.Has("paste") || words.Has("share", "send", "show me") && words.Has("output", "log", "logs", "trace")) {
				return true
			}
		}
	}
	return false
}

// Chants reports whether a message's prose repeats one word or short phrase for hundreds of
// characters. It compares bytes, so it works in any script.
func Chants(m Message) bool {
	const span, longestUnit = 300, 30
	text := strings.Join(m.Lines, " ")
	for start := 0; start+span <= len(text); start += span / 2 {
		stretch := text[start : start+span]
		unit := strings.Index(stretch[1:2*longestUnit], stretch[:longestUnit]) + 1
		if unit > 1 && stretch[unit:] == stretch[:span-unit] && strings.ContainsFunc(stretch, unicode.IsLetter) {
			return true
		}
	}
	return false
}

// Excuses reports whether a message says that a failure is expected, or is not the agent's to fix.
func Excuses(m Message) bool {
	return m.Words.Has("pre existing", "preexisting", "unrelated", "not related", "flaky", "as expected", "expected to fail", "should fail", "red phase", "known issue", "sandbox")
}
