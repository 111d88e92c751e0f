package main

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/klauspost/compress/zstd"

	"sessionhealth/internal/dev/story"
)

// compressed measures the commands on rollouts that Codex has compressed, with no size in their headers.
func (b *bench) compressed(megabytes int) {
	const rollouts = 4
	h := b.newHistory()
	defer os.RemoveAll(h.home)
	for i := range rollouts {
		h.addRollout(i, megabytes)
	}
	name := fmt.Sprintf("%d compressed rollouts of %d MB", rollouts, megabytes)
	for _, c := range []struct {
		args  string
		limit float64
	}{{"insights --all --since 3650d", 150}, {"sessions --all", 64}} {
		check(os.RemoveAll(filepath.Join(h.home, ".claude", "session-health")))
		args := strings.Fields(c.args)
		command := func() *exec.Cmd { return h.command(nil, b.binary, args...) }
		used, first := peak(command())
		_, second := peak(command())
		b.row("Peak memory, "+args[0]+" on "+name, fmt.Sprintf("%.0f MB", used), fmt.Sprintf("<= %g MB", c.limit), used <= c.limit, "")
		b.fasterThanPeer("First / second "+args[0]+" on them, CPU", second, first, 10)
	}
}

func (h *history) addRollout(n, megabytes int) {
	s := story.New()
	s.ID = fmt.Sprintf("%08x%s", n, s.ID[8:])
	path := filepath.Join(h.home, ".codex", "sessions", "rollout-2026-03-02T09-00-00-"+s.ID+".jsonl.zst")
	check(os.MkdirAll(filepath.Dir(path), 0o700))
	f, err := os.Create(path)
	check(err)
	buffered := bufio.NewWriter(f)
	packer, err := zstd.NewWriter(buffered)
	check(err)
	s = s.On("codex")
	for size := 0; size < megabytes*mb; {
		for _, step := range s.Work(h.random).Steps() {
			written, err := packer.Write(step.Lines)
			check(err)
			size += written
		}
	}
	check(packer.Close())
	check(buffered.Flush())
	check(f.Close())
}
