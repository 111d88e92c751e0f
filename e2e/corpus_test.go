//go:build unix

package e2e

import (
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

// table reads a list in the folder that a variable names. Each row's file is made a full path.
func table(w *world, variable, name string) (rows []map[string]string) {
	corpus := need(w.T, variable)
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
	for _, row := range table(w, "SESSION_HEALTH_CORPUS", "MANIFEST.tsv") {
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

// TestCorpusLoopsAreCaught checks the alerts on stretches of failing calls, which a model
// labelled as stuck or healthy. Run it with -v for the figures.
func TestCorpusLoopsAreCaught(t *testing.T) {
	w, command := newWorld(t), []string{"replay"}
	for _, row := range table(w, "SESSION_HEALTH_CORPUS", "MANIFEST.tsv") {
		command = append(command, row["file"])
	}
	strong := map[string][]int{}
	for _, s := range w.json(command...).Get("sessions").Array() {
		for _, line := range s.Get(`alerts.#(evidence=="strong")#.line`).Array() {
			strong[s.Get("path").Str] = append(strong[s.Get("path").Str], int(line.Int()))
		}
	}
	episodes, alerted := map[string]int{}, map[string]int{}
	for _, row := range table(w, "SESSION_HEALTH_CORPUS", "episodes.tsv") {
		e := episode{first: number(w, row["first_line"]), last: number(w, row["last_line"])}
		episodes[row["label"]]++
		alerted[row["label"]] += count(slices.ContainsFunc(strong[row["file"]], e.holds))
	}
	t.Logf("%d of %d stuck stretches have an alert, and %d of %d healthy ones", alerted["stuck"], episodes["stuck"], alerted["healthy"], episodes["healthy"])
	if alerted["stuck"] < 10 || alerted["healthy"] > 1 {
		t.Error("at least 10 stuck ones should, and at most 1 healthy one")
	}
}

func number(w *world, text string) int {
	n, err := strconv.Atoi(text)
	w.must(err)
	return n
}

func TestCorpusHasEveryVerdictAtItsTurnEnds(t *testing.T) {
	w, verdicts := newWorld(t), map[string]int{}
	for _, row := range table(w, "SESSION_HEALTH_CORPUS", "MANIFEST.tsv") {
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
