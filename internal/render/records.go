package render

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"

	"sessionhealth/config"
	"sessionhealth/detect"
	"sessionhealth/internal/monitor/answer"
	"sessionhealth/internal/store/history"
)

// Detections writes the answer of `status`.
func (t Text) Detections(r *answer.DetectionsResult, values []config.Value) {
	t.Heading("Recent detections")
	if len(r.Detections) == 0 {
		t.Hang("  ", "None yet in "+clean(r.LogPath))
	}
	for _, d := range r.Detections {
		t.row("  %s  %-8.8s  %s", t.paint(dim, d.Time), cmp.Or(d.SessionID, "-"), t.paint(bold, d.Pattern))
		t.Hang("    ", d.Detail)
		if d.Recipe != "" {
			t.Hang("    → ", d.Recipe)
		}
	}
	t.Heading("\nThresholds in force")
	for _, v := range values {
		origin := ""
		if v.Origin != "default" {
			origin = t.paint(dim, "  ("+clean(v.Origin)+")")
		}
		t.Hang(fmt.Sprintf("  %-32s ", v.Key), clean(v.Value)+origin)
	}
}

// PatternState is a pattern, with whether it is on.
type PatternState struct {
	detect.Pattern
	Enabled bool `json:"enabled"`
	// DisabledBy is the file or the variable that turned it off.
	DisabledBy string `json:"disabled_by,omitempty"`
}

// Patterns writes the answer of `patterns`.
func (t Text) Patterns(patterns []PatternState) {
	for _, p := range patterns {
		state, doc := t.paint(green, "on "), p.Doc
		if !p.Enabled {
			state, doc = t.paint(yellow, "off"), doc+" Turned off by "+clean(p.DisabledBy)+"."
		}
		t.Hang(fmt.Sprintf("%-21s %s  ", p.Name, state), doc)
	}
}

const tryInsights = "`session-health insights` reads the sessions that you already have."

// Stats writes the answer of `stats`.
func (t Text) Stats(s *answer.StatsResult) {
	t.field("Sessions", "%s", number(s.Sessions))
	t.field("Alerts", "%s", number(s.TotalAlerts))
	for _, name := range detect.Tally(s.Alerts).Ranked() {
		t.row("%10s %5s  %s", "", number(s.Alerts[name]), clean(name))
	}
	t.field("Loops", "%s", number(s.Loops))
	t.field("Stored", "%s in %s", plural(s.Decisions, "decision"), plural(s.Checkpoints, "automatic checkpoint"))
	t.field("Our cost", "about %s tokens of alerts, and %s of briefs", number(s.AlertTokens), number(s.BriefTokens))
	if s.SecondOpinion != nil {
		t.field("Opinions", "%s", spent(s.SecondOpinion))
	}
	if s.Sessions == 0 {
		t.Hang("", "The hooks have seen no session yet. "+tryInsights)
	}
}

// Replay writes the answer of `replay`.
func (t Text) Replay(r *answer.ReplayResult) {
	for _, s := range r.Sessions {
		t.Hang("", t.paint(bold, clean(s.Path))+": "+plural(s.Prompts, "prompt")+", "+plural(len(s.Alerts), "alert"))
		for _, a := range s.Alerts {
			t.row("  line %-6d %s %s", a.Line, a.Pattern, t.paint(dim, fmt.Sprintf("(%s; %s; to %s)", a.Evidence, a.Event, strings.Join(a.Audience, ", "))))
			t.Hang("    ", strings.TrimPrefix(strings.TrimPrefix(a.Text, "[session-health] "), a.Pattern+": "))
		}
		t.line("")
	}
	t.line("%.1f alerts per 100 prompts, over %s", r.AlertsPer100Prompts, plural(r.Prompts, "prompt"))
}

// Trend writes the answer of `trend`.
func (t Text) Trend(rows []history.Compaction) {
	if len(rows) == 0 {
		t.Hang("", "No compaction is on record yet. The PostCompact hook adds a row for each. "+tryInsights)
		return
	}
	const layout = "%-16.16s  %-8.8s  %-7.7s  %7s  %9s  %s"
	t.Heading(fmt.Sprintf(layout, "TIME (UTC)", "SESSION", "TRIGGER", "ACTUAL", "ESTIMATED", "TOP TOOLS"))
	for _, c := range rows {
		var tools []string
		for _, pair := range gjson.ParseBytes(c.TopTools).Array() {
			tools = append(tools, pair.Get("0").String()+" "+short(int(pair.Get("1").Int())))
		}
		t.row(layout, clean(c.Timestamp), clean(c.SessionID), clean(c.Trigger), known(c.ActualTotalTokens, number),
			number(c.TotalEstimatedTokens), clean(strings.Join(tools, ", ")))
	}
}
