package render

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"sessionhealth/detect"
	"sessionhealth/internal/monitor/answer"
	"sessionhealth/internal/monitor/briefing"
)

// Pressure writes the answer of `pressure`.
func (t Text) Pressure(r *answer.PressureResult) {
	t.session(&r.Envelope)
	t.context(r.Tokens, r.Window, r.Level, r.Capacity)
	t.field("Level", "%s (warn at %s, strong at %s); capacity %s", r.Level, number(r.WarnAt), number(r.StrongAt), r.Capacity)
	t.field("Window", "%s (source: %s) for %s", number(r.Window), r.WindowSource, cmp.Or(r.Model, "an unknown model"))
	if r.UntilCompaction != nil {
		room := number(*r.UntilCompaction) + " tokens before compaction"
		if r.MayCompact() {
			room = number(*r.UntilCompaction) + " tokens before the host may compact"
		}
		room += fmt.Sprintf(" (at %s; source: %s)", number(r.CompactAt), r.CompactAtSource)
		if r.TurnsLeft != nil {
			room += fmt.Sprintf(", about %s at %s a turn", plural(*r.TurnsLeft, "turn"), number(*r.TokensPerTurn))
		}
		t.field("Room", "%s", room)
	}
	if r.Fits != nil {
		t.field("Fits", "%t", *r.Fits)
	}
	t.field("Compacted", "%s", plural(r.Compactions, "time"))
	t.field("Advice", "%s", r.Advice)
}

// Findings writes the answer of `findings`.
func (t Text) Findings(r *answer.FindingsResult) {
	t.session(&r.Envelope)
	if len(r.Findings) == 0 {
		t.line("No pattern holds in the last %d tool calls.", r.PatternWindow)
	}
	t.findings(r.Findings)
}

func (t Text) findings(list []detect.Finding) {
	for _, f := range list {
		state, style := f.Evidence, yellow
		if f.Ended {
			state, style = state+", ended", ""
		} else if f.Evidence == detect.Strong {
			style = red
		}
		t.line("\n%s %s", t.paint(bold, t.paint(style, f.Pattern)), t.paint(dim, fmt.Sprintf("(%s, line %d)", cmp.Or(state, "measured"), f.Line)))
		if len(f.Also) > 0 {
			t.Hang("  ", t.paint(dim, "also seen as "+strings.Join(f.Also, ", ")))
		}
		t.Hang("  ", f.Detail)
		t.Hang("  → ", f.Recipe)
	}
}

// Status writes the answer of `check`.
func (t Text) Status(r *answer.StatusResult) {
	t.session(&r.Envelope)
	t.context(r.ContextTokens, r.Window, r.Level, r.Capacity)
	t.field("Level", "%s; capacity %s", r.Level, r.Capacity)
	t.field("Quality", "%s of 100 (a heuristic)", t.paint(bold, fmt.Sprint(r.Quality.Score)))
	for _, p := range r.Quality.Parts {
		t.row("%10s %3d  %-14s %s", "", -p.Cost, strings.ReplaceAll(p.Name, "_", " "), t.paint(dim, p.Detail))
	}
	t.field("Activity", "%s; %s, %s, %s, %s", r.Mode, plural(r.Prompts, "prompt"), plural(r.Calls, "call"), plural(r.Failures, "failure"), plural(r.Compactions, "compaction"))
	t.verification(r)
	t.field("Patterns", "%s", cmp.Or(strings.Join(r.Patterns, ", "), "none going on"))
	if len(r.Muted) > 0 {
		t.field("Muted", "%s", strings.Join(r.Muted, ", "))
	}
	t.limits(r.Limits, time.Now())
	if r.Stopped != nil {
		t.field("Stopped", "%s", t.paint(red, *r.Stopped))
	}
	t.field("Advice", "%s", r.Advice)
}

// Mute writes the answer of `mute`.
func (t Text) Mute(r *answer.MuteResult) {
	t.session(&r.Envelope)
	switch {
	case r.Muted:
		t.field("Muted", "%s raises no alert in this session; --undo lifts that", r.Pattern)
	case r.Changed:
		t.field("Unmuted", "%s can raise alerts again", r.Pattern)
	default:
		t.field("Unmuted", "%s was not muted in this session", r.Pattern)
	}
}

// Verdict writes the answer of `should-compact`.
func (t Text) Verdict(r *answer.VerdictResult) {
	t.session(&r.Envelope)
	t.field("Evidence", "%s", r.Reasoning)
	verdict := fmt.Sprintf("%s (%d/10)", t.paint(bold, r.Verdict.Verdict), r.Score)
	if r.Boundary != nil {
		verdict += " at the task boundary " + *r.Boundary
	}
	t.field("Verdict", "%s", verdict)
	if saving := r.SavingPerTurnUSD; saving != nil && *saving > 0 {
		t.field("Saving", "about %s on each turn at list price, after %s for the compaction", dollars(saving), dollars(r.CompactionUSD))
	}
	t.field("Advice", "%s", r.Advice)
}

// Checkpoint writes the answer of `checkpoint`.
func (t Text) Checkpoint(r *briefing.CheckpointResult) {
	t.session(&r.Envelope)
	s := r.Saved
	t.field("Saved", "%s, %s, %d pending, %d unresolved, %s", plural(s.Facts, "fact"), plural(s.Decisions, "decision"), s.Pending, s.Unresolved, plural(s.Files, "file"))
	t.field("File", "%s", clean(r.Path))
	if r.Name != "" {
		t.field("Resume", "session-health reground --name %q", r.Name)
	}
}

// Reground writes the answer of `reground`. It is Markdown, and is left as it is.
func (t Text) Reground(r *briefing.RegroundResult) {
	fmt.Fprint(t.Out, r.Brief)
	if len(r.Threads) > 0 {
		t.line("\nNamed checkpoints: %s", clean(strings.Join(r.Threads, ", ")))
	}
}
