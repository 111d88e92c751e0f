package carry

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"sessionhealth/detect/internal/track"
	"sessionhealth/internal/event"
	"sessionhealth/internal/plumbing/bounded"
	"sessionhealth/internal/plumbing/strs"
)

// Verdict says whether now is a good moment to compact.
type Verdict struct {
	Reasoning string  `json:"reasoning"`
	Signals   Signals `json:"signals"`
	Boundary  *string `json:"boundary"`
	Score     int     `json:"score"`
	Verdict   string  `json:"verdict"`
	Block     bool    `json:"block"`
	Advice    string  `json:"advice"`
}

// Signals are the facts behind a Verdict.
type Signals struct {
	OpenToolChain bool `json:"open_tool_chain"`
	UnsavedEdit   bool `json:"unsaved_edit"`
	ActiveError   bool `json:"active_error"`
	BelowFloor    bool `json:"below_floor"`
	AtTheWall     bool `json:"at_the_wall"`
}

var boundaries = [...]struct {
	boundary string
	score    int
	evidence string
}{
	boundaryAbandoned:    {"abandoned approach", 9, "An approach was given up, with its reason stated"},
	boundaryResearched:   {"research→planning", 8, "A stretch of reading has reached its conclusion"},
	boundaryPlanApproved: {"planning→implementation", 9, "A plan was approved"},
	boundaryPlanWritten:  {"planning→implementation", 8, "A plan was written out"},
	boundaryDebugged:     {"debugging→next feature", 8, "A failing check now passes"},
	boundaryCommitted:    {"verified sub-task", 8, "The work was committed"},
	boundaryVerified:     {"verified sub-task", 7, "A check passed after the last edit"},
}

// RestScore is that of a moment at which nothing is broken or unchecked, and nothing has just been finished.
const RestScore = 5

// Verdict scores the present moment from 0 to 10.
func (s Session) Verdict() Verdict {
	v := Verdict{Score: RestScore, Verdict: "wait", Advice: "Keep working, and ask again when a piece of work is finished."}
	holds := s.holds(&v.Signals)
	switch at, found := s.boundary(); {
	case len(holds) > 0:
		v.Score, v.Verdict = max(3-len(holds), 0), "hold"
		v.Reasoning, v.Advice = strings.Join(holds, " "), "Do not compact now. Keep working."
	case found:
		kind := boundaries[at.Kind]
		v.Score, v.Verdict, v.Boundary = kind.score, "compact", &kind.boundary
		v.Reasoning = kind.evidence + where(at.Label, at.Line) + ", and nothing has been edited since."
		v.Advice = "Call save_checkpoint, then tell the user that this is a good moment for /compact. Only they can run it."
	case s.Work.Progress.Unverified > 0:
		v.Score, v.Reasoning = 4, "Nothing is failing, but no check or commit has followed the last edit."
	default:
		v.Reasoning = "Nothing is broken, and there is no evidence that a piece of work has just finished."
	}
	v.Signals.AtTheWall = s.nearLimit(s.Tokens(), cmp.Or(s.Settings.WallTokens, s.Window().Tokens))
	v.Block = v.Score < s.Settings.GateThreshold && !v.Signals.AtTheWall
	if v.Signals.AtTheWall && s.Tokens() > 0 {
		v.Reasoning += " The context is close to its limit, so a compaction will come soon in any case."
		v.Advice = "Call save_checkpoint and keep working. The brief will carry the work through the compaction."
	}
	return v
}

func (s Session) nearLimit(tokens, limit int) bool {
	return tokens == 0 || limit-tokens <= s.Settings.MinHeadroom
}

// holds sets the signals that speak against compacting, and gives the evidence for each.
func (s Session) holds(signals *Signals) (reasons []string) {
	st := s.History
	hold := func(signal *bool, format string, args ...any) {
		if !*signal {
			*signal, reasons = true, append(reasons, fmt.Sprintf(format, args...))
		}
	}
	if open := track.Pick(st.Calls, (*track.Call).Open); len(open) > 0 {
		hold(&signals.OpenToolChain, "A call has no result yet%s.", where(open[0].Name(), open[0].Line))
	}
	for _, f := range slices.Backward(s.Work.Memory.Faults) {
		since := bounded.Last(st.Calls, st.Totals.Calls-f.Seq)
		// Any other command is often let fail once and done another way.
		movedOn := !f.Check && !f.Edit && len(track.Pick(since, func(c *track.Call) bool { return c.Succeeded() && !c.Reads() })) > 0
		at := s.Work.Progress.Boundary
		letGo := at.Seq >= f.Seq && (at.Kind == boundaryAbandoned || at.Kind == boundaryCommitted && f.Traits&event.TraitTest == 0)
		switch {
		case movedOn, letGo, len(since) >= 2*track.EpisodeGap:
		case f.Edit:
			hold(&signals.UnsavedEdit, "%s%s.", f.Text, where("", f.Line))
		default:
			hold(&signals.ActiveError, "%s%s, and has not passed since.", f.Text, where("", f.Line))
		}
	}
	if n := len(st.Prompts); n > 0 && st.Prompts[n-1].Complaint && s.Work.Progress.Boundary.Turn < st.Totals.Prompts {
		hold(&signals.ActiveError, "The user's last prompt reports a fault%s.", where("", st.Prompts[n-1].Line))
	}
	if next := s.Work.Progress.Announced; next > 0 && st.Totals.Calls-next < track.EpisodeGap/2 {
		hold(&signals.UnsavedEdit, "An edit was announced and has not been made.")
	}
	if tokens := s.Tokens(); tokens == 0 {
		hold(&signals.BelowFloor, "There has been no reply since the session started or compacted, so there is nothing to gain.")
	} else if tokens < s.Settings.CompactFloor {
		hold(&signals.BelowFloor, "The context is %s tokens, and below %s a compaction frees next to nothing.", strs.Number(tokens), strs.Number(s.Settings.CompactFloor))
	}
	return reasons
}

// boundary returns the latest task boundary if the work has not gone on from it. Asking takes a prompt,
// and finishing off takes a few calls, such as a push or a look at the diff.
func (s Session) boundary() (boundary, bool) {
	at, t := s.Work.Progress.Boundary, s.History.Totals
	calls, prompts := t.Calls-at.Seq, t.Prompts-at.Turn
	return at, at.Kind != 0 && (prompts == 0 && calls <= 6 || prompts == 1 && calls <= 2)
}

func where(label string, line int) string {
	var parts []string
	if label != "" {
		parts = append(parts, label)
	}
	if line > 0 {
		parts = append(parts, fmt.Sprintf("line %d", line))
	}
	if len(parts) == 0 {
		return ""
	}
	return " (" + strings.Join(parts, ", ") + ")"
}
