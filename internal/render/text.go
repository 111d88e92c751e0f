package render

import (
	"fmt"
	"io"
	"strings"

	"github.com/dustin/go-humanize"

	"sessionhealth/detect"
	"sessionhealth/internal/monitor"
	"sessionhealth/internal/untrusted"
)

// Text writes for a person.
type Text struct {
	Out    io.Writer
	Colour bool
	// Width is the terminal's, or 0 to leave lines whole, as for a pipe.
	Width int
}

// The styles, as the terminal's own codes, so that they follow its theme.
const (
	bold   = "1"
	dim    = "2"
	red    = "31"
	green  = "32"
	yellow = "33"
)

const reset = "\x1b[0m"

func (t Text) paint(style, text string) string {
	if !t.Colour || style == "" {
		return text
	}
	return "\x1b[" + style + "m" + text + reset
}

func (t Text) line(format string, args ...any) { fmt.Fprintf(t.Out, format+"\n", args...) }

// Heading writes a line that starts a part.
func (t Text) Heading(text string) { t.line("%s", t.paint(bold, text)) }

// Hang writes text after a lead, and keeps its further lines clear of the lead.
func (t Text) Hang(lead, text string) {
	indent := columns(lead)
	if t.Width-indent >= 20 {
		text = wrap(text, t.Width-indent)
	}
	t.line("%s", strings.TrimRight(lead+strings.ReplaceAll(text, "\n", "\n"+strings.Repeat(" ", indent)), " "))
}

func (t Text) field(label, format string, args ...any) {
	t.Hang(t.paint(dim, fmt.Sprintf("%-10s", label))+" ", fmt.Sprintf(format, args...))
}

// row writes a line of a table, cut to the terminal.
func (t Text) row(format string, args ...any) {
	text := strings.TrimRight(fmt.Sprintf(format, args...), " ")
	if t.Width > 0 {
		text = truncate(text, t.Width)
	}
	t.line("%s", text)
}

func (t Text) session(e *monitor.Envelope) {
	text := e.Session.ID
	if e.Session.AgentID != "" {
		text += ", subagent " + e.Session.AgentID
	}
	if text += " (" + e.Session.ResolvedBy + ")"; e.SkippedLines > 0 {
		text += ", " + plural(e.SkippedLines, "damaged line") + " skipped"
	}
	t.field("Session", "%s", text)
}

// clean is for text that has not been through the readers, such as a path or a database's row.
func clean(text string) string { return untrusted.Path(text, 1000) }

func number(n int) string { return humanize.Comma(int64(n)) }

// short writes a number of tokens in at most four characters.
func short(n int) string {
	switch {
	case n >= 999_500:
		return strings.TrimSuffix(fmt.Sprintf("%.1f", float64(n)/1e6), ".0") + "M"
	case n >= 1000:
		return fmt.Sprintf("%dk", (n+500)/1000)
	}
	return fmt.Sprint(n)
}

func known(n *int, format func(int) string) string {
	if n == nil {
		return "?"
	}
	return format(*n)
}

func plural(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return number(n) + " " + noun
}

func bar(part, whole, width int) string {
	filled := min(max(int(float64(width)*float64(part)/float64(max(whole, 1))+0.5), 0), width)
	return strings.Repeat("█", filled) + strings.Repeat("░", width-filled)
}

func percent(part, whole int) string {
	return fmt.Sprintf("%.0f%%", 100*float64(part)/float64(max(whole, 1)))
}

// urgency returns the word and the style for the more urgent of a level and a capacity.
func urgency(level, capacity string) (word, style string) {
	switch {
	case capacity == detect.CapacityCritical || capacity == detect.CapacityFull:
		return capacity, red
	case capacity == detect.CapacityWarning:
		return capacity, yellow
	case level == detect.LevelOK:
		return level, green
	case level == detect.Unknown:
		return level, dim
	}
	return level, yellow
}

func (t Text) context(tokens *int, window int, level, capacity string) {
	if tokens == nil {
		t.field("Context", "unknown until the next reply (window %s)", number(window))
		return
	}
	_, style := urgency(level, capacity)
	t.field("Context", "%s %s of %s tokens (%s)", t.paint(style, bar(*tokens, window, 20)), number(*tokens), number(window), percent(*tokens, window))
}
