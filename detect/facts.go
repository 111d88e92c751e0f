package detect

import (
	"slices"
	"strings"
)

const constraintLabel = "CONSTRAINT: "

var fillers = []string{"please", "also", "just", "ok", "okay", "so", "and", "but", "then", "yes", "yeah", "oh", "hmm", "well", "remember", "let's", "lets"}

// factIn returns the kind of fact that a sentence of the person's states, if it states one.
func factIn(sentence string) (prefix string, found bool) {
	words := wordsOf(unquoted(sentence))
	switch {
	case words.starts("oh no"), words.without(fillers...).starts("can you", "could you", "would", "how", "why", "what", "should", "is", "are", "maybe"):
		return "", false
	case words.count() < 3 && !words.starts("never", "don't") || strings.HasSuffix(strings.TrimRight(sentence, ")"), "?"):
		return "", false
	case constrains(sentence, words):
		return constraintLabel, true
	case corrects(sentence, words.without(fillers...)):
		return "CORRECTION: ", true
	}
	return "", false
}

// listedConstraints returns the items that the person put under "Constraints" or "Rules".
// Only the first word will do as a Markdown heading, since pasted documents have rules too.
func listedConstraints(text string, typed []string) (items []string) {
	listing := false
	for _, line := range spokenLines(text) {
		item, listed := cutListMarker(line)
		if listing && listed {
			items = append(items, item)
			continue
		}
		if _, announces := announcesPaste(line); announces || looksPasted(line) {
			break
		}
		words := wordsOf(line)
		listing = words == " constraints " || slices.Contains(typed, line) && strings.HasSuffix(line, ":") && words.count() <= 4 && words.has("constraints", "rules")
	}
	return items
}

func constrains(sentence string, words phrase) bool {
	if words.has("must", "mustn't", "should never", "should always", "off limits", "under no circumstances", "not allowed to",
		"i don't want", "we don't want", "i do not want", "from now on") && !words.has("must have been", "must be a", "must be some", "must've") {
		return true
	}
	if words.has("without changing", "without touching", "without modifying", "without breaking") && !words.starts("i", "we", "it", "the", "this", "that") {
		return true // an order, and not an account of what happened
	}
	if rest, should := words.after("should"); should && !rest.starts("have", "work", "be fine", "be able", "be enough", "help", "i", "we") &&
		!words.has("think", "feel", "seems", "maybe", "wonder", "believe", "guess", "if", "where", "whether", "but that") {
		return true
	}
	return slices.ContainsFunc(clauses(unquoted(sentence)), func(clause phrase) bool {
		c := clause.without(fillers...)
		if rest, negative := c.cut("don't", "dont", "do not", "never", "you may not", "you should not", "you shouldn't"); negative {
			// "Don't know" and "never mind" only leave out the I.
			return rest.count() > 0 && !rest.starts("know", "think", "like", "see", "understand", "care", "mind", "worry", "remember",
				"have", "get", "seem", "work", "seen", "really", "quite", "even", "happened", "exist")
		}
		if rest, always := c.cut("always"); always {
			return !rest.starts("the", "a", "fails", "seems", "happens", "returns", "shows")
		}
		if c.starts("leave") && c.has("alone", "untouched", "unchanged") || c.starts("use") && c.has("only") {
			return true
		}
		return c.starts("avoid", "important", "no external", "no breaking", "make sure", "ensure", "only use", "use only", "only touch", "only change", "only edit", "only modify",
			"no need to", "stick to", "stick with", "constraint", "no new", "keep it", "keep the", "keep all", "keep everything", "stop using")
	})
}

func corrects(sentence string, words phrase) bool {
	if rest, no := words.cut("no", "nope"); no {
		refusal := containsAny(strings.ToLower(sentence), "no,", "no -", "no.", "nope") || rest.starts("i", "i'm", "im", "it's", "its", "not", "use", "we", "that's")
		return refusal && rest.count() >= 3 && !rest.has("see", "still") // those only report a result
	}
	if rest, actually := words.cut("actually"); actually {
		return rest.without(fillers...).starts("use", "make", "keep", "put", "go", "switch", "call", "name", "it should", "we should", "we need", "i want")
	}
	return words.starts("i meant", "i said", "i told you", "i asked for", "that's wrong", "that's not", "that is wrong", "that is not", "correction", "wrong") ||
		words.starts("use") && words.has("not", "instead")
}
