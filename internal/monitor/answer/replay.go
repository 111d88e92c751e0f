package answer

import (
	"cmp"
	"context"
	"math"

	"sessionhealth/detect"
	"sessionhealth/internal/monitor"
)

// ReplayResult is what the hooks would have raised.
type ReplayResult struct {
	Prompts             int               `json:"prompts"`
	AlertsPer100Prompts float64           `json:"alerts_per_100_prompts"`
	Sessions            []ReplayedSession `json:"sessions"`
}

// ReplayedSession is one transcript of a replay.
type ReplayedSession struct {
	Path    string          `json:"path"`
	Prompts int             `json:"prompts"`
	Alerts  []ReplayedAlert `json:"alerts"`
}

// ReplayedAlert is one alert of a replay. Each finding in the list at Stop is one.
type ReplayedAlert struct {
	// Line is where a pattern's rule was met. For other alerts it is where the hook ran.
	Line     int      `json:"line"`
	Event    string   `json:"event"`
	Pattern  string   `json:"pattern"`
	Evidence string   `json:"evidence"`
	Audience []string `json:"audience"`
	Text     string   `json:"text"`
}

var eventNames = map[detect.Moment]string{detect.AtPrompt: "UserPromptSubmit", detect.MidTurn: "PostToolBatch", detect.AtStop: "Stop"}

// Replay runs the policy over transcripts, each named by a path or an id. It writes nothing.
func Replay(ctx context.Context, m *monitor.Monitor, sessions []string) (*ReplayResult, error) {
	return ReplayWith(ctx, m, sessions, nil)
}

// ReplayWith is Replay with these second opinions in place of the stored ones, unless they are nil.
func ReplayWith(ctx context.Context, m *monitor.Monitor, sessions []string, answers Answers) (*ReplayResult, error) {
	r := &ReplayResult{Sessions: []ReplayedSession{}}
	alerts := 0
	for _, name := range sessions {
		ref, err := m.Sources().Resolve(ctx, monitor.Query{Session: name})
		if err != nil {
			return nil, err
		}
		s := ReplayedSession{Path: ref.TranscriptPath, Alerts: []ReplayedAlert{}}
		replay := detect.NewReplay(&m.Settings, func(moment detect.Moment, line int, d detect.Decision) {
			for _, a := range d.Alerts {
				s.Alerts = append(s.Alerts, ReplayedAlert{cmp.Or(a.Line, line), eventNames[moment], a.Pattern, a.Evidence, audience(&a), cmp.Or(a.Agent, a.Person)})
			}
		})
		if answers == nil {
			_, err = m.Scan(ctx, ref, replay.Fold)
		} else {
			_, err = m.ScanWith(ctx, ref, answers[canonical(ref.TranscriptPath)], replay.Fold)
		}
		if err != nil {
			return nil, err
		}
		replay.Finish()
		s.Prompts = replay.Status().Prompts
		r.Sessions, r.Prompts, alerts = append(r.Sessions, s), r.Prompts+s.Prompts, alerts+len(s.Alerts)
	}
	if r.Prompts > 0 {
		r.AlertsPer100Prompts = math.Round(1000*float64(alerts)/float64(r.Prompts)) / 10
	}
	return r, nil
}

func audience(a *detect.Alert) (names []string) {
	if a.Agent != "" {
		names = append(names, "agent")
	}
	if a.Person != "" {
		names = append(names, "person")
	}
	return names
}
