package main

import (
	"bufio"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// status returns a figure of a running process in MB, or 0 once it has gone.
func status(pid int, key string) float64 {
	text, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	_, rest, _ := strings.Cut(string(text), key+":")
	kb, _ := strconv.Atoi(append(strings.Fields(rest), "0")[0])
	return float64(kb) / 1024
}

// cpuTime returns what all threads of a process have used, in milliseconds.
func cpuTime(pid int) (ms float64) {
	threads, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/schedstat", pid))
	for _, thread := range threads {
		text, _ := os.ReadFile(thread)
		ns, _ := strconv.ParseFloat(append(strings.Fields(string(text)), "0")[0], 64)
		ms += ns / 1e6
	}
	return ms
}

// memory watches /proc, since the peak that wait reports would include this process's own.
func (b *bench) memory(s *session) {
	start := time.Now()
	peak := peakOf(s.command(nil, b.binary, "check"))
	b.row("Peak memory, first read of "+s.name, fmt.Sprintf("%.0f MB", peak), "<= 64 MB", peak <= 64, "%.1f s wall", time.Since(start).Seconds())
	info, err := os.Stat(s.stateFile())
	check(err)
	b.row("Saved state after "+s.name, fmt.Sprintf("%d KB", info.Size()>>10), "<= 64 KB", info.Size() <= 64<<10, "")
}

func (b *bench) server(s *session) {
	cmd := s.command(nil, b.binary, "serve")
	cmd.Stdin = nil
	in, err := cmd.StdinPipe()
	check(err)
	out, err := cmd.StdoutPipe()
	check(err)
	check(cmd.Start())
	answers, pid := bufio.NewReader(out), cmd.Process.Pid
	ask := func(id int, method, params string) {
		fmt.Fprintf(in, `{"jsonrpc":"2.0","id":%d,"method":%q,"params":%s}`+"\n", id, method, params)
		if answer, err := answers.ReadString('\n'); err != nil || strings.Contains(answer, `"isError":true`) || !strings.Contains(answer, `"result"`) {
			panic(fmt.Sprintf("the server answered %s (%v)", answer, err))
		}
	}
	ask(0, "initialize", `{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"bench","version":"1"}}`)
	// Memory swings with the collector, so each figure is the median over a thousand calls.
	const calls, span = 10_000, 1000
	tools := []string{"context_pressure", "session_patterns", "recent_detections", "session_status", "reground"}
	rss, files := samples{}, map[int]int{}
	for n := range calls {
		ask(n+1, "tools/call", fmt.Sprintf(`{"name":%q}`, tools[n%len(tools)]))
		if n%20 == 0 {
			rss[fmt.Sprint(n/span)] = append(rss[fmt.Sprint(n/span)], status(pid, "VmRSS"))
			open, _ := os.ReadDir(fmt.Sprintf("/proc/%d/fd", pid))
			files[n/span] = len(open)
		}
	}
	const last = calls/span - 1
	early, late := rss.median("1"), rss.median(fmt.Sprint(last))
	b.row("Server memory, calls 1,000 to 10,000", fmt.Sprintf("%+.1f MB", late-early), "no growth", late-early < 1, "%.1f MB, then %.1f MB", early, late)
	b.row("Server open files, likewise", fmt.Sprintf("%+d", files[last]-files[1]), "no growth", files[last] <= files[1], "%d, then %d", files[1], files[last])
	time.Sleep(time.Second)
	before := cpuTime(pid)
	time.Sleep(5 * time.Second)
	idle := cpuTime(pid) - before
	b.row("Server CPU over 5 idle seconds", fmt.Sprintf("%.1f ms", idle), "none", idle < 1, "")
	check(in.Close())
	check(cmd.Wait())
}
