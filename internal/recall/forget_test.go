package recall_test

import (
	"bytes"
	"os"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"sessionhealth/internal/dev/story"
	"sessionhealth/internal/recall"
)

// removals are the ways in which a person takes the word "quagga" out of a session.
var removals = map[string]func(shelf, recall.Transcript){
	"deleted":     func(s shelf, t recall.Transcript) { s.must(os.Remove(t.Path)) },
	"scrubbed":    func(s shelf, t recall.Transcript) { s.replace(t.Path, "quagga", "x") },
	"overwritten": func(s shelf, t recall.Transcript) { s.replace(t.Path, "quagga", "xxxxxx") },
	"overwritten, and the session goes on": func(s shelf, t recall.Transcript) {
		s.replace(t.Path, "quagga", "xxxxxx")
		s.append(t, `{"type":"mode"}`)
	},
	"overwritten, with its time kept": func(s shelf, t recall.Transcript) {
		info, err := os.Stat(t.Path)
		s.must(err)
		s.replace(t.Path, "quagga", "xxxxxx")
		s.must(os.Chtimes(t.Path, info.ModTime(), info.ModTime()))
	},
	"rewound": func(s shelf, t recall.Transcript) {
		data, err := os.ReadFile(t.Path)
		s.must(err)
		for line := range bytes.Lines(data) {
			if bytes.Contains(line, []byte("quagga")) {
				s.append(t, `{"type":"user","uuid":"again","parentUuid":`+gjson.GetBytes(line, "parentUuid").Raw+`,"message":{"content":"Try another way."}}`)
			}
		}
	},
}

func TestWhatWasRemovedLeavesTheFile(t *testing.T) {
	filler := strings.Repeat("filler ", 1000)
	for name, remove := range removals {
		for by, forget := range map[string]func(s shelf, kept, changed recall.Transcript){
			"a search of it":          func(s shelf, _, changed recall.Transcript) { s.wantNothing("quagga", changed) },
			"a search of its project": func(s shelf, kept, changed recall.Transcript) { s.wantNothing("quagga", kept, changed) },
			"the sweep":               func(s shelf, _, _ recall.Transcript) { s.must(recall.Sweep(s.Context(), s.index())) },
		} {
			t.Run(name+" and "+by, func(t *testing.T) {
				s := newShelf(t)
				kept := s.write("kept", story.New().Prompt("the okapi stays"))
				changed := s.write("changed", story.New().Prompt("start").Say(filler).Prompt("the quagga goes").Say(filler))
				s.wantFirst("quagga", "person", "quagga", kept, changed)
				s.append(kept, `{"type":"mode"}`)
				remove(s, changed)
				if forget(s, kept, changed); s.holds("uagga") || !s.holds("the okapi stays") {
					t.Errorf("the index holds the removed word: %v, and the other session: %v", s.holds("uagga"), s.holds("the okapi stays"))
				}
			})
		}
	}
}

func TestTheSweepRemovesAnIndexThatItCannotReadAndMakesNone(t *testing.T) {
	s := newShelf(t)
	s.must(os.WriteFile(s.index(), bytes.Repeat([]byte("quagga"), 2000), 0o600))
	for range 2 {
		s.must(recall.Sweep(t.Context(), s.index()))
		if _, err := os.Stat(s.index()); err == nil {
			t.Error("there is an index")
		}
	}
}
