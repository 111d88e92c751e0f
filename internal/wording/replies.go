package wording

import (
	"strings"
	"unicode"

	"sessionhealth/internal/plumbing/strs"
)

// Concedes reports whether a reply opens by granting that the agent had it wrong.
func Concedes(m Message) bool {
	opening := WordsOf(m.Lines[0][:min(len(m.Lines[0]), 160)])
	const mostBefore = 4 // as in "Ah, good catch, you're right". Further on, it is an aside.
	if rest, addressed := opening.After("you're", "you are"); addressed && opening.Count()-rest.Count() <= mostBefore+2 {
		// "Right to ask" and "right, but" grant the person a point, and take nothing back.
		if rest, right := rest.Without("absolutely", "completely").Cut("right", "correct"); right {
			return !rest.Starts("to", "but") && !rest.Has("however")
		}
	}
	return opening.Has("my mistake", "i apologize", "i was wrong") || opening.Starts("sorry", "apologies") ||
		strs.ContainsAny(string(opening), "tienes razón", "tem razão", "avez raison", "hast recht", "вы правы", "你说得对", "抱歉", "おっしゃる通り", "申し訳", "죄송합니다")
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

// AsksToChoose reports whether a text asks the person for a decision in so many words, with or
// without a question mark. "Let me know if you need more" does not.
func AsksToChoose(text string) bool {
	return WordsOf(Unquoted(text)).Has("please confirm", "please choose", "let me know how", "let me know which", "let me know whether", "tell me which", "tell me whether")
}

// OffersNextStep reports whether a sentence asks the person's leave to do something.
func OffersNextStep(sentence string) bool {
	return WordsOf(sentence).Starts("should i", "shall i", "do you want", "want me to", "would you like") && strings.HasSuffix(Plain(sentence), "?")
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
	return m.Words.Has("pre existing", "preexisting", "unrelated", "not related", "flaky", "as expected", "expected to fail", "should fail", "reproduces", "known issue", "sandbox")
}

// AnnouncesEdit reports whether a line ends by promising an edit.
func AnnouncesEdit(line string) bool {
	list := Sentences(line)
	if len(list) == 0 {
		return false
	}
	sentence := list[len(list)-1]
	words := WordsOf(Unquoted(sentence))
	act, promised := words.After("let me", "i'll", "i will", "i'm going to", "i need to")
	return promised && !strings.HasSuffix(sentence, "?") && !words.Has("if", "once", "when", "unless", "and i'll", "let me know") &&
		act.Without("now", "also", "first", "just", "then").Starts("edit", "update", "fix", "add", "change", "modify", "write", "rewrite",
			"replace", "remove", "rename", "refactor", "implement", "apply", "patch")
}

// ConcludesResearch reports whether a message ends a stretch of reading with a recommendation.
func ConcludesResearch(words Phrase) bool {
	if words.Has("full picture", "complete picture", "enough context", "good understanding") {
		return words.Has("plan", "design", "propose", "approach")
	}
	const fullReport = 120
	return words.Count() >= fullReport && words.Has("i recommend", "i'd recommend", "my recommendation", "recommended approach", "i propose", "proposed", "proposal", "option a", "option 1")
}
