package wording

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// routineWords make up go-aheads and the chores that a person asks for again and again.
const routineWords Phrase = " yes yeah yep yup y ok okay k sure no please thanks thank you go ahead on continue proceed keep going carry " +
	"next do it that this these them the all now and then again try retry looks sounds good great fine perfect lgtm approved " +
	"let's lets can could we with a an to our changes commit push merge merged create open pr run tests test done " +
	"check status update me give what's where left off resume step one task "

// IsGoAhead reports whether a prompt only tells the agent to go on.
func IsGoAhead(text string) bool {
	if len(text) > 60 {
		return false
	}
	words := strings.Fields(string(WordsOf(text)))
	routine := !slices.ContainsFunc(words, func(w string) bool { return !routineWords.Has(w) })
	return routine || len(words) <= 2 && utf8.RuneCountInString(text) < 16
}

// IsChore reports whether a prompt orders one more round of something that is done in rounds.
func IsChore(text string) bool {
	words := WordsOf(text[:min(len(text), 80)]).Without(fillers...).Without("can you", "could you", "please", "now")
	return words.Starts("review", "address", "respond to", "commit", "push", "merge", "rebase", "continue")
}
