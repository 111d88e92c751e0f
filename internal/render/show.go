package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"sessionhealth/internal/excerpt"
	"sessionhealth/internal/monitor/answer"
)

// Show writes the answer of `show`. Every line of foreign text is indented, so none can pass for a step.
func (t Text) Show(r *answer.ShowResult) {
	t.session(&r.Envelope)
	span := fmt.Sprintf("lines %d to %d", r.FirstLine, r.LastLine)
	if len(r.Steps) > 0 && !r.Steps[0].Time.IsZero() {
		span += ", from " + r.Steps[0].Time.Local().Format("2006-01-02 15:04")
	}
	t.field("Turn", "%s", span)
	if !slices.ContainsFunc(r.Steps, func(s excerpt.Step) bool { return s.Cited }) {
		t.field("Note", "line %d is the host's own bookkeeping, or was taken back", r.Line)
	}
	t.line("")
	digits := len(fmt.Sprint(r.LastLine))
	for i := range r.Steps {
		t.step(&r.Steps[i], digits)
	}
	t.findings(r.Findings)
}

func (t Text) step(s *excerpt.Step, digits int) {
	const whoWidth = 8
	if s.OmittedBefore > 0 {
		t.line("  %*s %s", digits, "", t.paint(dim, "… "+plural(s.OmittedBefore, "more step")+"; --full shows all"))
	}
	who, style, text := s.Kind, bold, strings.Trim(s.Text, "\n")
	switch {
	case s.Kind == excerpt.KindCall && columns(s.Tool) > whoWidth:
		text, style = strings.TrimSpace(s.Tool+" "+text), ""
	case s.Kind == excerpt.KindCall:
		who, style = s.Tool, ""
	case s.Outcome == "failed":
		who, style = s.Outcome, red
	case s.Kind == excerpt.KindResult:
		who, style = cmp.Or(s.Outcome, s.Kind), dim
	}
	place := t.paint(dim, fmt.Sprintf("  %*d", digits, s.Line))
	if s.Cited {
		place = t.paint(yellow, fmt.Sprintf("> %*d", digits, s.Line))
	}
	t.Hang(place+" "+t.paint(style, fmt.Sprintf("%-*s", whoWidth, who))+" ", strings.ReplaceAll(text, "\t", "    "))
}
