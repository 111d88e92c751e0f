package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"sessionhealth/internal/dev/story"
)

// limits measures what must stay cheap however large the input or the history is.
func (b *bench) limits() {
	b.forks()
	b.facts()
	b.memoryFile()
	b.hugeInputs()
	b.hugeRequest()
}

// shortSession returns a session of one turn, in an empty home.
func (b *bench) shortSession() *session {
	check(os.RemoveAll(filepath.Join(b.dir, "home0")))
	s := b.newSession(0)
	s.append(s.story.Work(s.random).Transcript())
	return s
}

func (s *session) hookCommand(id, event, more string) *exec.Cmd {
	input := fmt.Appendf(nil, `{"hook_event_name":%q,"session_id":%q,"transcript_path":%q,"cwd":%q%s}`, event, id, s.path, s.project, more)
	return s.command(input, s.binary, "hook")
}

func writeFile(path, content string) {
	check(os.MkdirAll(filepath.Dir(path), 0o700))
	check(os.WriteFile(path, []byte(content), 0o600))
}

// peak runs a command, and returns its peak memory in MB and its CPU time in milliseconds.
func peak(cmd *exec.Cmd) (megabytes, cpu float64) {
	check(cmd.Start())
	done := make(chan error)
	go func() { done <- cmd.Wait() }()
	for {
		megabytes = max(megabytes, status(cmd.Process.Pid, "VmHWM"))
		select {
		case err := <-done:
			check(err)
			return megabytes, (cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds() * 1000
		case <-time.After(200 * time.Microsecond):
		}
	}
}

// forks lays out ledgers as the first release left them, with no index.
func (b *bench) forks() {
	cost := func(ledgers int) (first, later float64) {
		s := b.shortSession()
		marks := strings.Repeat(`{"v":1,"kind":"logged","time":"2026-03-02T12:00:00Z","name":"stale-read","keys":[1,2,3]}`+"\n", 100)
		for i := range ledgers {
			about := fmt.Sprintf(`{"v":1,"kind":"session","project":"/p","origin":"%x","forked":false}`+"\n", i+1)
			writeFile(filepath.Join(s.home, ".claude", "session-health", "sessions", fmt.Sprintf("%036d", i), "ledger.jsonl"), about+marks)
		}
		cpu := samples{}
		for i := range b.rounds {
			cpu.addCPU("fork", s.hookCommand(fmt.Sprint("fork", i), "SessionStart", `,"source":"fork"`))
		}
		return cpu["fork"][0], cpu.median("fork")
	}
	_, few := cost(10)
	first, many := cost(10_000)
	b.atMost("Fork among 10,000 ledgers / among 10, CPU", many, few, 1.5)
	b.row("First fork after an upgrade, 10,000 ledgers, CPU", fmt.Sprintf("%.0f ms", first), "<= 1000 ms", first <= 1000, "")
}

func (b *bench) facts() {
	cost := func(facts int) float64 {
		s := b.shortSession()
		var notes strings.Builder
		for i := range facts {
			fmt.Fprintf(&notes, "- CONSTRAINT: never change the column customer_%d of the orders table\n", i)
		}
		writeFile(filepath.Join(s.home, ".claude", "should-compact", s.story.ID+".md"), "## FACTS\n"+notes.String())
		cpu := samples{}
		for i := range 5 {
			cpu.addCPU("save", s.command(nil, b.binary, "checkpoint", "--fact", fmt.Sprint("ID: ", i)))
		}
		return cpu.median("save")
	}
	b.atMost("Checkpoint with 16,000 facts / with 4,000, CPU", cost(16_000), cost(4000), 5)
}

func (b *bench) memoryFile() {
	s := b.shortSession()
	writeFile(filepath.Join(s.project, ".claude", "memory", time.Now().Format(time.DateOnly)+".md"), strings.Repeat("- a line.\n", 5*mb))
	used, cpu := peak(s.command(nil, b.binary, "checkpoint"))
	b.row("Peak memory, checkpoint to a 50 MB memory file", fmt.Sprintf("%.0f MB", used), "<= 32 MB", used <= 32, "%.0f ms CPU", cpu)
}

// hugeInputs gives each to the hook twice over: as its input, and as a line of the transcript.
func (b *bench) hugeInputs() {
	text := strings.Repeat("Never change the café's schema.\n", 50*mb/33)
	for _, c := range []struct {
		name, event string
		tell        func(*story.Story) *story.Story
	}{
		{"prompt", "UserPromptSubmit", func(s *story.Story) *story.Story { return s.Prompt(text) }},
		{"command", "PostToolBatch", func(s *story.Story) *story.Story { return s.Bash(text) }},
		{"reply", "Stop", func(s *story.Story) *story.Story { return s.Say(text) }},
	} {
		s := b.shortSession()
		var input []byte
		for _, step := range c.tell(s.story).Steps() {
			s.append(step.Lines)
			if step.Event == c.event {
				input = step.Input(s.story.ID, s.path, s.project)
			}
		}
		used, cpu := peak(s.command(input, b.binary, "hook"))
		b.row("Peak memory, hook with a 50 MB "+c.name, fmt.Sprintf("%.0f MB", used), "<= 100 MB", used <= 100, "%d MB of input, %.0f ms CPU", len(input)/mb, cpu)
	}
}

func (b *bench) hugeRequest() {
	request := `{"jsonrpc":"2.0","method":"tools/call","params":{"name":"save_checkpoint","arguments":{"goal":"` + strings.Repeat("x", 50*mb) + `"}},"id":1}` + "\n"
	used, cpu := peak(b.shortSession().command([]byte(request), b.binary, "serve"))
	b.row("Refusing a 50 MB request, CPU", fmt.Sprintf("%.0f ms", cpu), "<= 500 ms", cpu <= 500, "%.0f MB at the peak", used)
}
