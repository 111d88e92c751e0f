package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"

	"sessionhealth/internal/dev/story"
)

var everyTurn = []string{"UserPromptSubmit", "PostToolBatch", "Stop"}

// warm measures each hook with one whole new turn to read, which is more than a hook has
// when the others run too. The commands take turns, so that all meet the same noise.
func (b *bench) warm(small, medium, large *session) {
	cpu := samples{}
	sessions := []*session{small, medium, large}
	for _, s := range sessions {
		s.writeLedger()
	}
	for round := range b.rounds {
		for _, s := range sessions {
			for _, event := range append(everyTurn, "statusline", "PreCompact") {
				undo := s.remember()
				// Every session and every event gets the same turn.
				input := s.addTurn(event, rand.New(rand.NewPCG(3, uint64(round))))
				if event == "statusline" {
					cpu.addCPU(event+" "+s.name, s.command(s.statusInput(), b.binary, event))
				} else {
					cpu.addCPU(event+" "+s.name, s.command(input, b.binary, "hook"))
				}
				undo()
			}
			cpu.addCPU("version", s.command(nil, b.binary, "--version"))
			if b.peer != "" && s != large {
				cpu.addCPU("peer "+s.name, s.peerCommand())
			}
		}
	}
	slowest := func(s *session) (most float64) {
		for _, event := range everyTurn {
			most = max(most, cpu.median(event+" "+s.name))
		}
		return most
	}
	for _, s := range sessions[:2] {
		for _, event := range everyTurn {
			b.atMost(fmt.Sprintf("Warm %s at %s / --version, CPU", event, s.name), cpu.median(event+" "+s.name), cpu.median("version"), 1.5)
		}
	}
	b.atMost(fmt.Sprintf("Warm hook at %s / at %s, CPU", large.name, small.name), slowest(large), slowest(small), 1.2)
	fmt.Fprintf(b.table, "PreCompact, which saves a checkpoint, CPU\t%.1f ms\t\t\t\n", cpu.median("PreCompact "+medium.name))
	b.atMost("statusline / warm hook, CPU", cpu.median("statusline "+medium.name), slowest(medium), 1)
	if b.peer != "" {
		b.fasterThanPeer("Peer / warm hook at "+small.name+", CPU", slowest(small), cpu.median("peer "+small.name), 2)
		b.fasterThanPeer("Peer / warm hook at "+medium.name+", CPU", slowest(medium), cpu.median("peer "+medium.name), 40)
	}
}

// remember returns a function that puts the transcript and its cache back, so that each
// keeps its size through the rounds.
func (s *session) remember() (undo func()) {
	cache, err := os.ReadFile(s.stateFile())
	check(err)
	info, err := os.Stat(s.path)
	check(err)
	told := s.story.Clone()
	return func() {
		s.story = told // or the next prompt would follow a line that is gone, as after a rewind
		check(os.Truncate(s.path, info.Size()))
		check(os.WriteFile(s.stateFile(), cache, 0o600))
	}
}

// stateFile returns the cache that holds the session's state. Before any hook has run, that is the largest.
func (s *session) stateFile() string {
	if s.state != "" {
		return s.state
	}
	measure(s.command(nil, s.binary, "pressure"))
	found, _ := filepath.Glob(filepath.Join(s.home, ".claude", "session-health", "cache", "*"))
	var largest int64
	for _, path := range found {
		if info, err := os.Stat(path); err == nil && info.Size() > largest {
			s.state, largest = path, info.Size()
		}
	}
	return s.state
}

// addTurn appends a turn, and returns the input of the last hook for an event that it calls for.
func (s *session) addTurn(event string, r *rand.Rand) (input []byte) {
	steps := s.story.Work(r).Steps()
	switch event {
	case "UserPromptSubmit":
		steps = append(steps, s.story.Prompt("go on with the next part").Steps()[0])
	case "PreCompact":
		steps = append(steps, s.story.Compact("auto").Steps()[0])
	}
	var lines []byte
	for _, step := range steps {
		if lines = append(lines, step.Lines...); step.Event == event {
			input = step.Input(s.story.ID, s.path, s.project)
		}
	}
	s.append(lines)
	return input
}

func (b *bench) firstRead(s *session) {
	wall := samples{}
	for range max(b.rounds/5, 5) {
		check(os.RemoveAll(filepath.Join(s.home, ".claude", "session-health")))
		_, ours := measure(s.command(nil, b.binary, "check"))
		if wall["ours"] = append(wall["ours"], ours); b.peer != "" {
			_, theirs := measure(s.peerCommand())
			wall["peer"] = append(wall["peer"], theirs)
		}
	}
	if b.peer != "" {
		b.fasterThanPeer("Peer / first read of "+s.name+", wall", wall.median("ours"), wall.median("peer"), 1)
	}
}

// sessions counts the transcripts that were read by the caches that they leave.
func (b *bench) sessions() {
	const total, shown = 1000, 15
	s := b.newSession(0)
	transcript := story.New().Work(s.random).Transcript()
	for i := range total - 1 {
		check(os.WriteFile(filepath.Join(filepath.Dir(s.path), fmt.Sprintf("%036d.jsonl", i)), transcript, 0o600))
	}
	_, wall := measure(s.command(nil, b.binary, "sessions"))
	caches, err := os.ReadDir(filepath.Join(s.home, ".claude", "session-health", "cache"))
	check(err)
	b.row(fmt.Sprintf("Transcripts read by sessions, of %d", total), fmt.Sprint(len(caches)), fmt.Sprintf("the %d shown", shown), len(caches) <= shown, "%.0f ms wall", wall)
}
