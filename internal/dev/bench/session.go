package main

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"time"

	"sessionhealth/config"
	"sessionhealth/detect"
	"sessionhealth/internal/dev/story"
	"sessionhealth/internal/reader"
	"sessionhealth/internal/store"
)

// A session is a growing transcript in a home of its own.
type session struct {
	*bench
	name, home, project, path, state string
	story                            *story.Story
	random                           *rand.Rand
}

func (b *bench) newSession(megabytes int) *session {
	s := &session{bench: b, name: fmt.Sprintf("%d MB", megabytes), story: story.New(), random: rand.New(rand.NewPCG(1, 2))}
	s.home = filepath.Join(b.dir, fmt.Sprint("home", megabytes))
	s.project = filepath.Join(s.home, "project")
	check(os.MkdirAll(s.project, 0o700))
	s.path = filepath.Join(s.home, ".claude", "projects", regexp.MustCompile(`[^a-zA-Z0-9]`).ReplaceAllString(s.project, "-"), s.story.ID+".jsonl")
	check(os.MkdirAll(filepath.Dir(s.path), 0o700))
	f, err := os.Create(s.path)
	check(err)
	w := bufio.NewWriter(f)
	for size := 0; size < megabytes*mb; {
		for _, step := range s.story.Work(s.random).Steps() {
			n, err := w.Write(step.Lines)
			check(err)
			size += n
		}
	}
	check(w.Flush())
	check(f.Sync())
	check(f.Close())
	return s
}

// writeLedger leaves the ledger that the hooks would have written, had they run from the start.
func (s *session) writeLedger() {
	settings := config.Defaults()
	data := store.Store{Dirs: config.Dirs{State: filepath.Join(s.home, ".claude", "session-health")}, LockWait: time.Second}
	ledger, err := data.Ledgers().Lock(s.story.ID, nil)
	check(err)
	defer ledger.Close()
	var marks []detect.Mark
	replay := detect.NewReplay(&settings, func(_ detect.Moment, _ int, d detect.Decision) {
		marks = append(append(marks, d.Logged...), d.Marks...)
	})
	file, err := reader.Open(s.path)
	check(err)
	defer file.Close()
	check(file.Read(context.Background(), &reader.Cursor{}, replay.Fold))
	check(ledger.Append(marks...))
}

func (s *session) append(lines []byte) {
	f, err := os.OpenFile(s.path, os.O_WRONLY|os.O_APPEND, 0)
	check(err)
	_, err = f.Write(lines)
	check(err)
	check(f.Close())
}

func (s *session) command(input []byte, program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env, cmd.Stdin = s.project, []string{"HOME=" + s.home, "TMPDIR=" + s.home}, bytes.NewReader(input)
	return cmd
}

func (s *session) statusInput() []byte {
	return fmt.Appendf(nil, `{"session_id":%q,"transcript_path":%q,"cwd":%q,"model":{"id":"claude-sonnet-4-6","display_name":"Sonnet"},"workspace":{"current_dir":%[3]q,"project_dir":%[3]q}}`,
		s.story.ID, s.path, s.project)
}

// peerCommand turns the peer's one-second cache of its own output off, as a turn would outdate it.
func (s *session) peerCommand() *exec.Cmd {
	return s.command(s.statusInput(), s.peer, "statusline", "--offline", "--no-cache")
}

// measure runs a command and returns its CPU and its wall time in milliseconds.
func measure(cmd *exec.Cmd) (cpu, wall float64) {
	start := time.Now()
	if out, err := cmd.CombinedOutput(); err != nil {
		panic(fmt.Sprintf("%v: %v\n%s", cmd.Args, err, out))
	}
	return (cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds() * 1000, time.Since(start).Seconds() * 1000
}

// samples holds measurements by name.
type samples map[string][]float64

func (s samples) addCPU(name string, cmd *exec.Cmd) {
	cpu, _ := measure(cmd)
	s[name] = append(s[name], cpu)
}

func (s samples) median(name string) float64 {
	return slices.Sorted(slices.Values(s[name]))[len(s[name])/2]
}
