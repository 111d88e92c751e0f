package digest

import (
	"slices"

	"sessionhealth/internal/event"
	"sessionhealth/internal/plumbing/bounded"
)

// maxEpisodeKeys is far more than the findings of one window have.
const maxEpisodeKeys = 512

// watch runs the detectors. A finding is listed for as long as its calls are in the window, so it
// is enough to look at each prompt and a few times in each window, which is much cheaper than a replay.
func (b *Builder) watch(e *event.Event) {
	b.watched.State.Fold(e)
	if e.Kind == event.KindResult {
		b.at.Unwatched++
	}
	if e.Kind == event.KindPrompt || b.at.Unwatched > b.settings.PatternWindow/3 {
		b.noteTrouble()
	}
}

// noteTrouble notes each episode once, under the first pattern that finds it.
func (b *Builder) noteTrouble() {
	b.at.Unwatched = 0
	for _, finding := range b.watched.Findings() {
		known := false
		for _, key := range finding.Keys {
			if slices.Contains(b.at.Episodes, key) {
				known = true
			} else {
				b.at.Episodes = append(b.at.Episodes, key)
			}
		}
		if !known && b.note(Note{Kind: Trouble, Key: finding.Pattern, Line: finding.Line, Cost: b.at.Reply.Cost}) {
			// It belongs to the turn that it happened in, which a fork may share.
			n := &b.d.Notes[len(b.d.Notes)-1]
			for n.Turn > 0 && b.d.Turns[n.Turn].Line > n.Line {
				n.Turn--
			}
		}
	}
	b.at.Episodes = bounded.Last(b.at.Episodes, maxEpisodeKeys)
}
