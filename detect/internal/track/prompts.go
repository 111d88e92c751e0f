package track

import (
	"slices"
	"strings"
	"unicode/utf8"

	"sessionhealth/internal/event"
	"sessionhealth/internal/plumbing/bounded"
	"sessionhealth/internal/shell"
	"sessionhealth/internal/untrusted"
	"sessionhealth/internal/wording"
)

const (
	maxPrompts = 10
	headLength = 80
	maxWords   = 16
)

// Prompt is what is kept of something that the person typed.
type Prompt struct {
	// Key is the ID of the first of the prompts that were sent again as this one.
	ID, Key uint32
	// Text digests it as it is, and Wording its words alone.
	Text, Wording uint32
	// Head digests the first 80 characters. It is 0 for what is no instruction.
	Head   uint32
	Label  string
	Length int
	Words  []uint16
	// FillsForm is set if it is the prompt before with something else put in, such as another file or number.
	FillsForm bool
	Line      int
	// Calls and Reply are the count of calls and the last reply when it was typed.
	Calls int
	Reply uint32
	// Complaint is set if it says that something fails, after the agent said it was done.
	Complaint bool
	wording.Reaction
	Paste shell.Paste
	// Typed counts the bytes that the person wrote, as against pasted.
	Typed int
	// Totals are the session's when it was typed. The others are those of the Turn before.
	Totals                     Totals
	Claimed, Invited, Admitted bool
	Passing                    event.Trait
	// Conceded is set if the agent's reply granted that it had been wrong.
	Conceded bool
}

// FoldPrompt takes in a prompt, given the digest of the last reply. It returns the lines that the
// person typed, and false if the prompt is known already.
func (t *Tracker) FoldPrompt(e *event.Event, reply uint32) (typed []string, isNew bool) {
	text := e.Text[:min(len(e.Text), wording.ProseLimit)]
	p := Prompt{
		ID: event.Digest(e.ID, text), Text: event.Digest(text), Label: untrusted.Line(text, headLength), Words: wordSample(text),
		Length: utf8.RuneCountInString(e.Text), Line: e.Line, Calls: t.Totals.Calls, Reply: reply,
	}
	var before Prompt
	if n := len(t.Prompts); n > 0 {
		before = t.Prompts[n-1]
	}
	unanswered := before.Reply == p.Reply && before.Calls == p.Calls
	if e.FromHook() && before.Text == p.Text && (unanswered || e.ID != "" && before.ID == p.ID) {
		return nil, false // a hook's input that the transcript already holds
	}
	if e.ID == "" { // older hosts give a hook no id
		p.ID ^= p.Reply
	}
	typed = wording.TypedLines(text)
	if len(typed) > 0 && strings.HasPrefix(text, typed[0]) && !wording.IsGoAhead(text) && !wording.IsChore(text) && !e.Plan {
		p.Head = event.Digest(head(text))
	}
	t.readReport(&p, text, typed, e.Plan)
	words := wording.WordsOf(text)
	sequence := wordSequence(words)
	p.Key, p.Wording, p.FillsForm = p.ID, event.Digest(string(words)), fillsForm(t.LastWords, sequence)
	t.LastWords = sequence
	if (t.Turn.Interrupted || unanswered) && before.Length > 0 && p.resends(&before) {
		// Sending a prompt again after an interrupt or an API error is not saying it twice. It still
		// answers the turn that the first answered.
		p.Key, p.FillsForm, p.Totals, p.Claimed, p.Invited = before.Key, before.FillsForm, before.Totals, before.Claimed, before.Invited
		t.Prompts = t.Prompts[:len(t.Prompts)-1]
	}
	t.Prompts = bounded.Push(t.Prompts, p, maxPrompts)
	t.Totals.Prompts++
	if e.Source != event.SourceQueued {
		t.closeCalls()
		t.Turn = Turn{Claimed: t.Turn.Claimed, Passing: t.Turn.Passing}
	}
	return typed, true
}

// resends reports whether a prompt is an earlier one again, perhaps with a word changed or added.
func (p *Prompt) resends(before *Prompt) bool {
	const alike = 0.6
	return p.Label == before.Label || strings.HasPrefix(p.Label, before.Label) && before.Head != 0 || Similarity(p.Words, before.Words) >= alike
}

// wordSequence keeps the start and the end of a long text.
func wordSequence(words wording.Phrase) (sequence []uint16) {
	const half = 150
	for word := range strings.FieldsSeq(string(words)) {
		sequence = append(sequence, uint16(event.Digest(word)))
	}
	if len(sequence) > 2*half {
		return slices.Concat(sequence[:half], sequence[len(sequence)-half:])
	}
	return sequence
}

// fillsForm reports whether two texts are the same frame around different words. A request that is
// reworded moves its words about, and one that is repeated changes none.
func fillsForm(a, b []uint16) bool {
	frame := 0
	for ; len(a) > 0 && len(b) > 0 && a[0] == b[0]; frame++ {
		a, b = a[1:], b[1:]
	}
	for ; len(a) > 0 && len(b) > 0 && a[len(a)-1] == b[len(b)-1]; frame++ {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	// A form with several blanks has the same words at the same places between them.
	aligned := 0
	for i := 0; len(a) == len(b) && i < len(a); i++ {
		if a[i] == b[i] {
			aligned++
		}
	}
	const fewest, mostAlike = 4, 0.5
	return frame+aligned >= fewest && len(a) > 0 && len(b) > 0 && (2*aligned >= len(a)-2 || Similarity(a, b) < mostAlike)
}

// readReport notes what a prompt says of the agent's last turn.
func (t *Tracker) readReport(p *Prompt, text string, typed []string, isPlan bool) {
	p.Totals, p.Claimed, p.Invited, p.Admitted, p.Passing = t.Totals, t.Turn.Claimed, t.Turn.Invited, t.Turn.Admitted, t.Turn.Passing
	if isPlan {
		return
	}
	for _, line := range typed {
		p.Typed += len(line)
	}
	p.Reaction, p.Paste = wording.ReadReaction(typed, text), shell.ReadPaste(text, wording.IsProse)
	if p.Fails && len(typed) > 0 {
		if command := wording.FailingCommand(typed[0]); strings.Contains(command, " ") && shell.IsCheck(command) {
			p.Paste.SetCommand(command)
		}
	}
	p.Complaint = p.Claimed && (p.Fails || len(p.Paste.Tests) > 0)
}

// FoldOwnCommand takes in a command that the person ran in the session, or its output. One that
// fails is kept among the prompts, as it says the same as a paste.
func (t *Tracker) FoldOwnCommand(e *event.Event) {
	if e.Call != nil {
		t.Ran = untrusted.Line(e.Call.Command, 300)
		return
	}
	text := "$ " + t.Ran + "\n" + e.Text[:min(len(e.Text), wording.ProseLimit)]
	p := Prompt{ID: event.Digest(e.ID, text), Line: e.Line, Calls: t.Totals.Calls}
	p.Key = p.ID
	t.readReport(&p, text, nil, false)
	t.Ran = ""
	if p.Paste.Command != "" && p.Paste.Fails() {
		t.Prompts = bounded.Push(t.Prompts, p, maxPrompts)
	}
}

func head(text string) string {
	runes := []rune(strings.ToLower(strings.Join(strings.Fields(text[:min(len(text), 8*headLength)]), " ")))
	return string(runes[:min(len(runes), headLength)])
}

// wordSample keeps the lowest digests of a text's words, which compare as the whole would.
func wordSample(text string) (sample []uint16) {
	for word := range strings.FieldsSeq(string(wording.WordsOf(text[:min(len(text), 1000)]))) {
		sample = append(sample, uint16(event.Digest(word)))
	}
	slices.Sort(sample)
	sample = slices.Compact(sample)
	return slices.Clone(sample[:min(len(sample), maxWords)])
}
