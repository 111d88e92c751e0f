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
func (f *Folder) watch(e *event.Event) {
	f.watched.State.Fold(e)
	if e.Kind == event.KindResult {
		f.at.Unwatched++
	}
	if e.Kind == event.KindPrompt || f.at.Unwatched > f.settings.PatternWindow/3 {
		f.noteTrouble()
	}
}

// noteTrouble notes each episode once, under the first pattern that finds it.
func (f *Folder) noteTrouble() {
	f.at.Unwatched = 0
	for _, finding := range f.watched.Findings() {
		known := false
		for _, key := range finding.Keys {
			if slices.Contains(f.at.Episodes, key) {
				known = true
			} else {
				f.at.Episodes = append(f.at.Episodes, key)
			}
		}
		if !known && f.note(Note{Kind: Trouble, Key: finding.Pattern, Line: finding.Line, Cost: f.at.Reply.Cost}) {
			// It belongs to the turn that it happened in, which a fork may share.
			n := &f.d.Notes[len(f.d.Notes)-1]
			for n.Turn > 0 && f.d.Turns[n.Turn].Line > n.Line {
				n.Turn--
			}
		}
	}
	f.at.Episodes = bounded.Last(f.at.Episodes, maxEpisodeKeys)
}
