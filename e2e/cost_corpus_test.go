//go:build unix

package e2e

import (
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

// sessionsIn lists the sessions of one host in the folders that some variables name.
func sessionsIn(t *testing.T, host string, variables ...string) (files []string) {
	for _, variable := range variables {
		found, _ := filepath.Glob(filepath.Join(need(t, variable), host, "*", "*.jsonl"))
		files = append(files, found...)
	}
	if len(files) == 0 {
		t.Fatalf("%v hold no sessions of %s", variables, host)
	}
	return files
}

// TestCostAgreesWithCcusage gives each session a home of its own, with its subagents, because
// ccusage drops whatever one session shares with another. Run it with -v for the figures.
func TestCostAgreesWithCcusage(t *testing.T) {
	ccusage := npmBinary(t, "@ccusage/ccusage-PLATFORM/bin/ccusage")
	for host, folder := range map[string]string{"claude": "projects/p", "codex": "sessions"} {
		w, priced, worst := newWorld(t), 0, 0.0
		files := sessionsIn(t, host, "SESSION_HEALTH_CORPUS", "SESSION_HEALTH_LABELLED")
		for _, file := range files {
			home := filepath.Join(w.root, "one")
			w.must(os.RemoveAll(home))
			path := w.write(filepath.Join(home, folder, filepath.Base(file)), w.read(file))
			if subagents := strings.TrimSuffix(file, ".jsonl"); host == "claude" {
				_ = os.CopyFS(strings.TrimSuffix(path, ".jsonl"), os.DirFS(subagents)) // most sessions have none
			}
			ours := w.json("cost", path).Get("usd")
			w.write(path, withoutForkedLines(w.read(file)))
			peer := w.command(ccusage, host, "session", "--offline", "--json")
			peer.Env = []string{"HOME=" + w.home, "CLAUDE_CONFIG_DIR=" + home, "CODEX_HOME=" + home}
			totals := gjson.Get(w.succeed(peer), "totals")
			theirs := totals.Get("totalCost").Num + totals.Get("costUSD").Num
			switch {
			case ours.Type != gjson.Number:
				t.Logf("we have no price for %s", file)
			case theirs == 0:
				t.Logf("ccusage has no price for %s", file)
			default:
				off := math.Abs(ours.Num-theirs) / theirs
				if priced, worst = priced+1, max(worst, off); off > 0.01 {
					t.Errorf("%s costs $%v, and by ccusage $%v", file, ours.Num, theirs)
				}
			}
		}
		if t.Logf("%s: both price %d of %d sessions, and differ by %.2f%% at most", host, priced, len(files), 100*worst); priced < len(files)-2 {
			t.Error("too few sessions have a price")
		}
	}
}

// withoutForkedLines is for ccusage, which charges a fork for its parent's requests unless it sees the parent.
func withoutForkedLines(transcript string) string {
	return strings.Join(slices.DeleteFunc(slices.Collect(strings.Lines(transcript)), func(line string) bool {
		return strings.Contains(line, `"forkedFrom"`) && gjson.Get(line, "forkedFrom").Exists()
	}), "")
}

func TestLabelledSessionsRarelyHearOfCost(t *testing.T) {
	w := newWorld(t)
	files := slices.Concat(sessionsIn(t, "claude", "SESSION_HEALTH_LABELLED"), sessionsIn(t, "codex", "SESSION_HEALTH_LABELLED"))
	replay, told, all := w.json(append([]string{"replay"}, files...)...), 0, 0
	for _, a := range replay.Get("sessions.#.alerts|@flatten").Array() {
		all += count(strings.Contains(a.Get("audience").Raw, "person"))
		if slices.Contains([]string{"cache-miss", "cold-resume", "usage-limit", "costly-context"}, a.Get("pattern").Str) {
			if told++; a.Get("evidence").Str != "" || len(a.Get("audience").Array()) != 1 || a.Get("audience.0").Str != "person" {
				t.Errorf("%s should reach the person alone, and be no finding", a.Raw)
			}
		}
	}
	hundreds := replay.Get("prompts").Float() / 100
	ofCost, ofAll := float64(told)/hundreds, float64(all)/hundreds
	if t.Logf("per 100 prompts, the person gets %.2f alerts about cost and %.2f in all", ofCost, ofAll); told == 0 || ofCost > 2.5 || ofAll > 12 {
		t.Error("the bounds are 2.5 and 12")
	}
}

func TestCorpusBaselinesAddUp(t *testing.T) {
	w := newWorld(t)
	for _, row := range table(w, "SESSION_HEALTH_CORPUS", "MANIFEST.tsv") {
		live, total := w.json("audit", row["file"]).Get("live"), int64(0)
		for _, tokens := range live.Get("baseline_sources.#.tokens").Array() {
			total += tokens.Int()
		}
		if total != live.Get("baseline").Int() {
			t.Errorf("the sources of %s add up to %d:\n%s", row["file"], total, live.Raw)
		}
	}
}
