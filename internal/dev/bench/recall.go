package main

import (
	"fmt"
	"os"
	"path/filepath"
	"time"
)

// recall measures the ways back to the past: the brief, a first search of a usual session, and
// searches of a large one that is indexed.
func (b *bench) recall(large *session) {
	b.briefAfterCompaction(large)
	usual := b.newSession(5)
	first, peak := samples{}, 0.0
	for range max(b.rounds/10, 3) {
		check(os.RemoveAll(filepath.Join(usual.home, ".claude", "session-health")))
		wall, memory := usual.watchedSearch()
		first["wall"], peak = append(first["wall"], wall), max(peak, memory)
	}
	b.row("First recall of "+usual.name+", wall", fmt.Sprintf("%.0f ms", first.median("wall")), "< 1000 ms", first.median("wall") < 1000, "")
	b.row("Peak memory, first recall of "+usual.name, fmt.Sprintf("%.0f MB", peak), "<= 100 MB", peak <= 100, "")
	wall, peak := large.watchedSearch()
	b.row("Peak memory, first recall of "+large.name, fmt.Sprintf("%.0f MB", peak), "<= 100 MB", peak <= 100, "%.1f s wall", wall/1000)

	// The made-up sessions have few words, so most of these are in thousands of passages.
	queries := []string{"undefined", "go test failed", "which file has the cart total", "pkg3/file5.go", "no-such-word"}
	warm, slowest := samples{}, queries[0]
	for range max(b.rounds/4, 5) {
		for _, query := range queries {
			_, wall := measure(large.command(nil, b.binary, "recall", query))
			warm[query] = append(warm[query], wall)
		}
	}
	for _, query := range queries {
		if warm.median(query) > warm.median(slowest) {
			slowest = query
		}
	}
	b.row("recall on an indexed "+large.name+", wall", fmt.Sprintf("%.0f ms", warm.median(slowest)), "< 100 ms", warm.median(slowest) < 100, "the slowest of %d queries", len(queries))
}

// briefAfterCompaction measures the one hook that reads a whole transcript again.
func (b *bench) briefAfterCompaction(s *session) {
	input := fmt.Appendf(nil, `{"hook_event_name":"SessionStart","source":"compact","session_id":%q,"transcript_path":%q,"cwd":%q}`, s.story.ID, s.path, s.project)
	measure(s.command(nil, b.binary, "pressure")) // the earlier hooks have kept the saved state current
	times := samples{}
	for range max(b.rounds/10, 3) {
		cpu, wall := measure(s.command(input, b.binary, "hook"))
		times["cpu"], times["wall"] = append(times["cpu"], cpu), append(times["wall"], wall)
	}
	wall := times.median("wall")
	b.row("The brief after a compaction at "+s.name+", wall", fmt.Sprintf("%.0f ms", wall), "< 1400 ms", wall < 1400, "%.0f ms CPU", times.median("cpu"))
}

// watchedSearch runs one search, and returns its wall time in milliseconds and its peak memory in MB.
func (s *session) watchedSearch() (wall, peak float64) {
	cmd := s.command(nil, s.binary, "recall", "go test failed")
	start := time.Now()
	check(cmd.Start())
	for now := 1.0; now > 0; time.Sleep(2 * time.Millisecond) {
		now = status(cmd.Process.Pid, "VmHWM")
		peak = max(peak, now)
	}
	check(cmd.Wait())
	return time.Since(start).Seconds() * 1000, peak
}
