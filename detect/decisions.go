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
			"instead", "rather", "because", "since", " over ") {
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
var speakers = []string{"i", "we", "i've", "we've", "i'm", "we're", "i'll", "we'll", "i'd", "have", "am", "are", "will", "let me"}

var leadIns = append([]string{"now", "actually", "instead", "therefore", "right", "done", "good", "great"}, fillers...)

func decides(sentence string) bool {
	spoken := unquoted(sentence)
	words := wordsOf(spoken)
	if words.count() < 4 || strings.Contains(spoken, "?") || words.has("if you", "if we", "whether", "could", "might", "want me", "once you") ||
		words.has("says", "said", "states", "reads", "according to") {
		return false
	}
	if label, rest, found := strings.Cut(plain(spoken), ":"); found && wordsOf(rest).count() >= 2 {
		if l := wordsOf(label); l == " decision " || l == " decided " || l == " design decision " {
			return true
		}
	}
	for i, clause := range clauses(spoken) {
		c := clause.without(leadIns...)
		act := c.without(speakers...).without(leadIns...)
		if (act != c || i == 0 || c.starts("going with", "sticking with")) && chooses(act, words, clause.has("let's", "lets") || act != c) {
			return true
		}
	}
	return false
}

// chooses reports whether a clause that starts at its verb makes a choice.
func chooses(act, sentence phrase, firstPerson bool) bool {
	if object, ok := act.cut("switched to", "switching to", "switch to", "switched from", "switching from", "switched back to"); ok {
		return object.count() > 0 && !object.has("branch", "main", "master", "worktree", "directory", "folder", "tab", "mode") &&
			(firstPerson || !act.starts("switch"))
	}
	if object, ok := act.cut("chose", "chosen", "decided to", "decided on", "decided against", "going with", "went with",
		"opted for", "opted to", "opting for", "settled on", "sticking with", "choosing"); ok {
		return object.count() > 0
	}
	if !firstPerson {
		return false
	}
	reasoned := sentence.has("instead of", "rather than", "because", "since", "over")
	return act.starts("go with", "stick with", "choose") || reasoned && act.starts("use", "using", "used", "picked", "keep", "keeping", "kept")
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
		found = append(found, untrusted.Line(`The person answered "`+answer+`" to: `+question, decisionLimit))
	}
}

// abandons reports whether a sentence gives an approach up and says why.
func abandons(words phrase) bool {
	return words.has("because", "since", "as it", "due to") &&
		(words.has("abandon", "abandoning", "abandoned", "giving up on", "dead end", "ruled out", "ruling out", "scrapping") ||
			words.has("approach", "idea", "attempt", "strategy") &&
				words.has("won't work", "will not work", "doesn't work", "does not work", "didn't work", "can't work", "cannot work", "dropping", "reverting", "reverted"))
}
