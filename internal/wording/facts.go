package wording

import (
	"slices"
	"strings"

	"sessionhealth/internal/plumbing/strs"
)

// ConstraintLabel starts a fact that is a rule for the work.
const ConstraintLabel = "CONSTRAINT: "

var fillers = []string{"please", "also", "just", "ok", "okay", "so", "and", "but", "then", "yes", "yeah", "oh", "hmm", "well", "remember", "let's", "lets"}

// FactIn returns the kind of fact that a sentence of the person's states, if it states one.
func FactIn(sentence string) (prefix string, found bool) {
	words := WordsOf(Unquoted(sentence))
	switch {
	case words.Starts("oh no"), words.Without(fillers...).Starts("can you", "could you", "could we", "would", "how", "why", "what", "should", "is", "are", "maybe"):
		return "", false
	case words.Count() < 3 && !words.Starts("never", "don't") || strings.HasSuffix(strings.TrimRight(sentence, ")"), "?"):
		return "", false
	case constrains(sentence, words):
		return ConstraintLabel, true
	case corrects(sentence, words.Without(fillers...)):
		return "CORRECTION: ", true
	}
	return "", false
}

// ListedConstraints returns the items that the person put under "Constraints" or "Rules".
// Only the first word will do as a Markdown heading, since pasted documents have rules too.
func ListedConstraints(text string, typed []string) (items []string) {
	listing := false
	for _, line := range ProseLines(text) {
		item, listed := CutListMarker(line)
		if listing && listed {
			items = append(items, item)
			continue
		}
		if _, announces := announcesPaste(line); announces || LooksPasted(line) {
			break
		}
		words := WordsOf(line)
		listing = words == " constraints " || slices.Contains(typed, line) && strings.HasSuffix(line, ":") && words.Count() <= 4 && words.Has("constraints", "rules")
	}
	return items
}

func constrains(sentence string, words Phrase) bool {
	if words.Has("must", "mustn't", "should never", "should always", "off limits", "under no circumstances", "not allowed to",
		"i don't want", "we don't want", "i do not want", "from now on") && !words.Has("must have been", "must be a", "must be some", "must've") {
		return true
	}
	if words.Has("without changing", "without touching", "without modifying", "without breaking") && !words.Starts("i", "we", "it", "the", "this", "that") {
		return true // an order, and not an account of what happened
	}
	return slices.ContainsFunc(clauses(Unquoted(sentence)), func(clause Phrase) bool {
		c := clause.Without(fillers...)
		if rest, negative := c.Cut("don't", "dont", "do not", "never", "you may not", "you should not", "you shouldn't"); negative {
			// "Don't know" and "never mind" only leave out the I.
			return rest.Count() > 0 && !rest.Starts("know", "think", "like", "see", "understand", "care", "mind", "worry", "remember",
				"have", "get", "seem", "work", "seen", "really", "quite", "even", "happened", "exist")
		}
		if rest, always := c.Cut("always"); always {
			return !rest.Starts("the", "a", "fails", "seems", "happens", "returns", "shows")
		}
		if c.Starts("leave") && c.Has("alone", "untouched", "unchanged") || c.Starts("use") && c.Has("only") {
			return true
		}
		// "Keep it short for now" is about the task at hand, and means nothing once that is over.
		if words.Has("would", "for now") || c.Starts("keep it", "make sure it", "make sure it's", "ensure it", "make sure this", "ensure this") {
			return false
		}
		return c.Starts("avoid", "important", "no external", "no breaking", "make sure", "ensure", "only use", "use only", "only touch", "only change", "only edit", "only modify",
			"no need to", "stick to", "stick with", "constraint", "no new", "keep the", "keep all", "keep everything", "stop using")
	})
}

func corrects(sentence string, words Phrase) bool {
	if rest, no := words.Cut("no", "nope"); no {
		refusal := strs.ContainsAny(strings.ToLower(sentence), "no,", "no -", "no.", "nope") || rest.Starts("i", "i'm", "im", "it's", "its", "not", "use", "we", "that's")
		return refusal && rest.Count() >= 3 && !rest.Has("see", "still") // those only report a result
	}
	if rest, actually := words.Cut("actually"); actually {
		return rest.Without(fillers...).Starts("use", "make", "keep", "put", "go", "switch", "call", "name", "it should", "we should", "we need", "i want")
	}
	if words.Starts("that's wrong", "that's not", "that is wrong", "that is not", "wrong") {
		const fewest = 4 // "that's not what I asked for" does not say what was
		return len(subjectOf(words)) >= fewest
	}
	return words.Starts("i meant", "i said", "i told you", "i asked for", "correction") ||
		words.Starts("use") && words.Has("not", "instead")
}
