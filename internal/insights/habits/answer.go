package habits

import (
	"cmp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"sessionhealth/internal/insights"
	"sessionhealth/internal/opinion"
	"sessionhealth/internal/opinion/ask"
	"sessionhealth/internal/untrusted"
	"sessionhealth/internal/wording"
)

// These are in bytes, but for the counts. What is beyond them is no answer to what was asked.
const (
	mostHabits, mostQuotes    = 20, 100
	longestTitle, longestRule = 240, 900
	longestQuote              = 3000
)

// Answer is what a model said. Nothing in it has been checked against the sessions.
type Answer struct {
	Habits []Claim `json:"habits"`
}

// Claim is one habit of an Answer.
type Claim struct {
	Title, Rule, Written, Enforce string
	Evidence                      []insights.Evidence
}

// Read checks the form of an answer, and masks and bounds its texts, so that it may be stored.
func Read(text []byte) (Answer, error) {
	var a Answer
	if err := ask.Decode(Schema, text, &a); err != nil {
		return Answer{}, err
	}
	a.Habits = a.Habits[:min(len(a.Habits), mostHabits)]
	for i := range a.Habits {
		c := &a.Habits[i]
		c.Title, c.Rule, c.Enforce = safe(c.Title, longestTitle), safe(strings.TrimPrefix(c.Rule, "- "), longestRule), safe(c.Enforce, longestRule)
		c.Written, c.Evidence = untrusted.Line(c.Written, longestQuote), c.Evidence[:min(len(c.Evidence), mostQuotes)]
		for j := range c.Evidence {
			e := &c.Evidence[j]
			e.SessionID, e.Quote = untrusted.Identifier(e.SessionID, 200), untrusted.Identifier(e.Quote, longestQuote)
		}
	}
	return a, nil
}

// safe keeps the backticks that a Markdown file needs, unless the text has an address or a pipe to take out.
func safe(text string, limit int) string {
	if harmless := opinion.Harmless(text, limit); strings.Contains(harmless, "[link]") || strings.Contains(harmless, "[command]") {
		return harmless
	}
	return untrusted.Line(text, limit)
}

// checked is a habit with only the quotes that are true.
type checked struct {
	insights.Habit
	answer int
	rule   wording.Request
}

// Check returns the habits of some answers about the project, each once. It keeps a quote only if the
// person typed it at that line, and counts those that it drops.
func (p *Project) Check(answers []Answer) (found []insights.Habit, wrongQuotes int) {
	var list []*checked
	for n, answer := range answers {
		for _, claim := range answer.Habits {
			if claim.Title == "" || claim.Rule == "" {
				continue
			}
			h := &checked{Habit: insights.Habit{Title: claim.Title, Rule: claim.Rule}, answer: n, rule: wording.ReadRequest(claim.Rule)}
			file, added := p.whereWritten(&claim)
			var last time.Time
			for _, e := range claim.Evidence {
				switch at, ok := p.verify(&e); {
				case !ok:
					wrongQuotes++
				case !at.Before(added): // a rule cannot have been broken before it was written
					if h.Evidence = append(h.Evidence, e); at.After(last) {
						last = at
					}
				}
			}
			if file != nil {
				h.WrittenIn, h.Enforce, h.MayBeNewer = file.Name, claim.Enforce, added.IsZero() && file.Modified.After(last)
			}
			if i := slices.IndexFunc(list, h.repeats); i >= 0 {
				list[i].take(h)
			} else {
				list = append(list, h)
			}
		}
	}
	for _, h := range list {
		found = append(found, h.Habit)
	}
	return found, wrongQuotes
}

// repeats recognises a habit that the answers to two parts of a history both have.
func (h *checked) repeats(other *checked) bool {
	if normal(h.Rule) == normal(other.Rule) {
		return true
	}
	shared := 0
	for _, e := range h.Evidence {
		if slices.ContainsFunc(other.Evidence, samePlace(e)) {
			shared++
		}
	}
	return h.answer != other.answer && (normal(h.Title) == normal(other.Title) || shared >= 2 || h.rule.Compare(&other.rule) != wording.Unlike)
}

// take keeps the words of whichever has more evidence.
func (h *checked) take(other *checked) {
	if len(other.Evidence) > len(h.Evidence) {
		h.Habit, other.Habit = other.Habit, h.Habit
	}
	for _, e := range other.Evidence {
		if !slices.ContainsFunc(h.Evidence, samePlace(e)) {
			h.Evidence = append(h.Evidence, e)
		}
	}
}

func samePlace(a insights.Evidence) func(insights.Evidence) bool {
	return func(b insights.Evidence) bool { return a.SessionID == b.SessionID && a.Line == b.Line }
}

// verify looks a quote up, and returns when it was typed. It completes a session's id that was shortened.
func (p *Project) verify(e *insights.Evidence) (at time.Time, ok bool) {
	const shortestID, shortestQuote = 8, 4
	quote := normal(strings.Trim(e.Quote, "… "))
	for _, c := range p.Conversations {
		if c.ID != e.SessionID && (len(e.SessionID) < shortestID || !strings.HasPrefix(c.ID, e.SessionID)) {
			continue
		}
		for _, said := range c.entries {
			if said.line != e.Line || quote == "" {
				continue
			}
			// A letter or two are found in any prompt.
			if typed := normal(said.typed); typed == quote || utf8.RuneCountInString(quote) >= shortestQuote && strings.Contains(typed, quote) {
				e.SessionID = c.ID
				return said.at, true
			}
		}
	}
	return at, false
}

// normal leaves out the differences that copying makes: of case, of blanks and of quotation marks.
func normal(text string) string {
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune("\"‘’“”", r) {
			return '\''
		}
		return r
	}, strings.ToLower(oneLine(text)))
}

// whereWritten returns the file that has a rule already, and when it was put there if that is known.
func (p *Project) whereWritten(claim *Claim) (*Instructions, time.Time) {
	const shortest = 10
	plain := func(text string) string { return strings.Trim(normal(wording.Plain(text)), "->. ") }
	for _, passage := range []string{plain(claim.Written), plain(claim.Rule)} {
		for i := range p.Instructions {
			file := &p.Instructions[i]
			if len(passage) < shortest || !strings.Contains(plain(file.Text), passage) {
				continue
			}
			var added time.Time
			for line := range strings.Lines(file.Text) {
				if words := plain(line); len(words) >= shortest && (strings.Contains(words, passage) || strings.Contains(passage, words)) {
					added = cmp.Or(added, file.Added[LineKey(line)])
				}
			}
			return file, added
		}
	}
	return nil, time.Time{}
}
