package wording

import (
	"strings"

	"sessionhealth/internal/plumbing/strs"
)

// Reaction is how the opening of a prompt takes the agent's last turn.
type Reaction struct {
	// Fails is set if it says that something does not work, and Again if that was so before.
	Fails, Again bool
	// OfCheck is set if what fails is a test, a build or a linter.
	OfCheck bool
	// Objects is set if it corrects or doubts the agent, and Repeats if it says that it was said before.
	Objects, Repeats bool
}

var (
	faultWords = []string{
		"fail", "fails", "failing", "failed", "broken", "error", "errors", "wrong", "crashes", "hangs", "red", "missing", "blank",
		"not", "no", "doesn't", "don't", "isn't", "can't", "won't", "nothing", "same",
	}
	// symptomWords report a fault after "still", unless they are in a question.
	symptomWords = []string{"seeing", "see", "getting", "get", "happens", "happening", "shows", "showing", "there"}
	faultPhrases = []string{
		"doesn't work", "does not work", "didn't work", "not working", "isn't working", "is failing", "are failing", "it fails", "is broken", "i don't see",
	}
	againPhrases = []string{"same error", "same problem", "same issue", "didn't fix", "not fixed"}
	// foreignAgain says "still fails" in the other languages that prompts are most often written in.
	// These are matched as they stand, since some are written with no blanks.
	foreignAgain = []string{
		"sigue fallando", "sigue sin", "ainda não funciona", "toujours pas", "immer noch nicht", "все еще не",
		"还是不", "还是报错", "还是没", "まだエラー", "直ってな", "여전히 안", "아직도 안",
	}
	foreignFails = []string{
		"no funciona", "não funciona", "ne fonctionne pas", "ne marche pas", "funktioniert nicht", "non funziona", "не работает", "不工作", "動かない", "動きません", "작동하지 않",
	}
	repeatPhrases = []string{"i told you", "i already said", "i didn't ask", "not what i asked"}
	checkWords    = []string{"test", "tests", "ci", "build", "lint"}
)

// ReadReaction reads the first sentences of a prompt. typed are its TypedLines.
func ReadReaction(typed []string, text string) (r Reaction) {
	line, _, _ := strings.Cut(text, "\n")
	if len(typed) > 0 {
		line = typed[0]
	}
	line = line[:min(len(line), 300)]
	if strs.ContainsAny(strings.ToLower(line), foreignAgain...) {
		return Reaction{Fails: true, Again: true}
	}
	// With no grammar to tell a condition or an order by, only a short remark counts.
	const remark = 80
	if len(line) <= remark && strs.ContainsAny(strings.ToLower(line), foreignFails...) {
		return Reaction{Fails: true}
	}
	opening := Sentences(line)
	for i, sentence := range opening[:min(len(opening), 2)] {
		words := WordsOf(Unquoted(sentence))
		r.Objects = r.Objects || i == 0 && objects(words)
		r.Repeats = r.Repeats || words.Has(repeatPhrases...)
		if words.Without(fillers...).Starts("if", "when", "unless", "make sure", "check", "add", "write", "does", "do", "is", "are", "what", "can", "could", "should", "would") ||
			words.Has("if", "so that", "should fail", "expected") {
			continue
		}
		again := words.Has(againPhrases...) || stillFails(words, sentence)
		if again || words.Has(faultPhrases...) {
			r.Fails, r.Again, r.OfCheck = true, r.Again || again, r.OfCheck || WordsOf(sentence).Has(checkWords...)
		}
	}
	return r
}

// stillFails tells "it still hangs" from "I still want it" and "do we still need it?".
func stillFails(words Phrase, sentence string) bool {
	rest, still := words.After("still")
	wish := rest.Without("don't", "dont", "do not", "not").Starts("want", "need", "think", "like", "have to", "prefer", "feel", "understand", "know", "sure", "use", "works", "work")
	if !still || wish && !rest.Starts("don't work", "not work") {
		return false
	}
	fields := strings.Fields(string(rest))
	next := WordsOf(strings.Join(fields[:min(len(fields), 4)], " "))
	return next.Has(faultWords...) || next.Has(symptomWords...) && !strings.HasSuffix(sentence, "?")
}

func objects(words Phrase) bool {
	return words.Without("ok", "okay", "hmm", "yeah", "yes", "oh").Starts("no", "but", "wait", "stop", "huh", "why", "revert", "undo", "i meant", "i mean", "that's not") ||
		words.Has("i thought", "i told you", "i asked", "why did you", "are you sure")
}

// FailingCommand returns the command in an opening such as "make test is failing", or nothing.
func FailingCommand(line string) string {
	line = line[:min(len(line), 300)]
	if _, rest, quoted := strings.Cut(line, "`"); quoted {
		command, _, _ := strings.Cut(rest, "`")
		return command
	}
	for _, verb := range []string{" is failing", " is still failing", " still fails", " fails"} {
		if command, _, found := strings.Cut(line, verb); found {
			return command
		}
	}
	return ""
}

// IsProse reports whether a line reads as a sentence, and not as a program's output.
func IsProse(line string) bool {
	words := WordsOf(line[:min(len(line), 400)])
	return !strings.Contains(line, ": ") && words.Count() >= 4 && words.Has("i", "we", "you", "please", "can", "let's", "i'm", "it's", "this", "should") ||
		words.Count() > 25 && strings.Contains(line, ". ")
}
