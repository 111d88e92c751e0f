package record

import (
	"slices"
	"strings"

	"sessionhealth/detect/internal/track"
	"sessionhealth/internal/event"
	"sessionhealth/internal/plumbing/strs"
	"sessionhealth/internal/shell"
	"sessionhealth/internal/untrusted"
	"sessionhealth/internal/wording"
)

const (
	// maxSayings is far more than a brief has room for.
	maxSayings = 120
	// shortReply is the size up to which a prompt means little without the question before it.
	shortReply    = 60
	questionLimit = 160
	// planLife is how many later requests show that the work has moved on from a plan.
	planLife = 3
)

// Channel is the way in which the person said something.
type Channel uint8

// The channels.
const (
	Typed Channel = iota
	MidTurn
	// Answered is an answer to the agent's question, and Refused the reason for refusing its call.
	Answered
	Refused
	// Approved is a plan that the agent wrote and the person approved.
	Approved
	// Ran is a shell command that the person ran themselves.
	Ran
)

// A Saying is one thing that the person said, word for word but on one line.
type Saying struct {
	Channel Channel
	Text    string
	// About is the agent's question or call that it responds to, if it needs that to be understood.
	About string
	// Parts is the text in pieces, for when it does not fit whole.
	Parts []Part
	// Routine is set for a go-ahead or a chore, and Binding if it seems to hold a rule.
	Routine, Binding bool
	// Settled is set for a plan that the work has moved on from.
	Settled bool
	// Lifted is set if it holds a rule that the person took back later.
	Lifted bool
}

// IsRequest reports whether the saying set the agent to work. What is typed in mid-turn only adds to that.
func (s *Saying) IsRequest() bool { return s.Channel == Typed || s.IsPlan() }

// IsPlan reports whether the saying is a plan that the person approved.
func (s *Saying) IsPlan() bool { return s.Channel == Approved }

// How says in what way the person said it, unless it was a plain prompt.
func (s *Saying) How() string {
	switch {
	case s.Channel == MidTurn:
		return "typed while you worked"
	case s.Channel == Refused:
		return "refusing " + s.About
	case s.Settled:
		return "an earlier plan that they approved, probably carried out"
	case s.Channel == Approved:
		return "a plan that they approved"
	case s.Channel == Ran:
		return "a command that they ran"
	case s.About != "":
		return `answering "` + s.About + `"`
	}
	return ""
}

// A saying is a Saying before it is masked, which is only worth doing for those that are kept.
type saying struct {
	channel     Channel
	text, about string
	binding     bool
	// settled is set for a plan once another is approved, or work is committed and the person asks for more.
	settled bool
}

// routine is false for "no push", and for a bare "no" beside the question that it answers.
func (s *saying) routine() bool {
	const greeting = 3
	switch {
	case s.channel == Ran:
		return shell.IsChore(s.text)
	case s.channel > MidTurn || wording.Declines(s.text) && (s.about != "" || strings.Contains(s.text, " ")):
		return false
	}
	return wording.IsRoutine(s.text) || s.about == "" && len(s.text) <= greeting
}

type words struct {
	said []saying
	// command is a slash command, which is a request only if the agent goes on to act on it.
	command *saying
	// question is what the agent asked near the end of its latest message, if anything.
	question string
	// committed is set if work was committed since the last plan.
	committed bool
}

func (w *words) add(s saying) {
	if s.text = clip(strings.TrimSpace(s.text)); s.text == "" {
		return
	}
	s.binding = s.channel != Ran && wording.SoundsBinding(s.text[:min(len(s.text), 2000)])
	w.said = slices.DeleteFunc(w.said, func(old saying) bool {
		// A long message that a later one starts with was sent before it was finished.
		return old.text == s.text && old.about == s.about || len(old.text) > shortReply && strings.HasPrefix(s.text, old.text)
	})
	if len(w.said) == maxSayings {
		// The first request frames the session, and an old rule outlasts an old request.
		older := w.said[1 : maxSayings/2]
		i := 1 + max(slices.IndexFunc(older, func(s saying) bool { return !s.binding }), 0)
		w.said = slices.Delete(w.said, i, i+1)
	}
	w.said = append(w.said, s)
}

func (w *words) notePrompt(e *event.Event) {
	if w.committed && !wording.IsRoutine(e.Text) {
		w.settlePlans()
	}
	s := saying{text: e.Text}
	switch {
	case e.Plan:
		s.channel = Approved
		w.settlePlans()
	case e.Source == event.SourceQueued:
		s.channel = MidTurn
	case len(e.Text) <= shortReply:
		s.about = w.question
	}
	w.add(s)
	w.command, w.question = nil, ""
}

func (w *words) noteCommand(e *event.Event) {
	if w.command = nil; !strings.HasPrefix(e.Text, "/compact") {
		w.command = &saying{text: clip(e.Text)}
	}
}

// noteReply takes in a message of the agent's, or with no text a call.
func (w *words) noteReply(text string) {
	if w.command != nil {
		w.add(*w.command)
	}
	w.command, w.question = nil, ""
	const end = 600
	lines := strings.Split(strings.ToValidUTF8(text[max(len(text)-end, 0):], ""), "\n")
	for _, line := range slices.Backward(lines) {
		if !strs.ContainsAny(line, "?", "？") {
			continue
		}
		for _, sentence := range slices.Backward(wording.Sentences(wording.Plain(line))) {
			if strings.HasSuffix(sentence, "?") || strings.HasSuffix(sentence, "？") {
				w.question = untrusted.Line(sentence, questionLimit)
				return
			}
		}
	}
}

func (w *words) noteResult(c *track.Call, result *event.Result, plan string) {
	switch {
	case c.Succeeded() && c.Action == event.ActionSubmitPlan:
		w.settlePlans()
		w.add(saying{channel: Approved, text: plan})
	case c.Succeeded() && c.Is(event.TraitCommit):
		w.committed = true
	case result.Words == nil:
	case result.Words.Reason != "":
		w.add(saying{channel: Refused, text: result.Words.Reason, about: c.Name()})
	case c.Action == event.ActionQuestion:
		for _, a := range result.Words.Answers {
			w.add(saying{channel: Answered, text: a.Text, about: untrusted.Line(a.Question, questionLimit)})
		}
	}
}

func (w *words) settlePlans() {
	w.committed = false
	for i := range w.said {
		w.said[i].settled = w.said[i].channel == Approved
	}
}

func (w *words) sayings() []Saying {
	list := make([]Saying, len(w.said))
	var lifting []*wording.Lift // the sentences after this saying that may take a rule back
	requests := 0
	for i, s := range slices.Backward(w.said) {
		text := untrusted.Text(s.text)
		s.settled = s.channel == Approved && (s.settled || requests >= planLife)
		list[i] = Saying{
			Channel: s.channel, Text: oneLine(text), About: s.about, Parts: partsOf(text, s),
			Routine: s.routine(), Binding: s.binding, Settled: s.settled,
		}
		if s.channel == Approved || s.channel == Ran {
			continue
		}
		if list[i].IsRequest() && !list[i].Routine {
			requests++
		}
		var own []string
		for _, line := range wording.TypedLines(text) {
			own = append(own, wording.Sentences(line)...)
		}
		for _, sentence := range own {
			lifts := func(later *wording.Lift) bool { return later.Lifts(sentence) }
			if _, isRule := wording.FactIn(sentence); isRule && slices.ContainsFunc(lifting, lifts) {
				list[i].Lifted = true
			}
		}
		for _, sentence := range own {
			if lift := wording.ReadLift(sentence); lift != nil && len(lifting) < maxSayings {
				lifting = append(lifting, lift)
			}
		}
	}
	return list
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }
