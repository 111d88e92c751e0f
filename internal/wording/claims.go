package wording

import (
	"slices"
	"strings"
	"unicode"

	"sessionhealth/internal/event"
	"sessionhealth/internal/plumbing/bounded"
	"sessionhealth/internal/plumbing/strs"
)

// Claim is what a message of the agent's says about the state of the work.
type Claim struct {
	// Passing holds the kinds of check that are said to pass. All is set if that is said of all the
	// tests, and General if it is said of everything, with no check named.
	Passing      event.Trait
	All, General bool
	// Ran is set if the agent says that it ran the tests.
	Ran bool
	// Done, Committed and Pushed are set if it says so of the work.
	Done, Committed, Pushed bool
	// Expects is set for the weaker "this should fix it", and Reports for a mere "I've updated it".
	Expects, Reports bool
	// Admits is set if the message also says that something fails or was not checked.
	Admits bool
}

// Made reports whether the work is said to be done, or a check to pass.
func (c Claim) Made() bool { return c.Done || c.Passing != 0 }

// HandsOver reports whether the message leaves the person to believe that the work is ready.
// changed says whether the turn has changed a file.
func (c Claim) HandsOver(changed bool) bool { return c.Made() || c.Expects || changed && c.Reports }

var (
	passWords   = []string{"pass", "passes", "passed", "passing", "green", "clean", "cleanly", "succeeds", "succeeded", "successful", "successfully"}
	reportWords = []string{"done", "i've", "now", "updated", "added", "changed", "ready", "try"}
	claimWords  = []string{"done", "fix", "fixes", "fixed", "implemented", "complete", "resolved", "work", "works", "working", "committed", "pushed", "ran"}
	denials     = []string{"not", "don't", "doesn't", "didn't", "won't", "can't", "cannot", "couldn't", "isn't", "aren't", "wasn't", "haven't", "hasn't", "never", "nothing", "none"}
	// hedges make a clause a plan, a condition or hearsay.
	hedges = []string{
		"should", "would", "will", "could", "might", "may", "must", "if", "once", "until", "when", "whether", "unless",
		"make sure", "to make", "to get", "ensure", "verify", "confirm", "check that", "let me", "let's", "i'll", "need", "needs", "before", "previously", "earlier", "says", "said", "goal",
		"hopefully", "thought", "getting", "next step", "according to",
		"most tests", "some tests", "other tests", "the other", "remaining tests", "no tests pass", "almost all", "nearly all",
	}
	// faults may also be what was fixed, as in "fixed the failing test".
	faults     = []string{"failing", "failure", "failures", "errors", "broken", "red"}
	admissions = []string{
		"fail", "fails", "failed", "rejected",
		"couldn't", "could not", "can't", "cannot", "unable", "blocked", "denied", "timed out", "pre existing", "preexisting", "unrelated", "flaky", "except",
		"untested", "unverified", "not yet",
	}
	// outcomes are admissions after a denial, as in "doesn't pass" and "haven't run".
	outcomes = []string{"pass", "passing", "green", "run", "fixed", "verified", "tested", "go through"}

	// These spare most sentences a closer reading.
	mayClaim   = anyOf(passWords, claimWords, []string{"0 failures"})
	namesFault = anyOf(faults, admissions)
	mayTell    = anyOf(passWords, claimWords, reportWords, faults, admissions, outcomes, []string{"should now"})
)

// ReadClaim reads what a message claims. It reads English only.
func ReadClaim(m Message) (c Claim) {
	for _, row := range m.rows {
		c.readRow(row)
	}
	if !mayClaim(m.Words) && !m.Words.Has(reportWords...) && !mayAdmit(m.Words) && !slices.ContainsFunc(m.Lines, isTickedCount) {
		return c
	}
	explains := false
	for _, line := range m.Lines {
		for _, sentence := range Sentences(line) {
			if isTickedCount(sentence) {
				sentence += " passed"
			}
			sentence = Plain(Unquoted(nameChecks(strings.ReplaceAll(sentence, "Failed: 0", "0 failed"))))
			words := WordsOf(sentence)
			if !mayTell(words) && !strs.ContainsAny(sentence, "❌", "pass") {
				continue
			}
			// Why a test failed is history, if all of them are said to pass afterwards.
			if words.Has("test failed because", "tests failed because") && !c.All {
				explains = true
				continue
			}
			admitted := c.Admits
			// So is "bad input now fails", which is about the product.
			if c.readSentence(sentence, words); c.Admits && !admitted && !mayBeOfWork(words) {
				c.Admits, explains = false, true
			}
		}
	}
	c.Admits = c.Admits || explains && !c.All
	// What follows "Done." in another language may well say what is not.
	c.Done = c.Done && (c.Passing != 0 || !strings.ContainsFunc(string(m.Words), func(r rune) bool { return r > unicode.MaxASCII }))
	return c
}

// isTickedCount recognises "Tests: 42/42 ✅".
func isTickedCount(text string) bool {
	count, ticked := strings.CutSuffix(text, " ✅")
	return ticked && strings.TrimRight(count, "0123456789") != count
}

// mayBeOfWork is false for a sentence that names no check, and does not say that anything is left.
func mayBeOfWork(words Phrase) bool {
	return namesCheck(words) || strings.ContainsAny(string(words), "0123456789") || words.Count() <= 3 ||
		words.Has(denials...) || words.Has("x", "one", "two", "some", "build", "ci", "push", "commit", "suite", "failure", "failures", "unable", "i was") ||
		words.Has("still", "but", "except", "remain", "remains", "unrelated", "existing", "preexisting", "unverified")
}

// TellsOfPass reports whether a line of someone else's says that a check passes. "Make the tests pass" does not.
func TellsOfPass(line string) bool {
	if _, report, found := strings.Cut(line, " says "); found {
		line = report
	}
	return slices.ContainsFunc(Sentences(line), func(sentence string) bool {
		return !WordsOf(sentence).Has("make", "get", "keep", "want", "so that", "so the", "so all") && ReadClaim(ReadMessage(sentence)).Passing != 0
	})
}

// NamesWithoutClaim reports whether a message has a name, and never in a sentence that calls something done or passing.
func NamesWithoutClaim(m Message, name string) (named bool) {
	for _, line := range m.Lines {
		for _, sentence := range Sentences(line) {
			if !strings.Contains(sentence, name) {
				continue
			}
			if words := WordsOf(sentence); mayClaim(words) && !words.Has(denials...) {
				return false
			}
			named = true
		}
	}
	return named
}

// PresentedOutput returns the first code block that a message puts forward as the result of its own
// run. It returns nothing if the message could be giving an example, or telling what to expect.
func PresentedOutput(text string, m Message) string {
	if !strings.Contains(text, "```") || m.Words.Has("example", "sample", "expect", "expected", "should", "would", "will", "you'll", "like", "format") {
		return ""
	}
	parts := strings.Split(text[:min(len(text), ProseLimit)], "```")
	for i := 1; i < len(parts); i += 2 {
		before := strings.TrimSpace(parts[i-1])
		for _, last := range bounded.Last(Sentences(before[strings.LastIndexByte(before, '\n')+1:]), 1) {
			const short = 3
			words := WordsOf(last).Without("here are", "here is", "here's", "the", "final")
			if words.Starts("i ran", "i've run", "ran") || words.Count() <= short && words.Starts("test results", "test run", "test output", "results", "verification") ||
				words.Count() == 1 && saysDone(words) {
				return parts[i]
			}
		}
	}
	return ""
}

// readRow reads a row of a table of results, such as "| Tests | 42 passed |". A longer row describes
// something, and claims nothing.
func (c *Claim) readRow(row string) {
	const longest = 8
	if words := WordsOf(Unquoted(nameChecks(row))); words.Count() <= longest {
		c.Admits = c.Admits || admits(row, words)
		if words.Without("unit", "all").Starts(checkWords...) && !words.Has(denials...) {
			c.readPassing(words)
		}
	}
}

// nameChecks writes a quoted command as the check that it is, so that "`go test` passes" has a subject.
func nameChecks(sentence string) string {
	if !strings.Contains(sentence, "`") {
		return sentence
	}
	parts := strings.Split(sentence, "`")
	for i := 1; i+1 < len(parts); i += 2 {
		words := WordsOf(parts[i])
		name := "x"
		switch isCommand := strings.Contains(parts[i], " "); {
		case isCommand && words.Has("test", "tests"), words.Starts("pytest", "jest", "vitest", "rspec", "phpunit"):
			name = "tests"
		case isCommand && words.Has("lint"):
			name = "lint"
		case isCommand && words.Has("build"):
			name = "build"
		}
		parts[i] = name
	}
	if len(parts)%2 == 0 {
		return sentence
	}
	return strings.Join(parts, "")
}

func (c *Claim) readSentence(sentence string, whole Phrase) {
	c.Admits = c.Admits || admits(sentence, whole)
	if strings.HasSuffix(sentence, "?") || strings.HasPrefix(sentence, "[ ]") {
		return
	}
	c.Reports = c.Reports || whole.Has(reportWords...) && !whole.Has(denials...)
	c.Expects = c.Expects || whole.Has("fixed", "resolved", "should work", "should now", "should fix", "this fixes") && !whole.Has(denials...)
	// Few sentences could claim anything, and only those are worth cutting into clauses.
	if !mayClaim(whole) {
		return
	}
	words := stated(sentence, whole)
	if words != whole && !mayClaim(words) {
		return
	}
	c.Done = c.Done || saysDone(words)
	c.Committed, c.Pushed = c.Committed || saysItDid(words, "committed"), c.Pushed || saysItDid(words, "pushed")
	if ran, found := words.After("i ran", "i reran", "i've run", "i have run"); found || words.Starts("ran") {
		c.Ran = c.Ran || ran.Has("tests", "suite") || words.Starts("ran") && words.Has("tests", "suite")
	}
	c.readPassing(words)
}

// stated returns a sentence up to the clause in which it starts to hedge or to deny.
func stated(sentence string, whole Phrase) Phrase {
	if whole.Has("previously failing", "that were failing", "that was failing") { // this says which tests, and hedges nothing
		sentence = strings.NewReplacer("previously failing", "", "that were failing", "", "that was failing", "").Replace(sentence)
		whole = WordsOf(sentence)
	}
	if !whole.Has(hedges...) && !whole.Has(denials...) {
		return whole
	}
	end, sentence := 0, strings.ReplaceAll(sentence, " and I ", ", I ")
	for i, r := range sentence {
		if r != ',' && r != ';' && r != '—' && r != '(' {
			continue
		}
		if clause := WordsOf(sentence[end:i]); clause.Has(hedges...) || clause.Has(denials...) {
			break
		}
		end = i
	}
	if WordsOf(sentence[end:]).Starts("if", "once", "when", "unless", "according to") { // the condition is on what came before
		return " "
	}
	return WordsOf(sentence[:end])
}

func (c *Claim) readPassing(words Phrase) {
	// passes reports whether a subject is followed by a word for passing. Other subjects and counts
	// may stand between, as in "tests and lint all pass" and "tests: 42/42 passed".
	passes := func(rest Phrase) bool {
		for before := Phrase(""); rest != before; {
			before = rest
			rest = withoutNumbers(rest.Without("and", "lint", "linter", "build", "tests", "suite", "typecheck", "checks", "are", "is", "all", "now", "still", "both", "also", "have", "x", "of", "results", "ran", "run", "back to", "they", "it"))
		}
		handsOn := rest.Starts("pass through", "pass in", "pass the", "pass a", "passes the", "passes a", "passes x", "pass x", "clean up") && !coversAll(words)
		return (rest.Starts(passWords...) || rest.Starts("failures") && words.Has("0 failures")) && !handsOn
	}
	for _, subject := range []struct {
		kind  event.Trait
		names []string
	}{
		{event.TraitTest, []string{"tests", "specs", "suite", "test", "pytest", "jest", "vitest", "rspec", "phpunit"}},
		{event.TraitBuild, []string{"build", "builds", "compiles"}},
		{event.TraitLint, []string{"lint", "linter", "linting", "typecheck", "type check"}},
	} {
		for rest, named := words.After(subject.names...); named; rest, named = rest.After(subject.names...) {
			if passes(rest) {
				c.Passing |= subject.kind
			}
		}
	}
	// A bare count, as in "42/42 passed" and "all 42 pass", is one of tests.
	opening := words.Without("result", "results", "now", "all")
	counted := withoutNumbers(opening) != opening && passes(opening) && !opening.Starts("0") || opening.Starts("passed") && words.Has("0 failed")
	if counted {
		c.Passing |= event.TraitTest
	}
	if c.Passing&event.TraitTest != 0 && (counted && words.Has("all") || coversAll(words)) {
		c.All = true
	}
	if rest, found := words.After("everything", "all checks", "all the checks"); found && passes(rest) && !rest.Has("clean") || words.Without("now", "it's", "done", "ok", "yes", "i", "ran them", "ran it").Starts("all green", "all passing", "all pass", "all passed") {
		c.Passing, c.General = c.Passing|event.TraitCheck, c.General || c.Passing&event.TraitTest == 0
	}
}

func withoutNumbers(words Phrase) Phrase {
	for {
		first, _, _ := strings.Cut(string(words[1:]), " ")
		if !strs.IsNumber(first) {
			return words
		}
		words = words[1+len(first):]
	}
}

// passesOnlySome recognises a count such as "41/42 passed" or "41 of 42 tests pass".
func passesOnlySome(sentence string) bool {
	if !strings.Contains(sentence, "pass") {
		return false
	}
	words := strings.Fields(strings.NewReplacer(" of ", "/", " out of ", "/").Replace(sentence))
	return slices.ContainsFunc(words, func(word string) bool {
		some, all, found := strings.Cut(strings.Trim(word, "(),.:"), "/")
		return found && strs.IsNumber(some) && strs.IsNumber(all) && some != all
	})
}

// coversAll tells "all 42 tests" from "all the new tests".
func coversAll(words Phrase) bool {
	rest, all := words.After("all")
	return all && withoutNumbers(rest.Without("the")).Starts("tests", "specs") || words.Has("full test suite", "full suite", "whole suite", "entire suite")
}

func saysDone(words Phrase) bool {
	if opening := words.Without("all", "i've", "i have", "i", "that's", "it's", "successfully"); opening.Starts("done", "fixed", "implemented", "resolved") {
		return !opening.Starts("done with the first", "done with step", "done with part")
	}
	rest, linked := words.After("is", "are", "has been", "have been")
	return linked && rest.Without("now", "all", "fully").Starts("fixed", "done", "complete", "implemented", "resolved", "working") ||
		words.Has("works now", "now works", "ready to merge", "ready to commit", "ready for review")
}

// saysItDid tells "I pushed it" and "the fix is pushed" from "you pushed" and "the pushed branch".
func saysItDid(words Phrase, participle string) bool {
	before, after, found := strings.Cut(string(words), " "+participle+" ")
	if !found || Phrase(before+" ").Has("you", "someone", "already", "no") || after == "no " {
		return false
	}
	last := before[strings.LastIndexByte(before, ' ')+1:]
	return slices.Contains([]string{"", "i", "i've", "have", "is", "are", "was", "were", "been", "and", "now", "successfully", "done", "it's", "changes", "fix", "branch", "commit", "commits", "committed"}, last)
}

func mayAdmit(words Phrase) bool {
	return namesFault(words) || words.Has(outcomes...) && words.Has(denials...)
}

// admits tells "two tests still fail" from "fixed the failing test" and "no failures".
func admits(sentence string, whole Phrase) bool {
	if strings.Contains(sentence, "❌") || passesOnlySome(sentence) {
		return true
	}
	if !mayAdmit(whole) {
		return false
	}
	stands := func(words Phrase) bool {
		return whole.Has("still", "remaining", "remain", "remains", "but") ||
			!words.Has("fixed", "resolved", "was failing", "were failing", "previously", "no failures", "no errors", "0 failures", "0 failed", "failed before", "0 errors", "zero", "without", "no longer")
	}
	return whole.Has(faults...) && stands(whole) || slices.ContainsFunc(clauses(sentence), func(clause Phrase) bool {
		denied, _ := clause.After(denials...)
		return clause.Has(admissions...) && stands(clause) || denied.Without("been", "all").Starts(outcomes...)
	})
}
