package habits

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"sessionhealth/internal/event"
	"sessionhealth/internal/untrusted"
)

// These are in characters. The end of a long prompt is kept too, as a question often follows a paste.
const (
	promptStart, promptEnd = 400, 120
	replyEnd               = 200
	longestNote            = 300
	cutMark                = " […] "
)

// Conversation is what the person said in one session, with just enough around it to be understood.
type Conversation struct {
	ID      string
	Started time.Time

	entries []entry
	secrets event.Secrets
	// reply is the agent's latest message since the person last spoke.
	reply string
}

// An entry has what the person typed, or else a remark.
type entry struct {
	line          int
	at            time.Time
	reply         string
	typed, remark string
}

// Fold takes in the session's next event, from its first line on.
func (c *Conversation) Fold(e *event.Event) {
	e = c.secrets.Fold(e)
	if c.Started.IsZero() {
		c.Started = e.Time
	}
	switch e.Kind {
	case event.KindRestart:
		*c = Conversation{ID: c.ID}
	case event.KindText:
		c.reply = e.Text
	case event.KindPrompt, event.KindCommand:
		if !e.Plan { // the agent wrote that
			c.add(e, e.Text)
		}
	case event.KindInjected:
		if e.Call != nil {
			c.add(e, "!"+e.Call.Command)
		}
	case event.KindResult:
		if e.Result.Words != nil {
			c.add(e, e.Result.Words.Reason)
		}
	case event.KindInterrupt:
		c.entries = append(c.entries, entry{line: e.Line, remark: "interrupted"})
	}
}

func (c *Conversation) add(e *event.Event, text string) {
	typed := []rune(c.masked(text))
	if len(typed) == 0 {
		return
	}
	if len(typed) > promptStart+promptEnd {
		typed = slices.Concat(typed[:promptStart], []rune(cutMark), typed[len(typed)-promptEnd:])
	}
	reply := []rune(c.masked(c.reply))
	if len(reply) > replyEnd {
		reply = append([]rune("…"), reply[len(reply)-replyEnd:]...)
	}
	c.entries, c.reply = append(c.entries, entry{line: cmp.Or(e.TextLine, e.Line), at: e.Time, reply: string(reply), typed: string(typed)}), ""
}

// masked returns one line, so that no text can pass for a heading or for another's words.
func (c *Conversation) masked(text string) string {
	return oneLine(c.secrets.Known.Mask(text).String())
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// Note adds what a rule or a second opinion found at a line.
func (c *Conversation) Note(line int, text string) {
	c.entries = append(c.entries, entry{line: line, remark: "noted: " + untrusted.Cut(c.masked(text), longestNote)})
}

// Finish keeps the lines that are the session's own. It masks them again, since a value may have been
// shown to be a secret only after it was typed.
func (c *Conversation) Finish(owns func(line int) bool) {
	c.entries = slices.DeleteFunc(c.entries, func(e entry) bool { return !owns(e.line) })
	slices.SortStableFunc(c.entries, func(a, b entry) int { return a.line - b.line })
	for i := range c.entries {
		e := &c.entries[i]
		e.reply, e.typed = c.secrets.Known.Hide(e.reply), c.secrets.Known.Hide(e.typed)
	}
	c.reply = ""
}

// HasPrompts reports whether the person typed anything in it.
func (c *Conversation) HasPrompts() bool {
	return slices.ContainsFunc(c.entries, func(e entry) bool { return e.typed != "" })
}

func (e *entry) String() string {
	switch {
	case e.typed == "":
		return fmt.Sprintf("[%d] %s\n", e.line, e.remark)
	case e.reply == "":
		return fmt.Sprintf("[%d] person: %s\n", e.line, e.typed)
	}
	return fmt.Sprintf("agent: %s\n[%d] person: %s\n", e.reply, e.line, e.typed)
}
