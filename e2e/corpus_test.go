//go:build unix

package e2e

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"sessionhealth/config"
	"sessionhealth/detect"
	"sessionhealth/transcript"
)

// table reads one of the corpus's lists. Each row's file is made a full path.
func table(w *world, name string) (rows []map[string]string) {
	corpus := need(w.T, "SESSION_HEALTH_CORPUS")
	lines := strings.Split(strings.TrimSpace(w.read(filepath.Join(corpus, name))), "\n")
	for _, line := range lines[1:] {
		row, values := map[string]string{}, strings.Split(line, "\t")
		for i, column := range strings.Split(lines[0], "\t")[:len(values)] {
			row[column] = values[i]
		}
		row["host"], _, _ = strings.Cut(row["file"], "/")
		row["file"] = filepath.Join(corpus, row["file"])
		rows = append(rows, row)
	}
	if len(rows) == 0 {
		w.Fatalf("%s has no rows in %s", corpus, name)
	}
	return rows
}

func sum(object gjson.Result) (total, least int64) {
	for _, n := range object.Map() {
		total, least = total+n.Int(), min(least, n.Int())
	}
	return total, least
}

func TestCorpusNumbersAgreeWithTheManifest(t *testing.T) {
	w := newWorld(t)
	for _, row := range table(w, "MANIFEST.tsv") {
		p, a := w.json("pressure", row["file"]), w.json("audit", row["file"])
		if p.Get("tokens").Raw != row["last_context_tokens"] || p.Get("compactions").Raw != row["compactions"] || row["host"] == "codex" && p.Get("window_source").Str != "host" {
			t.Errorf("%v:\n%s", row, p.Raw)
		}
		live, least := sum(a.Get("live.categories"))
		breakdown, _ := sum(a.Get("breakdown"))
		if baseline := a.Get("live.baseline").Int(); baseline+live != p.Get("tokens").Int() || min(least, baseline) < 0 || breakdown != a.Get("total_estimated_tokens").Int() {
			t.Errorf("%s does not add up:\n%s", row["file"], a.Raw)
		}
	}
}

// TestCorpusEvaluation is the evaluation of docs/evaluation.md. Run it with -v for the figures.
func TestCorpusEvaluation(t *testing.T) {
	for _, target := range []struct {
		host                      string
		alerts, strong            float64
		leastCaught, mostMistaken int
	}{{"claude", 40, 5, 6, 1}, {"codex", 0, 0, 3, 1}} {
		t.Run(target.host, func(t *testing.T) {
			w, command := newWorld(t), []string{"replay"}
			for _, row := range table(w, "MANIFEST.tsv") {
				if row["host"] == target.host {
					command = append(command, row["file"])
				}
			}
			replay := w.json(command...)
			rate := func(n int) float64 { return 100 * float64(n) / replay.Get("prompts").Float() }
			counts, strongLines, strong := map[string]int{}, map[string][]int{}, 0
			for _, s := range replay.Get("sessions").Array() {
				for _, a := range s.Get("alerts").Array() {
					counts[a.Get("pattern").Str+" "+a.Get("evidence").Str]++
					if a.Get("evidence").Str == detect.Strong {
						strongLines[s.Get("path").Str] = append(strongLines[s.Get("path").Str], int(a.Get("line").Int()))
						strong++
					}
				}
			}
			episodes, alerted := map[string]int{}, map[string]int{}
			for _, e := range table(w, "episodes.tsv") {
				first, _ := strconv.Atoi(e["first_line"])
				last, _ := strconv.Atoi(e["last_line"])
				if e["host"] == target.host {
					episodes[e["label"]]++
					if slices.ContainsFunc(strongLines[e["file"]], func(line int) bool { return first <= line && line <= last }) {
						alerted[e["label"]]++
					}
				}
			}
			all := replay.Get("alerts_per_100_prompts").Float()
			report := fmt.Sprintf("%d sessions, %d prompts: %.1f alerts and %.1f strong pattern alerts per 100 prompts; %d of %d stuck episodes caught, %d of %d healthy ones alerted",
				len(command)-1, replay.Get("prompts").Int(), all, rate(strong), alerted["stuck"], episodes["stuck"], alerted["healthy"], episodes["healthy"])
			for _, name := range slices.Sorted(maps.Keys(counts)) {
				report += fmt.Sprintf("\n%-28s %3d %5.1f", name, counts[name], rate(counts[name]))
			}
			t.Log(report)
			if target.alerts > 0 && (all > target.alerts || rate(strong) > target.strong) || alerted["stuck"] < target.leastCaught || alerted["healthy"] > target.mostMistaken {
				t.Errorf("the targets are %+v", target)
			}
		})
	}
}

func TestCorpusHasEveryVerdictAtItsTurnEnds(t *testing.T) {
	w, verdicts := newWorld(t), map[string]int{}
	for _, row := range table(w, "MANIFEST.tsv") {
		if row["host"] != "claude" {
			continue
		}
		var replay *detect.Replay
		replay = detect.NewReplay(new(config.Defaults()), func(moment detect.Moment, _ int, _ detect.Decision) {
			if moment == detect.AtStop {
				verdicts[replay.Verdict().Verdict]++
			}
		})
		f, err := transcript.Open(row["file"])
		w.must(err)
		w.must(f.Read(t.Context(), &transcript.Cursor{}, replay.Fold))
		w.must(f.Close())
		replay.Finish()
	}
	if t.Log(verdicts); len(verdicts) != 3 {
		t.Error("not all three verdicts occur")
	}
}
