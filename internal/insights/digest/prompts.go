package digest

import (
	"cmp"
	"strings"
	"unicode/utf8"

	"sessionhealth/internal/event"
	"sessionhealth/internal/plumbing/strs"
	"sessionhealth/internal/untrusted"
	"sessionhealth/internal/wording"
)

// longestPrompt is how many bytes of a prompt are kept.
const longestPrompt = 400

// Prompt is how a turn was started.
type Prompt struct {
	// Words are the person's own if Typed is set. Otherwise they are a command, or the start of a paste.
	Words string
	Typed bool
	// Line is where the words are, which for a prompt that had to wait is before its turn.
	Line int
	// Cut is set if the person typed more, and Pastes if something was pasted with the words.
	Cut, Pastes bool
	// Answers is set if the agent had just asked a question.
	Answers bool
}

func (b *Builder) promptOf(e *event.Event) Prompt {
	p := Prompt{Line: cmp.Or(e.TextLine, e.Line), Answers: b.at.Asked}
	if e.Kind != event.KindPrompt && e.Kind != event.KindCommand {
		return p
	}
	text := strings.TrimSpace(e.Text[:min(len(e.Text), wording.ProseLimit)])
	words, _, _ := strings.Cut(text, "\n")
	if e.Kind == event.KindPrompt && !e.Plan {
		if typed := wording.TypedLines(text); len(typed) > 0 && !isShellPrompt(text) {
			words = strings.Join(typed, " ")
			p.Typed, p.Cut, p.Pastes = true, len(words) > longestPrompt, !strings.HasSuffix(text, strings.TrimSpace(typed[len(typed)-1]))
		}
	}
	p.Words = strings.Clone(untrusted.Line(words, longestPrompt))
	return p
}

// isShellPrompt recognises a paste from a terminal whose prompt takes two lines, of which the first is no sentence.
func isShellPrompt(text string) bool {
	first, rest, _ := strings.Cut(text, "\n")
	last, _ := utf8.DecodeLastRuneInString(strings.TrimSpace(first))
	return strs.HasAnyPrefix(rest, "❯ ", "$ ", "% ", "➜ ", "> ") && !strings.ContainsRune(":?.：？。", last)
}

// wantsAnswer is looser than the rule for a session that needs the person, as it is only used on many prompts together.
func wantsAnswer(message string) bool {
	const lastSentences = 200
	end := message[max(len(message)-lastSentences, 0):]
	return strs.ContainsAny(end, "?", "？") || wording.AsksToChoose(end)
}
