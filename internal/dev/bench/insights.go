package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"sessionhealth/internal/dev/story"
)

// insights measures a first and a second run over a whole history.
func (b *bench) insights(s *history) {
	const rounds = 7
	defer os.RemoveAll(s.home)
	ours := func() *exec.Cmd { return s.command(nil, b.binary, "insights", "--all", "--since", "3650d") }
	forget := func() { check(os.RemoveAll(filepath.Join(s.home, ".claude", "session-health"))) }
	cpu, wall := samples{}, samples{}
	take := func(name string, cmd *exec.Cmd) {
		c, w := measure(cmd)
		cpu[name], wall[name] = append(cpu[name], c), append(wall[name], w)
	}
	for range rounds {
		forget()
		take("first", ours())
		take("second", ours())
		if b.peer != "" {
			take("peer", s.command(nil, b.peer, "claude", "session", "--offline"))
		}
	}
	name := "insights, " + s.name
	if b.peer != "" {
		b.atMost("First "+name+" / peer, wall", wall.median("first"), wall.median("peer"), 1.25)
		b.row("First "+name+" / peer, CPU", fmt.Sprintf("%.2fx", cpu.median("first")/cpu.median("peer")), "", true, "%.1f ms / %.1f ms", cpu.median("first"), cpu.median("peer"))
	}
	b.fasterThanPeer("First / second "+name+", wall", wall.median("second"), wall.median("first"), 10)
	forget()
	for _, run := range []string{"first", "second"} {
		peak := peakOf(ours())
		b.row("Peak memory, "+run+" "+name, fmt.Sprintf("%.0f MB", peak), "<= 150 MB", peak <= 150, "")
	}
}

// growth measures a second run where every session has rules and requests of its own, in much the same words.
func (b *bench) growth() {
	cost := func(sessions int) float64 {
		h := b.newHistory()
		defer os.RemoveAll(h.home)
		for i := range sessions {
			s := story.New()
			s.ID = fmt.Sprintf("%08x%s", i, s.ID[8:])
			s.Wait(time.Duration(i) * time.Minute)
			for _, form := range []string{"Never edit the %s file of the %s module.", "Always run the %s tests before a %s release.", "Write the %s page, and link it from the %s menu"} {
				s.Prompt(fmt.Sprintf(form, h.word(), h.word())).Say("Noted.")
			}
			writeFile(filepath.Join(filepath.Dir(h.path), s.ID+".jsonl"), string(s.Transcript()))
		}
		cpu := samples{}
		for range 6 { // the median leaves the first run out
			cpu.addCPU("run", h.command(nil, b.binary, "insights", "--all", "--since", "3650d"))
		}
		return cpu.median("run")
	}
	// Linear growth gives 4, and more once the tables outgrow the processor's cache. Quadratic growth gives 16.
	b.atMost("Second insights, 4,000 sessions with their own rules / 1,000, CPU", cost(4000), cost(1000), 6)
}

func (h *history) word() string {
	letters := make([]byte, 6)
	for i := range letters {
		letters[i] = byte('a' + h.random.IntN(26))
	}
	return string(letters)
}

// peakOf runs a command, and returns its peak memory in MB.
func peakOf(cmd *exec.Cmd) (peak float64) {
	check(cmd.Start())
	for now := 1.0; now > 0; time.Sleep(2 * time.Millisecond) {
		now = status(cmd.Process.Pid, "VmHWM")
		peak = max(peak, now)
	}
	check(cmd.Wait())
	return peak
}
