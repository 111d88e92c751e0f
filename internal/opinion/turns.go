package opinion

import (
	"cmp"
	"slices"
	"strings"

	"sessionhealth/config"
	"sessionhealth/detect"
	"sessionhealth/internal/event"
	"sessionhealth/internal/plumbing/bounded"
	"sessionhealth/internal/plumbing/strs"
)

const (
	// shownTurns is how many turns a digest covers, the latest included.
	shownTurns = 6
	maxSteps   = 200
	// keptBytes is how much of a text is kept until it is masked. Masking needs far more than is shown.
	keptBytes = 16 << 10
)

// Turns follows the latest turns of a session. Its texts are not masked yet.
type Turns struct {
	thresholds *config.Thresholds
	// done are the earlier turns in which the agent acted, oldest first.
	done    []*turn
	current *turn
	// asked is the latest of them that the person started. Messages from other agents can push it out of done.
	asked *turn
	// model and reply are the latest reply's model and id.
	model, reply string
}

type turn struct {
	// id is 0 for what comes before the first prompt.
	id    uint32
	steps []*step
	// dropped counts the steps that were left out, and acted is how many lead up to the agent's last.
	dropped, acted int
	// line is the agent's last line, and callLine that of its last call.
	line, callLine int
	record         record
}

type role uint8

const (
	byPerson role = iota + 1
	byHost
	byAgent
	byTool
)

type step struct {
	role role
	text string
	// The rest is for a tool call. outcome is 0 until it has a result.
	id, result string
	call       event.Call
	outcome    event.Outcome
	isCheck    bool
}

// NewTurns returns the turns of a session in which nothing has happened.
func NewTurns(t *config.Thresholds) *Turns {
	ts := &Turns{thresholds: t}
	ts.current = ts.newTurn(0)
	return ts
}

func (ts *Turns) newTurn(id uint32) *turn {
	return &turn{id: id, record: record{state: detect.NewState(ts.thresholds)}}
}

// Fold takes in the next event.
func (ts *Turns) Fold(e *event.Event) {
	if e.OpensTurn() {
		ts.open(e)
	}
	t := ts.current
	switch e.Kind {
	case event.KindRestart:
		*ts = *NewTurns(ts.thresholds)
	case event.KindPrompt, event.KindCommand:
		t.add(&step{role: byPerson, text: clip(e.Text) + strings.Repeat(" [image]", min(e.Images, 3))})
	case event.KindNotification:
		if e.Lead {
			t.add(&step{role: byPerson, text: "(through the team's lead) " + clip(e.Text)})
		} else {
			t.aside("a message from a background task or another agent", e.Text)
		}
	case event.KindInterrupt:
		t.aside("the person interrupted the agent", "")
	case event.KindCompaction:
		t.aside("the context was compacted", "")
	case event.KindInjected:
		switch {
		case e.Call != nil:
			t.aside("the person ran", e.Call.Command)
		case e.Result != nil:
			t.aside("it printed", e.Text)
		case e.Source == event.SourceSkill && t.acted == 0:
			t.aside("the command says", e.Text)
		}
	case event.KindUsage, event.KindModel:
		ts.model, ts.reply = strings.Clone(cmp.Or(e.Usage.Model, ts.model)), strings.Clone(cmp.Or(e.Reply, ts.reply))
	case event.KindText:
		if IsStep(e) {
			t.act(&step{role: byAgent, text: clip(e.Text)}, e.Line)
		}
	case event.KindCall:
		if IsStep(e) {
			t.foldCall(e)
		}
	case event.KindResult:
		t.foldResult(e)
	}
}

// IsStep reports whether an event is something that the agent said or did, and that a digest shows.
func IsStep(e *event.Event) bool {
	if e.Kind == event.KindCall {
		return e.Call.Action != event.ActionScript && e.Call.Action != event.ActionOwn
	}
	return e.Kind == event.KindText && strings.TrimSpace(e.Text) != ""
}

// open starts a turn. What the agent never answered, such as a command of the host's, joins it.
func (ts *Turns) open(e *event.Event) {
	before := ts.current
	if ts.current = ts.newTurn(e.TurnID()); before.acted == 0 {
		ts.current.steps = bounded.Last(before.steps, 2)
		return
	}
	if before.record.state = nil; before.hasPerson() {
		ts.asked = before
	}
	ts.done = bounded.Push(ts.done, before, shownTurns+1)
}

// Complete reports whether the turns reach back as far as a digest does. The very first may be a
// part of one.
func (ts *Turns) Complete() bool {
	return len(ts.acted()) > shownTurns && (ts.asked != nil && ts.asked.id != 0 || ts.current.acted > 0 && ts.current.hasPerson())
}

// shown returns the turns of a digest, oldest first.
func (ts *Turns) shown() []*turn {
	turns := bounded.Last(ts.acted(), shownTurns)
	if ts.asked != nil && !slices.ContainsFunc(turns, (*turn).hasPerson) {
		return append([]*turn{ts.asked}, turns[1:]...)
	}
	return turns
}

func (t *turn) hasPerson() bool {
	return slices.ContainsFunc(t.steps[:t.acted], func(s *step) bool { return s.role == byPerson })
}

func (ts *Turns) acted() []*turn {
	if ts.current.acted == 0 {
		return ts.done
	}
	return append(slices.Clip(ts.done), ts.current)
}

// EndsWith reports whether the agent's last step is these words, or any words if they are empty.
func (ts *Turns) EndsWith(words string) bool {
	t := ts.current
	if t.acted == 0 || t.steps[t.acted-1].role != byAgent {
		return false
	}
	// A host may give a hook several blocks of text as one.
	last := strings.TrimSpace(t.steps[t.acted-1].text)
	return words == "" || strings.HasSuffix(strings.TrimSpace(words), last[max(len(last)-keptBytes/4, 0):])
}

func (t *turn) add(s *step) {
	if len(t.steps) == maxSteps {
		oldest := max(slices.IndexFunc(t.steps[:maxSteps/2], func(s *step) bool { return s.role != byPerson }), 0)
		t.steps = slices.Delete(t.steps, oldest, oldest+1)
		t.dropped, t.acted = t.dropped+1, max(t.acted-1, min(t.acted, 1))
	}
	t.steps = append(t.steps, s)
}

func (t *turn) aside(what, text string) {
	if text != "" {
		what += ": " + clip(text)
	}
	t.add(&step{role: byHost, text: what})
}

func (t *turn) act(s *step, line int) {
	t.add(s)
	t.acted, t.line = len(t.steps), max(line, t.line)
}

func (t *turn) foldCall(e *event.Event) {
	c := e.Call
	s := &step{role: byTool, id: strings.Clone(e.ID), text: clip(whatIsCalled(e))}
	s.call = event.Call{Tool: strings.Clone(c.Tool), Action: c.Action, Traits: c.Traits, OpensPR: c.OpensPR}
	if c.Command != "" {
		s.call.Command = s.text
	}
	if len(c.Changes) > 0 {
		s.call.Changes = []event.Change{{Old: clip(c.Changes[0].Old), New: clip(c.Changes[0].New)}}
	}
	t.act(s, e.Line)
	t.callLine = e.Line
	t.record.foldCall(e)
}

func (t *turn) foldResult(e *event.Event) {
	i := slices.IndexFunc(t.steps, func(s *step) bool { return s.role == byTool && s.id == e.ID })
	if i < 0 {
		return
	}
	s := t.steps[i]
	if s.outcome = e.Result.Outcome; s.call.Action != event.ActionRead || s.outcome.Failed() {
		s.result = clip(e.Text)
	} else if text := strings.TrimSpace(e.Text); text != "" { // no file's content is sent
		s.result = "(" + strs.Count(strings.Count(text, "\n")+1, "line") + " not shown)"
	}
	s.isCheck = t.record.foldResult(s, e)
	if e.Result.Words == nil {
		return
	}
	if reason := e.Result.Words.Reason; reason != "" {
		t.add(&step{role: byPerson, text: clip(reason)})
	}
	for _, a := range e.Result.Words.Answers {
		if s.call.Action == event.ActionQuestion {
			t.add(&step{role: byPerson, text: clip(a.Text) + " (in answer to: " + clip(a.Question) + ")"})
		}
	}
}

func whatIsCalled(e *event.Event) string {
	c := e.Call
	switch {
	case c.Command != "":
		return c.Command
	case len(c.Paths) > 0 && c.Action != event.ActionSearch:
		var names []string
		for _, path := range c.Paths {
			parts := strings.Split(strings.ReplaceAll(path, `\`, "/"), "/")
			names = append(names, strings.Join(bounded.Last(parts, 2), "/"))
		}
		return strings.Join(names, ", ")
	case c.Action == event.ActionSubmitPlan:
		return e.Text
	case c.Detail != "":
		return c.Detail
	}
	return c.Label
}

// clip copies a text, or both ends of a long one. It cuts between words, so that no part of a
// secret is left that masking would not know.
func clip(text string) string {
	if len(text) <= keptBytes {
		return strings.Clone(text)
	}
	isWord := func(r rune) bool { return ' ' < r && r <= '~' }
	head, tail := strings.ToValidUTF8(text[:keptBytes/2], ""), strings.ToValidUTF8(text[len(text)-keptBytes/2:], "")
	return strings.TrimRightFunc(head, isWord) + " … " + strings.TrimLeftFunc(tail, isWord)
}
