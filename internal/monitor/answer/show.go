package answer

import (
	"context"
	"slices"

	"sessionhealth/detect"
	"sessionhealth/internal/event"
	"sessionhealth/internal/excerpt"
	"sessionhealth/internal/monitor"
	"sessionhealth/internal/plumbing/problem"
	"sessionhealth/internal/untrusted"
)

// ShowResult is the turn around a line, with the findings that cite a line of it.
type ShowResult struct {
	Line int `json:"line"`
	excerpt.Turn
	Findings []detect.Finding `json:"findings"`
	monitor.Envelope
}

// Show replays a session as far as the end of the turn that holds a line. It writes nothing.
func Show(ctx context.Context, m *monitor.Monitor, q monitor.Query, line int, full bool) (*ShowResult, error) {
	ref, err := m.Sources().Resolve(ctx, q)
	if err != nil {
		return nil, err
	}
	finder := excerpt.Finder{Line: line, Full: full}
	var seen sightings
	var replay *detect.Replay
	replay = detect.NewReplay(&m.Settings, func(_ detect.Moment, _ int, d detect.Decision) {
		seen.add(replay.Findings(), d.Log, finder.FirstLine())
	})
	reading, stop := context.WithCancel(ctx)
	defer stop()
	envelope, err := m.Scan(reading, ref, func(e *event.Event) {
		if finder.Done() {
			stop()
			return
		}
		replay.Fold(e)
		finder.Fold(e)
	})
	if err != nil && !finder.Done() {
		return nil, err
	}
	replay.Finish()
	seen.add(replay.Findings(), nil, finder.FirstLine())
	r := &ShowResult{Line: finder.Line, Turn: finder.Turn(), Envelope: envelope}
	if line > r.LastLine {
		return nil, problem.New("the conversation in %s ends at line %d", untrusted.Path(envelope.Session.TranscriptPath, 300), r.LastLine).
			WithHint("if line %d is another session's, give SESSION:%[1]d; `session-health sessions` lists them", line)
	}
	// A long turn gathers many minor findings, which say nothing without their steps.
	r.Findings = slices.DeleteFunc(seen.between(r.FirstLine, r.LastLine), func(f detect.Finding) bool {
		return !f.Trouble() && f.Line != line && !slices.ContainsFunc(r.Steps, func(s excerpt.Step) bool { return s.Line == f.Line })
	})
	return r, nil
}

// sightings holds the latest form of each finding that a replay has come across.
type sightings []detect.Finding

// add also takes the alerts that cite a line and have no finding behind them, such as a cache miss.
// It forgets what cites a line before from.
func (s *sightings) add(findings []detect.Finding, alerts []detect.Alert, from int) {
	for _, a := range alerts {
		if a.Evidence == "" && a.Line > 0 {
			findings = append(findings, detect.Finding{Pattern: a.Pattern, Detail: a.Detail, Recipe: a.Recipe, Line: a.Line})
		}
	}
	for _, f := range findings {
		*s = append(slices.DeleteFunc(*s, func(old detect.Finding) bool { return old.Pattern == f.Pattern && old.Line == f.Line }), f)
	}
	*s = slices.DeleteFunc(*s, func(f detect.Finding) bool { return f.Line < from })
}

// between gives each episode once, as it last stood within those lines.
func (s sightings) between(first, last int) []detect.Finding {
	list := []detect.Finding{}
	slices.SortStableFunc(s, func(a, b detect.Finding) int { return a.Line - b.Line })
	for _, f := range s {
		if f.Line >= first && f.Line <= last {
			list = append(slices.DeleteFunc(list, func(earlier detect.Finding) bool {
				return earlier.Pattern == f.Pattern && slices.ContainsFunc(earlier.Keys, func(key uint32) bool { return slices.Contains(f.Keys, key) })
			}), f)
		}
	}
	return list
}
