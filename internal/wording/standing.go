package wording

import (
	"slices"
	"strings"

	"sessionhealth/internal/plumbing/strs"
)

// emptyWords say nothing of what a rule or a decision is about.
const emptyWords Phrase = " a an the any all some this that these those it its it's them they their our your my i i'm i'll i've we we'll we're we've you you're me us " +
	"is are was were be been being am do does did don't dont doesn't not no never always must mustn't should shouldn't may can can't cannot will would have has had " +
	"to of in on at for from with without by as into about and or but so if then than when now yet still just also only please ok okay yes yeah actually again anymore " +
	"let let's lets go going went ahead use using used make sure ensure avoid keep need want chose chosen choose decided decision switch switched switching " +
	"instead rather stick sticking fix solution approach option simplest cleanest proper best constraint correction rejected rule longer free feel fine allowed "

// subjectOf returns the stems of the words that say what a sentence is about. Its reason is left
// out, since two choices may well have the same one.
func subjectOf(words Phrase) (stems []string) {
	statement, _, _ := strings.Cut(string(words), " because ")
	for word := range strings.FieldsSeq(statement) {
		if emptyWords.Has(word) {
			continue
		}
		for _, ending := range []string{"ing", "ed", "es", "s", "e"} {
			if stem, found := strings.CutSuffix(word, ending); found && len(stem) >= 3 {
				word = stem
				break
			}
		}
		if n := len(word); n > 3 && word[n-1] == word[n-2] { // "committing" and "commit"
			word = word[:n-1]
		}
		if !slices.Contains(stems, word) {
			stems = append(stems, word)
		}
	}
	return stems
}

func shared(a, b []string) (n int) {
	for _, stem := range a {
		if slices.Contains(b, stem) {
			n++
		}
	}
	return n
}

func forbids(words Phrase) bool {
	return words.Has("don't", "dont", "not", "never", "no", "mustn't", "shouldn't", "can't", "cannot", "avoid", "without", "stop", "off limits", "alone", "untouched")
}

func permits(words Phrase) bool {
	return words.Has("you may", "you can", "we can", "feel free", "go ahead and", "allowed", "is fine", "are fine", "it's fine", "is ok", "it's ok", "is okay", "fine to", "ok to", "okay to")
}

func retracts(words Phrase) bool {
	return words.Has("no longer", "anymore", "any more", "never mind", "scratch", "disregard", "lifted", "lifting", "changed my mind", "take back", "take that back") ||
		words.Has("forget", "ignore", "drop") && words.Has("rule", "constraint", "restriction", "said", "earlier", "about") && !forbids(words)
}

// replaced returns what a sentence puts aside in favour of something else.
func replaced(words Phrase) []string {
	const span = 4
	rest, found := words.After("instead of", "rather than", "switched from", "switching from", "switch from", "away from", "not use", "don't use", "stop using",
		"reverting", "reverted", "revert", "abandon", "abandoning", "dropping", "replace", "replacing")
	if !found {
		if rest, found = words.After("not"); !found || !words.Without(fillers...).Without("no", "actually").Starts("use") {
			return nil
		}
	}
	object := strings.Fields(string(rest))
	if end := slices.IndexFunc(object, func(w string) bool { return Phrase(" to with for in because and ").Has(w) }); end >= 0 {
		object = object[:end]
	}
	return subjectOf(WordsOf(strings.Join(object[:min(len(object), span)], " ")))
}

// Lift is a sentence of the person's that could take an earlier rule back.
type Lift struct {
	// Outright is set if it says so. "Now push" lifts "Don't push", but most sentences with "now"
	// only start the next task.
	Outright bool

	words           Phrase
	subject, aside  []string
	retracts, fixes bool
	// allowed has the subject of each clause that permits something, and ordered of each with "now".
	allowed, ordered [][]string
}

// ReadLift returns nil for a sentence that can lift nothing, as most cannot.
func ReadLift(sentence string) *Lift {
	if strings.HasSuffix(sentence, "?") {
		return nil
	}
	words := WordsOf(sentence)
	l := &Lift{words: words, aside: replaced(words), retracts: retracts(words), fixes: corrects(sentence, words.Without(fillers...))}
	l.Outright = permits(words) || l.retracts || l.fixes || len(l.aside) > 0 || words.Has("instead")
	if !l.Outright && !words.Has("now") {
		return nil
	}
	for _, clause := range clauses(sentence) {
		switch {
		case forbids(clause):
		case permits(clause):
			l.allowed = append(l.allowed, subjectOf(clause))
		case clause.Has("now"):
			l.ordered = append(l.ordered, subjectOf(clause))
		}
	}
	if l.subject = slices.Concat(l.ordered...); l.Outright {
		l.subject = subjectOf(words)
	}
	return l
}

// Lifts reports whether the sentence takes a rule back. It asks for most of the rule's subject,
// since a rule that is wrongly dropped does as much harm as one that is wrongly kept.
func (l *Lift) Lifts(rule string) bool {
	if l == nil || !strs.ContainsAny(strings.ToLower(rule), l.subject...) {
		return false
	}
	// A rule is often one clause of a longer request.
	earlier, parts := WordsOf(rule), clauses(rule)
	if i := slices.IndexFunc(parts, func(clause Phrase) bool { return forbids(clause) && len(subjectOf(clause)) > 0 }); i >= 0 {
		earlier = parts[i]
	}
	if before, _, found := strings.Cut(string(earlier), " until "); found { // that only says when it ends
		earlier = Phrase(before + " ")
	}
	subject := subjectOf(earlier)
	common := shared(subject, l.subject)
	half := 2*common >= len(subject)
	switch {
	case common == 0:
		return false
	case l.retracts:
		return half
	case forbids(earlier):
		return slices.ContainsFunc(l.allowed, func(named []string) bool { return 2*shared(subject, named) > len(subject) }) ||
			slices.ContainsFunc(l.ordered, func(named []string) bool { return shared(subject, named) == len(subject) })
	}
	opposite := l.Outright && forbids(l.words) && common == len(subject)
	return opposite || shared(subject, l.aside) > 0 || half && (l.fixes || l.words.Has("instead"))
}

// Choice is a decision, read once for comparing with others.
type Choice struct {
	// subject is what it is about, and aside what it gives up.
	subject, aside []string
	switches       bool
}

// ReadChoice reads a sentence that says what was chosen.
func ReadChoice(sentence string) Choice {
	words := WordsOf(sentence)
	return Choice{subjectOf(words), replaced(words), words.Has("instead", "actually", "switch", "switched", "switching")}
}

// Changes reports whether the choice says that it replaces something.
func (c Choice) Changes() bool { return c.switches || len(c.aside) > 0 }

// Reverses reports whether the choice gives up what an earlier one took, or switches on its subject.
func (c Choice) Reverses(earlier Choice) bool {
	givenUp := shared(earlier.subject, c.aside) - shared(earlier.aside, c.aside)
	if givenUp > 0 && 2*givenUp >= len(c.aside) {
		return true
	}
	common := shared(earlier.subject, c.subject)
	return c.switches && len(c.aside) == 0 && common > 0 && 2*common >= min(len(earlier.subject), len(c.subject))
}

// Restates reports whether the choice is about so much the same as an earlier one that it says
// that again, or overrules it without saying so.
func (c Choice) Restates(earlier Choice) bool {
	const plenty = 3
	common := shared(earlier.subject, c.subject)
	return common >= plenty && 3*common >= min(len(earlier.subject), len(c.subject))
}

// Agrees reports whether a prompt opens by accepting what the agent said.
func Agrees(prompt string) bool {
	return WordsOf(prompt[:min(len(prompt), 80)]).Starts("yes", "yeah", "yep", "ok", "okay", "sure", "agreed", "go ahead", "do it", "sounds good")
}

// Proposes reports whether a decision only names a fix, which the person may yet turn down.
func Proposes(decision string) bool {
	return WordsOf(decision).Without("the", "simplest", "cleanest", "right", "best", "proper").Starts("fix", "solution", "approach")
}

// Narrates reports whether a decision only says how the agent is going about the step at hand.
func Narrates(decision string) bool {
	words := WordsOf(decision)
	return words.Has("i'm switching", "i'm using", "i'm keeping", "i'll use", "i'll keep", "let me") && !words.Has("instead of")
}

// Declines reports whether a prompt opens by turning down what the agent said.
func Declines(prompt string) bool {
	words := WordsOf(prompt[:min(len(prompt), 80)]).Without("oh", "hmm", "well", "please")
	return words.Starts("but", "no", "nope", "nah", "don't", "dont", "do not", "stop", "wait", "undo", "revert") && !words.Starts("no problem", "no worries", "don't forget")
}

// IsRoutine reports whether a prompt is made only of go-aheads and chores, such as "ok, commit it".
func IsRoutine(text string) bool {
	words := strings.Fields(string(WordsOf(text[:min(len(text), 100)])))
	return len(text) <= 60 && !slices.ContainsFunc(words, func(w string) bool { return !routineWords.Has(w) })
}

// SoundsBinding reports whether a text has a word of obligation in one of the commoner languages.
// It is too loose to make a fact. It only says what to keep when not everything fits.
func SoundsBinding(text string) bool {
	return WordsOf(text).Has(
		"must", "never", "always", "don't", "dont", "do not", "should", "shouldn't", "only", "avoid", "important", "required", "make sure", "ensure", "without", "no need", "prefer",
		"nunca", "siempre", "jamás", "debe", "debes", "prohibido", "no uses", "no toques", "sempre", "não", "deve", "jamais", "toujours", "pas", "doit",
		"niemals", "nie", "immer", "nicht", "kein", "keine", "muss", "mai", "non", "не", "никогда", "всегда", "нельзя", "только",
	) || strs.ContainsAny(text, "不要", "不能", "不得", "不许", "必须", "必須", "禁止", "严禁", "务必", "只能", "ないで", "必ず", "絶対", "하지 마", "반드시", "금지", "절대")
}
