//go:build unix

package e2e

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"sessionhealth/detect"
)

// An episode is a stretch of a real session in which, by a model's label, something went wrong.
type episode struct {
	file                 string
	first, evident, last int
	major, sure          bool
}

func (e episode) holds(line int) bool { return e.first <= line && line <= e.last }

// A labelledSet is a folder of labelled sessions, with their episodes.
type labelledSet struct {
	files, smooth []string
	episodes      []episode
}

func labelledSessions(w *world, variable string) (set labelledSet) {
	for _, row := range table(w, variable, "MANIFEST.tsv") {
		if overall := row["overall"]; overall != "" && overall != "-" {
			if set.files = append(set.files, row["file"]); overall == "smooth" {
				set.smooth = append(set.smooth, row["file"])
			}
		}
	}
	for _, row := range table(w, variable, "episodes.tsv") {
		line := func(column string) int { return number(w, row[column]) }
		if slices.Contains(set.files, row["file"]) {
			set.episodes = append(set.episodes, episode{
				row["file"], line("first_line"), line("evident_line"), line("last_line"), row["severity"] == "major", row["sure"] == "yes",
			})
		}
	}
	return set
}

// troubleFigures are the measures of docs/evaluation.md.
type troubleFigures struct {
	major, sure        int
	inside, perHundred float64
}

func (set labelledSet) replay(w *world) (f troubleFigures) {
	replay := w.json(append([]string{"replay"}, set.files...)...)
	lines := map[string][]int{}
	var trouble, inside, toPerson, major, sure int
	for _, s := range replay.Get("sessions").Array() {
		for _, a := range s.Get("alerts").Array() {
			file, line := s.Get("path").Str, int(a.Get("line").Int())
			if a.Get("evidence").Str != detect.Strong || strings.HasPrefix(a.Get("pattern").Str, "context-") {
				continue
			}
			toPerson += count(strings.Contains(a.Get("audience").Raw, "person"))
			trouble, lines[file] = trouble+1, append(lines[file], line)
			if slices.ContainsFunc(set.episodes, func(e episode) bool { return e.file == file && e.holds(line) }) {
				inside++
			}
		}
	}
	for _, e := range set.episodes {
		caught := slices.ContainsFunc(lines[e.file], e.holds)
		major, sure = major+count(e.major), sure+count(e.sure)
		f.major, f.sure = f.major+count(caught && e.major), f.sure+count(caught && e.sure)
	}
	f.inside, f.perHundred = float64(inside)/float64(trouble), 100*float64(toPerson)/replay.Get("prompts").Float()
	w.Logf("%d sessions, %d prompts: %d of %d major and %d of %d sure episodes caught; %d of %d trouble alerts inside one; %.2f of them to the person per 100 prompts",
		len(set.files), replay.Get("prompts").Int(), f.major, major, f.sure, sure, inside, trouble, f.perHundred)
	return f
}

func count(yes bool) int {
	if yes {
		return 1
	}
	return 0
}

// scoreAUC is the chance that a session scores lower in a sure episode than a smooth one halfway through.
func (set labelledSet) scoreAUC(w *world) float64 {
	score := func(file string, line func(lines int) int) int64 {
		lines := strings.SplitAfter(w.read(file), "\n")
		part := w.write(filepath.Join(w.TempDir(), filepath.Base(file)), strings.Join(lines[:line(len(lines)-1)], ""))
		return w.json("check", part).Get("quality.score").Int()
	}
	var smooth []int64
	for _, file := range set.smooth {
		smooth = append(smooth, score(file, func(lines int) int { return lines / 2 }))
	}
	var halves, pairs int
	for _, e := range set.episodes {
		if !e.sure {
			continue
		}
		troubled := score(e.file, func(int) int { return (e.evident + e.last) / 2 })
		for _, other := range smooth {
			halves, pairs = halves+count(troubled < other)+count(troubled <= other), pairs+1
		}
	}
	return float64(halves) / float64(2*pairs)
}

// TestTroubleInUnseenSessions guards the figures of docs/evaluation.md. Run it with -v to see them.
func TestTroubleInUnseenSessions(t *testing.T) {
	w := newWorld(t)
	set := labelledSessions(w, "SESSION_HEALTH_UNSEEN")
	got, auc := set.replay(w), set.scoreAUC(w)
	t.Logf("the score's AUC is %.3f", auc)
	want, wantAUC := troubleFigures{major: 3, sure: 3, inside: 0.66, perHundred: 1}, 0.85
	if got.major < want.major || got.sure < want.sure || got.inside < want.inside || got.perHundred > want.perHundred || auc < wantAUC {
		t.Errorf("the bounds are %+v, and an AUC of %.2f", want, wantAUC)
	}
}

// The rules were written on these sessions, so what they catch in them is no floor. How often they
// interrupt the person still has a ceiling.
func TestThePersonSeldomHearsOfTroubleInLabelledSessions(t *testing.T) {
	w := newWorld(t)
	if got := labelledSessions(w, "SESSION_HEALTH_LABELLED").replay(w); got.perHundred > 1 {
		t.Errorf("%.1f trouble alerts per 100 prompts", got.perHundred)
	}
}
