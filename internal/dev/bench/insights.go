package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"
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
		b.fasterThanPeer("Peer / first "+name+", wall", wall.median("first"), wall.median("peer"), 1)
		b.row("Peer / first "+name+", CPU", fmt.Sprintf("%.1fx", cpu.median("peer")/cpu.median("first")), "", true, "%.1f ms / %.1f ms", cpu.median("peer"), cpu.median("first"))
	}
	b.fasterThanPeer("First / second "+name+", wall", wall.median("second"), wall.median("first"), 10)
	forget()
	for _, run := range []string{"first", "second"} {
		peak := peakOf(ours())
		b.row("Peak memory, "+run+" "+name, fmt.Sprintf("%.0f MB", peak), "<= 150 MB", peak <= 150, "")
	}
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
