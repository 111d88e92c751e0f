package record

import (
	"slices"
	"strings"
	"unicode"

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

// Channel is the way in which something was said to the agent.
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
	// Assigned is a message from the lead of the agent's team. It is FromLead in a session that the
	// person opened, where it only adds to their requests.
	Assigned
	FromLead
	// CommandText is what a slash command stands for. It follows the command.
	CommandText
)

// A Saying is one thing that the agent was told, word for word but on one line.
type Saying struct {
	Channel Channel
	Text    string
	// About is the agent's question or call that it responds to, if it needs that to be understood.
	About string
	// Parts is the text in pieces, for when it does not fit whole.
	Parts []Part
	// Routine is set for a go-ahead or a chore, and Binding if it seems to hold a rule.
	Routine, Binding bool
	// Settled is set for a plan or a command's text that the work has moved on from.
	Settled bool
	// Lifted is set if it holds a rule that the person took back later.
	Lifted bool
}

// IsRequest reports whether the saying set the agent to work. What is typed in mid-turn only adds to that.
func (s *Saying) IsRequest() bool { return s.Channel == Typed || s.Channel == Assigned || s.IsPlan() }

// IsLeads reports whether the saying comes from the lead of a team.
func (s *Saying) IsLeads() bool { return s.Channel == Assigned || s.Channel == FromLead }

// IsCommandText reports whether the saying is the text of a slash command.
func (s *Saying) IsCommandText() bool { return s.Channel == CommandText }

// IsPlan reports whether the saying is a plan that the person approved.
func (s *Saying) IsPlan() bool { return s.Channel == Approved }

// How says in what way it was said, unless it was a plain prompt.
func (s *Saying) How() string {
	switch {
	case s.Channel == MidTurn:
		return "typed while you worked"
	case s.Channel == Refused:
		return "refusing " + s.About
	case s.IsLeads():
		return "from your team's lead, not the user"
	case s.IsCommandText() && s.Settled:
		return "rules from the text of " + s.About + ", only for that earlier command's work"
	case s.IsCommandText():
		return "rules and steps from the text of " + s.About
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
	case s.channel == Assigned || s.channel == FromLead:
		return wording.IsRoutine(s.text) && !wording.Declines(s.text)
	case s.channel > MidTurn || wording.Declines(s.text) && (s.about != "" || strings.Contains(s.text, " ")):
		return false
	}
	return wording.IsRoutine(s.text) || s.about == "" && len(s.text) <= greeting
}

type words struct {
	said []saying
	// command is a slash command, which is a request only if the agent goes on to act on it. The
	// host may add its text.
	command, commandText string
	// member is set if a team's lead spoke before the person did.
	member bool
	// question is what the agent asked near the end of its latest message, if anything.
	question string
	// offer is the end of that message, which may list answers to choose from.
	offer string
	// committed is set if work was committed since the last plan.
	committed bool
}

func (w *words) add(s saying) {
	if s.text = clip(strings.TrimSpace(s.text)); s.text == "" {
		return
	}
	s.binding = s.channel != Ran && wording.SoundsBinding(s.text[:min(len(s.text), 2000)])
	w.said = slices.DeleteFunc(w.said, func(old saying) bool {
		if old.channel == CommandText || s.channel == CommandText {
			return old.channel == s.channel && old.about == s.about
		}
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
		s.about = w.question + chosen(w.offer, e.Text)
	}
	w.add(s)
	w.command, w.question, w.offer = "", "", ""
}

func (w *words) noteLead(text string) {
	w.member = w.member || !slices.ContainsFunc(w.said, func(s saying) bool { return !s.routine() })
	if w.member {
		w.add(saying{channel: Assigned, text: text})
	} else {
		w.add(saying{channel: FromLead, text: text})
	}
}

func (w *words) noteCommand(e *event.Event) {
	if w.command, w.commandText = "", ""; !strings.HasPrefix(e.Text, "/compact") {
		w.command = clip(e.Text)
	}
}

// noteInjected takes in what the host adds. Only the first thing after a command can be its text:
// a skill that the agent loads is not the person's choice.
func (w *words) noteInjected(e *event.Event) {
	switch {
	case e.Call != nil:
		w.add(saying{channel: Ran, text: e.Call.Command})
	case w.command == "" || w.commandText != "":
	case e.Source == event.SourceSkill:
		w.commandText = clip(e.Text)
	default:
		w.commandText = " " // the host carried the command out itself
	}
}

// noteReply takes in a message of the agent's, or with no text a call.
func (w *words) noteReply(text string) {
	if name := strings.Fields(w.command); len(name) > 0 {
		w.add(saying{text: w.command})
		w.add(saying{channel: CommandText, text: w.commandText, about: untrusted.Identifier(name[0], questionLimit)})
	}
	w.command, w.question, w.offer = "", "", ""
	const end = 600
	lines := strings.Split(strings.ToValidUTF8(text[max(len(text)-end, 0):], ""), "\n")
	for _, line := range slices.Backward(lines) {
		if !strs.ContainsAny(line, "?", "？") {
			continue
		}
		for _, sentence := range slices.Backward(wording.Sentences(wording.Plain(line))) {
			if strings.HasSuffix(sentence, "?") || strings.HasSuffix(sentence, "？") {
				w.question, w.offer = untrusted.Line(sentence, questionLimit), clip(text)
				return
			}
		}
	}
}

// chosen returns the entries of a list that a reply such as "2" or "A and C" picks by their labels.
func chosen(offer, reply string) (entries string) {
	lines := strings.Split(offer, "\n")
	for _, label := range strings.FieldsFunc(reply, func(r rune) bool { return r > unicode.MaxASCII || !isLetterOrDigit(r) }) {
		if len(label) > 1 {
			continue
		}
		for _, line := range slices.Backward(lines) {
			entry := strings.TrimPrefix(strings.TrimLeft(strings.ReplaceAll(line, "**", ""), "#- "), "Option ")
			if strs.HasAnyPrefix(entry, label+". ", label+") ", label+": ") {
				entries += " " + untrusted.Line(entry, questionLimit)
				break
			}
		}
	}
	return entries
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

func (w *words) sayings() (list []Saying) {
	// These are the sentences after a saying that may take a rule back. A lead lifts only its own.
	var byPerson, byLead []*wording.Lift
	requests := 0
	for i, s := range slices.Backward(w.said) {
		if opensSession := i <= 1; s.channel == CommandText && requests >= planLife && !opensSession {
			continue
		}
		text := untrusted.Text(s.text)
		s.settled = s.channel == Approved && (s.settled || requests >= planLife) || s.channel == CommandText && requests > 0
		said := Saying{
			Channel: s.channel, Text: oneLine(text), About: s.about, Parts: partsOf(text, s),
			Routine: s.routine(), Binding: s.binding, Settled: s.settled,
		}
		if s.channel != Approved && s.channel != Ran && s.channel != CommandText {
			own := typedSentences(text)
			if said.IsLeads() {
				said.Lifted, byLead = anyLifted(own, byPerson) || anyLifted(own, byLead), addLifts(byLead, own)
			} else {
				said.Lifted, byPerson = anyLifted(own, byPerson), addLifts(byPerson, own)
			}
			requests += count(said.IsRequest() && !said.Routine)
		}
		list = append(list, said)
	}
	slices.Reverse(list)
	return list
}

func typedSentences(text string) (sentences []string) {
	for _, line := range wording.TypedLines(text) {
		sentences = append(sentences, wording.Sentences(line)...)
	}
	return sentences
}

func anyLifted(sentences []string, lifts []*wording.Lift) bool {
	return slices.ContainsFunc(sentences, func(sentence string) bool {
		_, isRule := wording.FactIn(sentence)
		return isRule && slices.ContainsFunc(lifts, func(later *wording.Lift) bool { return later.Lifts(sentence) })
	})
}

func addLifts(lifts []*wording.Lift, sentences []string) []*wording.Lift {
	for _, sentence := range sentences {
		if lift := wording.ReadLift(sentence); lift != nil && len(lifts) < maxSayings {
			lifts = append(lifts, lift)
		}
	}
	return lifts
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }
