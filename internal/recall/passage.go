package recall

import (
	"iter"
	"slices"
	"strings"
	"unicode/utf8"

	"sessionhealth/internal/event"
	"sessionhealth/internal/untrusted"
)

const (
	// passageLimit is in bytes, so that it holds however characters are counted.
	passageLimit = 600
	// maxOpenCalls bounds the calls that wait for a result, since some never get one.
	maxOpenCalls = 64
)

// An author is who wrote a passage. The values are stored in the index.
type author int

const (
	byPerson author = iota
	byAgent
	// byCall is the agent's command, and byEdit the text that it passed to a tool.
	byCall
	byEdit
	bySubagent
	byTool
	// byFailure is the output of a call that failed, and byFile that of a read or a search.
	byFailure
	byFile
	bySummary
	byLead
)

func (a author) String() string {
	switch a {
	case byPerson:
		return "person"
	case byAgent, byCall, byEdit:
		return "agent"
	case bySubagent:
		return "subagent"
	case byLead:
		return "lead"
	case bySummary:
		return "summary"
	}
	return "tool"
}

// A statement is the searchable text of one event by one author.
type statement struct {
	author author
	text   string
	// call names the tool call that the text is the input or the output of.
	call string
}

// An openCall is what a result needs to know of its call.
type openCall struct {
	ID     uint64
	Action event.Action
	Name   string
}

// openCalls is saved with the cursor, since a call and its result may be read by different searches.
type openCalls []openCall

// statements returns what an event adds to the index. Our own calls add nothing: a search
// would otherwise find its own query, and the results of earlier searches.
func (open *openCalls) statements(e *event.Event) []statement {
	switch e.Kind {
	case event.KindPrompt, event.KindCommand:
		return []statement{{author: byPerson, text: e.Text}}
	case event.KindText:
		return []statement{{author: byAgent, text: e.Text}}
	case event.KindNotification:
		if e.Lead {
			return []statement{{author: byLead, text: e.Text}}
		}
		return []statement{{author: bySubagent, text: e.Text}}
	case event.KindInjected:
		switch {
		case e.Source == event.SourceSummary:
			return []statement{{author: bySummary, text: e.Text}}
		case e.Call != nil: // a command that the person ran
			return []statement{{author: byPerson, text: e.Call.Command}}
		case e.Result != nil:
			return []statement{{author: byTool, text: e.Text}}
		}
	case event.KindCall:
		return open.call(e)
	case event.KindResult:
		return open.result(e)
	}
	return nil
}

func (open *openCalls) call(e *event.Event) []statement {
	c := e.Call
	name := strings.TrimSpace(c.Tool + " " + c.Label)
	*open = append((*open)[max(len(*open)-maxOpenCalls+1, 0):], openCall{event.Hash(e.ID), c.Action, name})
	if c.Action == event.ActionOwn {
		return nil
	}
	subject := c.Command
	if subject == "" && len(c.Paths) > 0 {
		subject = c.Tool + " " + strings.Join(c.Paths, " ")
	} else if subject == "" && c.Label != "" {
		subject = name
	}
	said := []statement{{byCall, subject, c.Tool}, {byAgent, e.Text, c.Tool}}
	said = append(said, statement{byEdit, c.Detail, name})
	for _, change := range c.Changes {
		said = append(said, statement{byEdit, change.New, name}, statement{byFile, change.Old, name})
	}
	for _, t := range c.Tasks {
		said = append(said, statement{byCall, t.Title, c.Tool})
	}
	return said
}

func (open *openCalls) result(e *event.Event) []statement {
	var c openCall
	id := event.Hash(e.ID)
	if i := slices.IndexFunc(*open, func(c openCall) bool { return c.ID == id }); i >= 0 {
		c = (*open)[i]
		*open = slices.Delete(*open, i, i+1)
	}
	s := statement{byTool, e.Text, c.Name}
	switch words := e.Result.Words; {
	case words != nil && words.Reason != "":
		s.author, s.text = byPerson, words.Reason
	case words != nil && c.Action == event.ActionQuestion:
		var answers []statement
		for _, a := range words.Answers {
			answers = append(answers, statement{byPerson, a.Text + " (answering: " + a.Question + ")", c.Name})
		}
		return answers
	case c.Action == event.ActionOwn:
		return nil
	case e.Result.Outcome >= event.OutcomeBlocked:
		s.author = byFailure
	case c.Action == event.ActionSubagent:
		s.author = bySubagent
	case slices.Contains([]event.Action{event.ActionRead, event.ActionSearch, event.ActionEdit, event.ActionWrite}, c.Action):
		s.author = byFile
	}
	return []statement{s}
}

// passages masks a text and cuts it into pieces of one line each. It is masked whole, since a
// cut could hide the shape of a secret.
func passages(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for rest := untrusted.Text(text); rest != ""; {
			end := passageEnd(rest)
			if passage := strings.Join(strings.Fields(rest[:end]), " "); passage != "" && !yield(passage) {
				return
			}
			rest = rest[end:]
		}
	}
}

// passageEnd finds the strongest break that leaves the passage at least half full.
func passageEnd(text string) int {
	if len(text) <= passageLimit {
		return len(text)
	}
	for _, mark := range []string{"\n\n", "\n", ". ", "。", " ", "，", ","} {
		if i := strings.LastIndex(text[passageLimit/2:passageLimit], mark); i >= 0 {
			return passageLimit/2 + i + len(mark)
		}
	}
	end := passageLimit
	for end > passageLimit-utf8.UTFMax && !utf8.RuneStart(text[end]) {
		end--
	}
	return end
}
