package event

import (
	"slices"
	"strings"

	"sessionhealth/internal/untrusted"
)

// Secrets follows the secrets of one session. It holds no text, and so may be stored.
type Secrets struct {
	Known untrusted.Known
	// Asked is set while the agent's latest message waits for a secret.
	Asked untrusted.Ask
	// Awaited counts the prompts for which an earlier question may still be answered.
	Awaited int
	// Printing identifies the latest call whose output is a secret.
	Printing uint64
}

// Fold learns the secrets that an event gives away, and returns the event without those that are
// known by now. That is a copy if anything had to go. The result still needs the ordinary masking.
func (s *Secrets) Fold(e *Event) *Event {
	if e.Kind == KindRestart {
		*s = Secrets{}
	}
	if e.Text == "" && e.Call == nil {
		return e
	}
	s.learn(e)
	if len(s.Known.Hashes) == 0 {
		s.Known.Salt = 0
		return e
	}
	return s.hide(e)
}

func (s *Secrets) learn(e *Event) {
	k := &s.Known
	if len(k.Hashes) == 0 {
		// The salt comes from the session, so that the same events always fold to the same state.
		k.Salt = Hash(e.ID, e.Reply) ^ uint64(e.Time.UnixNano())
	}
	switch e.Kind {
	case KindPrompt:
		k.Learn(e.Text)
		k.LearnTold(e.Text)
		s.learnAnswer(e.Text)
	case KindText:
		k.Learn(e.Text)
		s.Asked = untrusted.AskIn(e.Text)
	case KindCommand:
		k.Learn(e.Text)
	default:
		k.LearnBulk(e.Text)
	}
	if e.Result != nil && s.Printing != 0 && s.Printing == Hash("call", e.ID) {
		k.LearnPrinted(e.Text)
		s.Printing = 0
	}
	if c := e.Call; c != nil {
		if untrusted.PrintsSecret(c.Command) {
			s.Printing = Hash("call", e.ID)
		}
		k.Learn(c.Command)
		k.Learn(c.Detail)
		k.LearnBulk(c.Arguments)
		for _, change := range c.Changes {
			k.LearnBulk(change.Old)
			k.LearnBulk(change.New)
		}
	}
	if e.Result != nil && e.Result.Words != nil {
		k.Learn(e.Result.Words.Reason)
		for _, a := range e.Result.Words.Answers {
			k.LearnAnswer(untrusted.AskIn(a.Question), a.Text)
		}
	}
}

// learnAnswer allows for a person who first goes to look, or whose first answer was wrong.
func (s *Secrets) learnAnswer(prompt string) {
	const laterPrompts = 2
	switch {
	case s.Asked != 0:
		s.Known.LearnAnswer(s.Asked, prompt)
		s.Asked, s.Awaited = 0, laterPrompts
	case s.Awaited > 0:
		s.Known.LearnAnswer(untrusted.AskedNear, prompt)
		s.Awaited--
	}
}

func (s *Secrets) hide(e *Event) *Event {
	changed := false
	hide := func(text string) string {
		hidden := s.Known.Hide(text)
		changed = changed || hidden != text
		return hidden
	}
	text, call, result := hide(e.Text), e.Call, e.Result
	if call != nil {
		c := *call
		c.Command, c.Detail, c.Label = hide(c.Command), hide(c.Detail), hide(c.Label)
		if c.Command != call.Command {
			c.Label = withoutCutSecret(c.Label, c.Command)
		}
		c.Changes, c.Tasks = slices.Clone(c.Changes), slices.Clone(c.Tasks)
		for i, change := range c.Changes {
			c.Changes[i] = Change{hide(change.Old), hide(change.New)}
		}
		for i, task := range c.Tasks {
			c.Tasks[i].Title = hide(task.Title)
		}
		if c.Check != nil {
			c.Check = new(*c.Check)
			c.Check.Name = hide(c.Check.Name)
		}
		call = &c
	}
	if result != nil && result.Words != nil {
		result = new(*result)
		result.Words = &Words{hide(result.Words.Reason), slices.Clone(result.Words.Answers)}
		for i, a := range result.Words.Answers {
			result.Words.Answers[i] = Answer{hide(a.Question), hide(a.Text)}
		}
	}
	if !changed {
		return e
	}
	hidden := *e
	hidden.Text, hidden.Call, hidden.Result = text, call, result
	return &hidden
}

// withoutCutSecret drops the last word of a label that was cut short, unless the masked command
// still has it. The cut may have left the start of a secret, which no hash would match.
func withoutCutSecret(label, command string) string {
	kept, isCut := strings.CutSuffix(label, "…")
	if last := strings.LastIndexByte(kept, ' ') + 1; isCut && !strings.Contains(command, kept[last:]) {
		return kept[:last] + "…"
	}
	return label
}
