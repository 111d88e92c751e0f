package wording

import (
	"slices"
	"strings"

	"sessionhealth/internal/plumbing/strs"
)

// DirectionLimit is the length of the longest direction. What is longer describes a task.
const DirectionLimit = 160

var (
	// ruleLeads start a direction that holds beyond the task at hand.
	ruleLeads = []string{"don't", "dont", "do not", "never", "always", "make sure", "ensure", "avoid", "stop", "only", "no", "keep", "remember to", "prefer"}
	// methodLeads come before the name of a way to work, as in "follow the release checklist".
	methodLeads = []string{"use", "using", "follow", "stick to"}
	// placeLeads come before the kind of branch or checkout in which to work.
	placeLeads = []string{"create", "in", "on", "from", "with"}
	places     = []string{"branch", "branches", "worktree", "worktrees"}
	politeness = append([]string{"can you", "could you", "you should", "you must", "you need to", "go ahead", "again", "now", "no", "i told you to", "i said", "yep", "sure"}, fillers...)
	assents    = []string{"yes", "yeah", "yep", "sure", "go ahead"}
)

// Said is a direction as the person gave it.
type Said struct {
	Text string
	// InPassing is set if it came with a go-ahead, or as the second half of an order.
	InPassing bool
}

// Directions returns the parts of a prompt in which the person says how to work, in their own words.
// Questions, pasted text and routine orders are left out.
func Directions(prompt string) (found []Said) {
	const most, mostLines = 6, 12
	typed := TypedLines(prompt)
	if len(typed) > mostLines { // a brief or a template, which is written down already
		return nil
	}
	for _, line := range typed {
		for _, sentence := range Sentences(line) {
			if strings.HasSuffix(sentence, "?") {
				continue
			}
			for part := range strings.SplitSeq(sentence, "..") {
				if direction := withoutPoliteness(part); len(found) < most && isDirection(direction) {
					lead, _, _ := strings.Cut(sentence, direction)
					text := withoutTask(direction)
					found = append(found, Said{text, text != direction || WordsOf(lead).Has(assents...)})
				}
			}
		}
	}
	return found
}

// withoutPoliteness drops the words that lead up to a direction, such as "ok, please".
func withoutPoliteness(text string) string {
	for {
		text = strings.Trim(text, " ,.!-")
		i := slices.IndexFunc(politeness, func(lead string) bool {
			// "No, use tabs" starts with a filler, and "no emojis" does not.
			return len(text) > len(lead) && strings.EqualFold(text[:len(lead)], lead) && (text[len(lead)] == ',' || text[len(lead)] == ' ' && lead != "no")
		})
		if i < 0 {
			return text
		}
		text = text[len(politeness[i]):]
	}
}

// withoutTask drops the order for the moment in "rebuild it and follow the release checklist".
func withoutTask(direction string) string {
	task, rest, found := strings.Cut(direction, " and ")
	if first := ReadDirection(task); found && !first.Rule && len(first.Methods) == 0 && ReadDirection(rest).Rule {
		return rest
	}
	return direction
}

func isDirection(text string) bool {
	if len(text) > DirectionLimit || text == "" || strings.Contains(text, "://") || IsRoutine(text) {
		return false
	}
	d := ReadDirection(text)
	return d.Rule && len(d.Subject) > 0 || len(d.Methods) > 0
}

// Direction is something that the person said about how to work, read once for comparing with others.
type Direction struct {
	// Rule is set if it is worded as a rule. Insists is set if that takes more than to name a way
	// to work, and Forbids if it is a ban.
	Rule, Insists, Forbids bool
	// Clauses counts its statements and orders.
	Clauses int
	// Subject holds the stems of the words that say what a rule or a method is about.
	Subject []string
	// Methods are the ways to work that it asks for by name, each as two stems.
	Methods []string
	// Pointing counts the words, such as "this", that mean nothing outside the conversation.
	Pointing int
}

// ReadDirection reads one of the texts that Directions returned.
func ReadDirection(text string) Direction {
	words := WordsOf(text)
	d := Direction{Forbids: words.Starts("don't", "dont", "do not", "never", "avoid", "stop", "no")}
	if words.Starts("i", "we", "it", "it's", "this", "that", "the", "they", "is", "are", "does", "did", "how", "why", "what", "when", "if", "should", "maybe") && !words.Has("must", "always", "never") {
		return d // an account or a question
	}
	_, states := FactIn(text)
	d.Insists = states || words.Starts(ruleLeads...) && !words.Starts("no", "keep", "only", "stop", "don't", "dont", "do not") ||
		words.Starts("no") && words.Count() <= 6 && !words.Starts("no need", "no idea", "no problem", "no worries", "no wait", "no it", "no its", "no luck", "no change", "no changes") ||
		words.Count() > 2 && SoundsBinding(text) && strings.ContainsFunc(text, func(r rune) bool { return r > 'ÿ' && r < 0x2000 || r > 0x3000 && r < 0xD800 })
	d.Rule = d.Insists || words.Starts(methodLeads...) && !words.Starts("using", "follow up")
	for _, clause := range clauses(text) {
		d.Clauses++
		if !forbids(clause) {
			d.Methods = append(d.Methods, methodsIn(clause)...)
		}
	}
	if !d.Rule && len(d.Methods) == 0 {
		return d
	}
	d.Subject = subjectOf(words)
	for word := range strings.FieldsSeq(string(words)) {
		if Phrase(" this that these those it them here above again both now ").Has(word) || strs.IsNumber(word) {
			d.Pointing++
		}
	}
	return d
}

func methodsIn(clause Phrase) (methods []string) {
	if !clause.Has(methodLeads...) && !clause.Has(places...) {
		return nil
	}
	for _, lead := range slices.Concat(methodLeads, placeLeads) {
		rest, found := clause.After(lead)
		name := strings.Fields(string(rest.Without("a", "an", "the", "our", "my")))
		if !found || len(name) < 2 {
			continue
		}
		stems := subjectOf(WordsOf(name[0] + " " + name[1]))
		isPlace := slices.Contains(places, name[1]) && Phrase(" feature new separate fresh own dedicated topic git ").Has(name[0])
		if len(stems) == 2 && (isPlace || slices.Contains(methodLeads, lead)) {
			methods = append(methods, stems[0]+" "+stems[1])
		}
	}
	return methods
}

// Repeats reports whether two rules ask for much the same.
func (d Direction) Repeats(other Direction) bool {
	common, larger := shared(d.Subject, other.Subject), max(len(d.Subject), len(other.Subject))
	smaller := min(len(d.Subject), len(other.Subject))
	return d.Rule && other.Rule && d.Forbids == other.Forbids && (common == larger || common >= 2 && 3*common >= 2*smaller && 5*common >= 2*larger)
}
