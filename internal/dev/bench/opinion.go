package main

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"sessionhealth/internal/monitor"
	"sessionhealth/internal/opinion/consult"
)

// opinion measures the whole background process of a second opinion, from its start to the stored
// answer. The command that stands in for a model notes that process's peak memory, and answers at once.
func (b *bench) opinion(s *session) {
	settings, peak := filepath.Join(s.home, ".claude", "session-health.json"), filepath.Join(s.home, "peak")
	const command = `grep VmHWM /proc/$PPID/status >"$0"; echo '{"concern":0}'`
	check(os.WriteFile(settings, fmt.Appendf(nil, `{"second_opinion": {"enabled": true, "command": ["/bin/sh", "-c", %q, %q]}}`, command, peak), 0o600))
	defer os.Remove(settings)
	job, err := json.Marshal(consult.Job{Session: monitor.Ref{ID: s.story.ID, TranscriptPath: s.path}, Host: "claude", Cwd: s.project})
	check(err)
	taken := samples{}
	for round := range b.rounds {
		s.addTurn("Stop", rand.New(rand.NewPCG(4, uint64(round))))
		measure(s.command(nil, b.binary, "pressure")) // as the hooks have read the turn
		cpu, wall := measure(s.command(job, b.binary, consult.Command))
		line, err := os.ReadFile(peak)
		check(err)
		check(os.Remove(peak)) // so that a round which asks nothing fails
		kb, err := strconv.ParseFloat(strings.Fields(string(line))[1], 64)
		check(err)
		taken["cpu"], taken["wall"], taken["MB"] = append(taken["cpu"], cpu), append(taken["wall"], wall), append(taken["MB"], kb/1024)
	}
	wall, most := taken.median("wall"), slices.Max(taken["MB"])
	b.row("A second opinion's request at "+s.name+", wall", fmt.Sprintf("%.0f ms", wall), "< 100 ms", wall < 100, "%.0f ms CPU", taken.median("cpu"))
	b.row("A second opinion's request at "+s.name+", peak memory", fmt.Sprintf("%.0f MB", most), "< 50 MB", most < 50, "the most of any round")
}
