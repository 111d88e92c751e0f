package digest

import (
	"cmp"
	"slices"
	"strings"

	"sessionhealth/internal/event"
	"sessionhealth/internal/plumbing/strs"
	"sessionhealth/internal/shell"
	"sessionhealth/internal/wording"
)

// checks follows which checks the agent has run on its latest edits.
type checks struct {
	// Edited is set once the agent has changed a file, and Run names the checks run whole since the last change.
	Edited bool
	Run    []string
	// Claimed is set if its last words say that the work is done. Delivered is set from the end of
	// such a turn until anything changes.
	Claimed, Delivered bool
	// Known names the checks that have a RanCheck note.
	Known []string
}

func (b *Builder) endTurn() {
	b.readClosingWords()
	if c := &b.at.Checks; c.Edited && !c.Delivered {
		c.Delivered, b.closingWords = c.Claimed, b.lastWords
	}
	b.at.Checks.Claimed, b.lastWords = false, ""
}

func (b *Builder) readClosingWords() {
	b.at.Checks.Delivered = b.at.Checks.Delivered || claims(b.closingWords)
	b.closingWords = ""
}

func claims(message string) bool {
	claim := wording.ReadClaim(wording.ReadMessage(message))
	return claim.Made() && !claim.Admits
}

func (b *Builder) forgetDelivery() { b.at.Checks.Delivered, b.closingWords = false, "" }

func (b *Builder) noteEdit(edit *call) {
	b.forgetDelivery()
	c := &b.at.Checks
	c.Edited, c.Run = true, c.Run[:0]
	remember(&c.Run, edit.Check.Name) // one command may both edit and check
}

func (b *Builder) foldCheck(c *call, e *event.Event) {
	state := &b.at.Checks
	if c.Check.Name == "" {
		if c.Traits&event.TraitChange != 0 { // after a merge or an install, a failure need not be the agent's
			b.forgetDelivery()
		}
		return
	}
	if (state.Delivered || b.closingWords != "") && !slices.Contains(state.Run, c.Check.Name) && checkFailed(c, e) {
		if b.readClosingWords(); state.Delivered {
			b.noteSkipped(c.Check.Name, c.Line, cmp.Or(wholeCheck(c), c.Check.Name))
		}
	}
	if c.Check.Filtered {
		return
	}
	remember(&state.Run, c.Check.Name)
	if !slices.Contains(state.Known, c.Check.Name) && !e.Result.Outcome.Failed() {
		if command := wholeCheck(c); command != "" {
			remember(&state.Known, c.Check.Name)
			b.note(Note{Kind: RanCheck, Line: c.Line, Key: c.Check.Name, Text: command})
		}
	}
}

func checkFailed(c *call, e *event.Event) bool {
	return e.Result.Outcome.Failed() || (c.Check.Masked || e.Result.Unflagged) && shell.CheckFailed(e.Text, shell.Diagnose(e.Text), c.Traits)
}

// wholeCheck returns the part of a command that runs its check.
func wholeCheck(c *call) string {
	for _, step := range shell.Invocations(c.Command) {
		text := strings.Join(step.Words, " ")
		if strings.HasPrefix(c.Check.Name, step.Program) && strings.Contains(text, c.Check.Name) && !strs.ContainsAny(text, " --help", " --version") {
			return quotable(text)
		}
	}
	return ""
}

// foldOwnCommand takes in a command that the person ran through the host.
func (b *Builder) foldOwnCommand(e *event.Event) {
	if e.Call != nil && e.Call.Check != nil {
		b.noteSkipped(e.Call.Check.Name, e.Line, "!"+e.Call.Check.Name)
	}
}

// foldReport takes in a check that the person ran in a terminal or saw in CI, and whose failure they
// pasted or told of.
func (b *Builder) foldReport(e *event.Event) {
	if !b.at.Checks.Edited {
		return
	}
	text, line := e.Text[:min(len(e.Text), wording.ProseLimit)], cmp.Or(e.TextLine, e.Line)
	var c event.Call
	if command := failingCommand(text); command != "" {
		shell.Describe(&c, command)
	}
	if c.Check != nil {
		b.noteSkipped(c.Check.Name, line, b.promptOf(e).Words)
	} else if topic := wording.ReportedCheck(text); topic != "" {
		b.note(Note{Kind: ReportedCheck, Line: line, Key: topic, Quote: b.promptOf(e).Words, Text: strings.Join(b.at.Checks.Run, "\n"), Cost: b.at.Reply.Cost})
	}
}

func failingCommand(prompt string) string {
	if shell.ShowsCommand(prompt) {
		if paste := shell.ReadPaste(prompt, wording.IsProse); paste.Fails() {
			return paste.Command
		}
	}
	opening, _, _ := strings.Cut(prompt, "\n")
	// A single word, as in "build fails", need not be a command.
	if command := wording.FailingCommand(opening); strings.Contains(command, " ") && wording.ReadReaction(nil, opening).Fails {
		return command
	}
	return ""
}

func (b *Builder) noteSkipped(name string, line int, quote string) {
	if state := &b.at.Checks; state.Edited && !slices.Contains(state.Run, name) && quotable(name) != "" {
		b.note(Note{Kind: SkippedCheck, Line: line, Key: name, Quote: strings.Clone(quote), Cost: b.at.Reply.Cost})
		remember(&state.Run, name)
	}
}
