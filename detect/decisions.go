package detect

import (
	"strings"

	"sessionhealth/internal/untrusted"
)

const (
	decisionLimit = 280
	// maxPerMessage keeps one long report from pushing out every earlier decision.
	maxPerMessage = 3
)

// decisionsIn returns the first sentences that say what was chosen.
func decisionsIn(lines []string) (found []string) {
	for _, line := range lines {
		if !containsAny(strings.ToLower(line), "chos", "choos", "deci", "go with", "going with", "went with", "stick", "switch", "opt", "settl",
			"go for", "instead", "rather", "because", "deliberately", "fix", "solution", "approach") {
			continue // most lines, at a fraction of the cost
		}
		for _, sentence := range sentences(line) {
			if len(found) < maxPerMessage && decides(sentence) {
				found = append(found, untrusted.Line(plain(sentence), decisionLimit))
			}
		}
	}
	return found
}

// speakers are the ways in which the agent or the person starts to speak of their own act.
var speakers = []string{"i", "we", "i've", "we've", "i'm", "we're", "i'll", "we'll", "have", "am", "are", "will", "let me", "let's", "lets"}

var leadIns = []string{"now", "actually", "instead", "therefore", "right", "done", "good", "great", "also", "just", "ok", "okay", "so", "then", "yes", "yeah", "nah", "please"}

func decides(sentence string) bool {
	spoken := plain(unquoted(sentence))
	words := wordsOf(spoken)
	if words.count() < 4 || strings.Contains(spoken, "?") ||
		words.has("if you", "if we", "if i", "whether", "could", "might", "want me", "once you", "says", "said", "states", "reads", "according to") {
		return false
	}
	if namesApproach(spoken, words) {
		return true
	}
	for i, clause := range clauses(spoken) {
		clause = clause.without(leadIns...)
		act := clause.without(speakers...).without(leadIns...)
		if own := act != clause; (own || i == 0 || act.starts("going with", "sticking with")) && chooses(act, words, own) && !switchesBranch(sentence) {
			return true
		}
	}
	return false
}

// namesApproach recognises "Decision: …" and "The simplest fix is to …".
func namesApproach(spoken string, words phrase) bool {
	label, rest, labelled := strings.Cut(spoken, ":")
	if l := wordsOf(label); labelled && (l == " decision " || l == " decided " || l == " design decision ") {
		return wordsOf(rest).count() >= 2
	}
	after, named := words.without("the", "simplest", "cleanest", "right", "best", "proper").cut("fix", "solution", "approach")
	const shortest = 7 // fewer words than this say that there is a fix, not which
	return named && !words.starts("fix") && after.count() >= shortest && (after.starts("is to") || labelled && wordsOf(label).count()+after.count() == words.count())
}

// chooses reports whether a clause that starts at its verb makes a choice.
func chooses(act, sentence phrase, own bool) bool {
	object, chosen := act.cut("chose", "chosen", "decided to", "decided on", "decided against", "going with", "went with", "opted for", "opted to",
		"opting for", "settled on", "sticking with", "choosing", "switched to", "switching to", "switched from", "switching from", "switched back to")
	if !chosen && own {
		object, chosen = act.cut("go with", "go for", "stick with", "choose", "switch to", "deliberately")
	}
	if chosen { // "going with option 2" means nothing once the options are gone
		return object.without("option", "it", "that", "this", "a", "b", "c", "1", "2", "3", "then", "the", "first", "second", "one").count() > 0
	}
	// Setting one way against another is a choice, unless it is only about where to look.
	return own && (sentence.has("instead of", "rather than", "and instead") &&
		act.starts("use", "using", "used", "keep", "keeping", "kept", "replace", "rewrite", "revert", "store", "put", "move", "make", "implement", "pick", "picked") ||
		sentence.has("because") && act.starts("use", "using", "used", "picked", "keep", "keeping", "kept"))
}

func switchesBranch(sentence string) bool {
	object, switches := wordsOf(sentence).after("switch to", "switching to", "switched to", "switched back to")
	_, name, _ := strings.Cut(sentence, " to `")
	name, _, _ = strings.Cut(name, "`")
	return switches && (object.has("branch", "main", "master", "worktree", "directory", "folder", "tab") || strings.Contains(name, "/") && !containsAny(name, ".", "@"))
}

// answersIn returns the person's answers in the result of a question, each with its question.
func answersIn(result string) (found []string) {
	for rest := result[:min(len(result), proseLimit)]; ; {
		question, after, more := strings.Cut(rest, `"="`)
		if !more {
			return found
		}
		_, question, _ = strings.Cut(question, `"`)
		var answer string
		answer, rest, _ = strings.Cut(after, `"`)
		if !strings.HasSuffix(answer, "?") {
			found = append(found, untrusted.Line(`The person answered "`+answer+`" to: `+question, decisionLimit))
		}
	}
}

// abandons reports whether a sentence gives an approach up and says why.
func abandons(words phrase) bool {
	return words.has("because", "since", "as it", "due to") &&
		(words.has("abandon", "abandoning", "abandoned", "giving up on", "dead end", "ruled out", "ruling out", "scrapping") ||
			words.has("approach", "idea", "attempt", "strategy") &&
				words.has("won't work", "will not work", "doesn't work", "does not work", "didn't work", "can't work", "cannot work", "dropping", "reverting", "reverted"))
}
