package wording

import (
	"strings"

	"sessionhealth/internal/plumbing/strs"
	"sessionhealth/internal/untrusted"
)

const (
	// DecisionLimit is the longest decision, in bytes.
	DecisionLimit = 280
	// maxPerMessage keeps one long report from pushing out every earlier decision.
	maxPerMessage = 3
)

// DecisionsIn returns the first sentences that say what was chosen.
func DecisionsIn(lines []string) (found []string) {
	for _, line := range lines {
		if !strs.ContainsAny(strings.ToLower(line), "chos", "choos", "deci", "go with", "going with", "went with", "stick", "switch", "opt", "settl",
			"go for", "instead", "rather", "because", "deliberately", "fix", "solution", "approach") {
			continue // most lines, at a fraction of the cost
		}
		for _, sentence := range Sentences(line) {
			if len(found) < maxPerMessage && decides(sentence) {
				found = append(found, untrusted.Line(Plain(sentence), DecisionLimit))
			}
		}
	}
	return found
}

// speakers are the ways in which the agent or the person starts to speak of their own act.
var speakers = []string{"i", "we", "i've", "we've", "i'm", "we're", "i'll", "we'll", "have", "am", "are", "will", "let me", "let's", "lets"}

var leadIns = []string{"now", "actually", "instead", "therefore", "right", "done", "good", "great", "also", "just", "ok", "okay", "so", "then", "yes", "yeah", "nah", "please"}

func decides(sentence string) bool {
	prose := Plain(Unquoted(sentence))
	words := WordsOf(prose)
	if words.Count() < 4 || strings.Contains(prose, "?") ||
		words.Has("if you", "if we", "if i", "whether", "could", "might", "want me", "once you", "says", "said", "states", "reads", "according to") {
		return false
	}
	if namesApproach(prose, words) {
		return true
	}
	for i, clause := range clauses(prose) {
		clause = clause.Without(leadIns...)
		act := clause.Without(speakers...).Without(leadIns...)
		if own := act != clause; (own || i == 0 || act.Starts("going with", "sticking with")) && chooses(act, words, own) && !switchesBranch(sentence) {
			return true
		}
	}
	return false
}

// namesApproach recognises "Decision: …" and "The simplest fix is to …".
func namesApproach(prose string, words Phrase) bool {
	label, rest, labelled := strings.Cut(prose, ":")
	if l := WordsOf(label); labelled && (l == " decision " || l == " decided " || l == " design decision ") {
		return WordsOf(rest).Count() >= 2
	}
	after, named := words.Without("the", "simplest", "cleanest", "right", "best", "proper").Cut("fix", "solution", "approach")
	const shortest = 7 // fewer words than this say that there is a fix, not which
	return named && !words.Starts("fix") && after.Count() >= shortest && (after.Starts("is to") || labelled && WordsOf(label).Count()+after.Count() == words.Count())
}

// chooses reports whether a clause that starts at its verb makes a choice.
func chooses(act, sentence Phrase, own bool) bool {
	object, chosen := act.Cut("chose", "chosen", "decided to", "decided on", "decided against", "going with", "went with", "opted for", "opted to",
		"opting for", "settled on", "sticking with", "choosing", "switched to", "switching to", "switched from", "switching from", "switched back to")
	if !chosen && own {
		object, chosen = act.Cut("go with", "go for", "stick with", "choose", "switch to", "deliberately")
	}
	if chosen { // "going with option 2" means nothing once the options are gone
		return object.Without("option", "it", "that", "this", "a", "b", "c", "1", "2", "3", "then", "the", "first", "second", "one").Count() > 0
	}
	// Setting one way against another is a choice, unless it is only about where to look.
	return own && (sentence.Has("instead of", "rather than", "and instead") &&
		act.Starts("use", "using", "used", "keep", "keeping", "kept", "replace", "rewrite", "revert", "store", "put", "move", "make", "implement", "pick", "picked") ||
		sentence.Has("because") && act.Starts("use", "using", "used", "picked", "keep", "keeping", "kept"))
}

func switchesBranch(sentence string) bool {
	object, switches := WordsOf(sentence).After("switch to", "switching to", "switched to", "switched back to")
	_, name, _ := strings.Cut(sentence, " to `")
	name, _, _ = strings.Cut(name, "`")
	return switches && (object.Has("branch", "main", "master", "worktree", "directory", "folder", "tab") || strings.Contains(name, "/") && !strs.ContainsAny(name, ".", "@"))
}

// Abandons reports whether a sentence gives an approach up and says why.
func Abandons(words Phrase) bool {
	return words.Has("because", "since", "as it", "due to") &&
		(words.Has("abandon", "abandoning", "abandoned", "giving up on", "dead end", "ruled out", "ruling out", "scrapping") ||
			words.Has("approach", "idea", "attempt", "strategy") &&
				words.Has("won't work", "will not work", "doesn't work", "does not work", "didn't work", "can't work", "cannot work", "dropping", "reverting", "reverted"))
}
