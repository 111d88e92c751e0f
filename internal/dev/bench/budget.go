package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"

	"sessionhealth/internal/dev/story"
)

// budget measures a warm hook that has subagents to count. Stop looks at every log each time.
func (b *bench) budget() {
	const subagents = 50
	s, cpu := b.newSession(2), samples{}
	dir := filepath.Join(strings.TrimSuffix(s.path, ".jsonl"), "subagents")
	check(os.MkdirAll(dir, 0o700))
	for i := range subagents {
		check(os.WriteFile(filepath.Join(dir, fmt.Sprintf("agent-a%d.jsonl", i)), story.New().Work(s.random).Transcript(), 0o600))
	}
	check(os.WriteFile(filepath.Join(s.home, ".claude", "session-health.json"), []byte(`{"budget_usd": 1000, "notify_command": ["true"]}`), 0o600))
	for round := range b.rounds {
		cpu.addCPU("hook", s.command(s.addTurn("Stop", rand.New(rand.NewPCG(3, uint64(round)))), b.binary, "hook"))
		cpu.addCPU("version", s.command(nil, b.binary, "--version"))
	}
	b.atMost(fmt.Sprintf("Warm Stop with a budget and %d subagents / --version, CPU", subagents), cpu.median("hook"), cpu.median("version"), 1.5)
}
