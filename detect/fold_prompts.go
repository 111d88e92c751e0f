package detect

import (
	"slices"
	"strings"
	"unicode/utf8"

	"sessionhealth/internal/untrusted"
	"sessionhealth/transcript"
)

const (
	maxPrompts = 10
	headLength = 80
	maxWords   = 16
)

// A prompt is what is kept of something that the person typed.
type prompt struct {
	ID   uint32
	Text uint32
	// Head digests the first 80 characters. It is 0 for what is no instruction.
	Head   uint32
	Label  string
	Length int
	Words  []uint16
	Line   int
	// Calls and Reply are the count of calls and the last reply when it was typed.
	Calls int
	Reply uint32
	// Complaint is set if it says that something fails, after the agent said it was done.
	Complaint bool
}

func (s *State) foldPrompt(e *transcript.Event) {
	text := e.Text[:min(len(e.Text), proseLimit)]
	p := prompt{
		ID: digest(e.ID, text), Text: digest(text), Label: untrusted.Line(text, headLength), Words: wordSample(text),
		Length: utf8.RuneCountInString(e.Text), Line: e.Line, Calls: s.Totals.Calls, Reply: s.Context.Reply,
	}
	var before prompt
	if n := len(s.Prompts); n > 0 {
		before = s.Prompts[n-1]
	}
	unanswered := before.Reply == p.Reply && before.Calls == p.Calls
	if e.Line == 0 && before.Text == p.Text && (unanswered || e.ID != "" && before.ID == p.ID) {
		return // a hook's input that the transcript already holds
	}
	if e.ID == "" { // older hosts give a hook no id
		p.ID ^= p.Reply
	}
	typed := typedLines(text)
	if len(typed) > 0 && strings.HasPrefix(text, typed[0]) && !isGoAhead(text) && !carriesPlan(text) {
		p.Head = digest(head(text))
	}
	p.Complaint = s.Progress.Claimed && complains(typed, text)
	if s.Progress.Interrupted && before.Calls == p.Calls && before.Head == p.Head {
		// Stopping a turn to send the prompt again is not saying it twice.
		s.Prompts = s.Prompts[:max(len(s.Prompts)-1, 0)]
	}
	s.Prompts = push(s.Prompts, p, maxPrompts)
	s.Totals.Prompts++
	s.Memory.notePrompt(text, typed)
	if e.Source != transcript.SourceQueued {
		s.closeCalls()
		s.Context.startTurn()
		s.Progress.startTurn()
	}
	if carriesPlan(text) {
		s.Progress.reach(seamPlanApproved, s.Totals.Calls, s.Totals.Prompts, e.Line, "")
	}
}

func head(text string) string {
	runes := []rune(strings.ToLower(strings.Join(strings.Fields(text[:min(len(text), 8*headLength)]), " ")))
	return string(runes[:min(len(runes), headLength)])
}

// wordSample keeps the lowest digests of a text's words, which compare as the whole would.
func wordSample(text string) (sample []uint16) {
	for word := range strings.FieldsSeq(string(wordsOf(text[:min(len(text), 1000)]))) {
		sample = append(sample, uint16(digest(word)))
	}
	slices.Sort(sample)
	sample = slices.Compact(sample)
	return slices.Clone(sample[:min(len(sample), maxWords)])
}

// routineWords make up go-aheads and the chores that a person asks for again and again.
const routineWords phrase = " yes yeah yep yup y ok okay k sure no please thanks thank you go ahead on continue proceed keep going carry " +
	"next do it that this these them the all now and then again try retry looks sounds good great fine perfect lgtm approved " +
	"let's lets can could we with a an to our changes commit push merge merged create open pr run tests test done " +
	"check status update me give what's where left off resume step one task "

// isGoAhead reports whether a prompt only tells the agent to go on.
func isGoAhead(text string) bool {
	if len(text) > 60 {
		return false
	}
	words := strings.Fields(string(wordsOf(text)))
	routine := !slices.ContainsFunc(words, func(w string) bool { return !routineWords.has(w) })
	return routine || len(words) <= 2 && utf8.RuneCountInString(text) < 16
}
