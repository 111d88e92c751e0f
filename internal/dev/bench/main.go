// Command bench measures the built binary against its speed and memory targets, on
// transcripts that it makes itself. Run it from the repository's root, on Linux:
//
//	go run ./internal/dev/bench [-peer PATH] [-quick] [-insights] [-transcripts PATTERN]
package main

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"text/tabwriter"
)

const mb = 1 << 20

type bench struct {
	dir, binary, peer string
	rounds            int
	table             *tabwriter.Writer
}

func main() {
	peers, _ := filepath.Glob(".tools/node_modules/@ccusage/ccusage-*/bin/ccusage")
	peer := flag.String("peer", append(peers, "")[0], "the native ccusage binary (`.ci/tools` installs it)")
	quick := flag.Bool("quick", false, "use 200 MB in place of 1 GB, and fewer rounds")
	transcripts := flag.String("transcripts", "", "also measure insights on copies of the Claude Code transcripts that match this `pattern`")
	onlyInsights := flag.Bool("insights", false, "measure nothing but insights")
	onlyHooks := flag.Bool("hooks", false, "measure nothing but the hooks")
	flag.Parse()
	if err := run(*peer, *transcripts, *quick, *onlyInsights, *onlyHooks); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(peer, transcripts string, quick, onlyInsights, onlyHooks bool) (err error) {
	paths, _ := filepath.Glob(transcripts)
	if transcripts != "" && len(paths) == 0 {
		return fmt.Errorf("no file matches %s; give a pattern such as \"$HOME/.claude/projects/*/*.jsonl\"", transcripts)
	}
	b := &bench{peer: peer, rounds: 60, table: tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)}
	if b.dir, err = os.MkdirTemp("", "session-health-bench-"); err != nil {
		return err
	}
	defer os.RemoveAll(b.dir)
	defer func() { // a failed measurement unwinds to here
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v", cause)
		}
	}()
	if peer == "" {
		fmt.Println("No peer was found, so its rows are left out. Run .ci/tools, or give -peer.")
	} else if b.peer, err = filepath.Abs(peer); err != nil {
		return err
	}
	b.binary = filepath.Join(b.dir, "session-health")
	build := exec.Command("go", "build", "-trimpath", "-ldflags=-s -w", "-o", b.binary, "./cmd/session-health")
	build.Env, build.Stderr = append(os.Environ(), "CGO_ENABLED=0"), os.Stderr
	check(build.Run())

	largest := 1024
	if quick {
		largest, b.rounds = 200, 15
	}
	fmt.Printf("%s/%s, %d cores, medians of %d rounds\n\n", runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), b.rounds)
	fmt.Fprintln(b.table, "MEASURE\tRESULT\tTARGET\t\tFROM")
	if !onlyHooks {
		b.insights(b.madeUpHistory(largest))
		if len(paths) > 0 {
			b.insights(b.copiedHistory(paths, largest))
		}
		b.growth()
		b.compressed(min(largest, 240))
	}
	if onlyInsights {
		return b.table.Flush()
	}
	small, medium, large := b.newSession(1), b.newSession(100), b.newSession(largest)
	b.firstRead(medium)
	b.memory(large)
	b.warm(small, medium, large)
	b.budget()
	if onlyHooks {
		return b.table.Flush()
	}
	b.recall(medium)
	b.opinion(medium)
	b.briefAfterRewind(large)
	b.sessions()
	b.server(small)
	b.limits()
	return b.table.Flush()
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func (b *bench) row(measure, result, target string, met bool, from string, args ...any) {
	verdict := map[bool]string{true: "met", false: "MISSED"}[met]
	if target == "" {
		verdict = ""
	}
	fmt.Fprintf(b.table, "%s\t%s\t%s\t%s\t%s\n", measure, result, target, verdict, fmt.Sprintf(from, args...))
}

func (b *bench) atMost(measure string, x, y, limit float64) {
	b.row(measure, fmt.Sprintf("%.2fx", x/y), fmt.Sprintf("<= %gx", limit), x/y <= limit, "%.1f ms / %.1f ms", x, y)
}

func (b *bench) fasterThanPeer(measure string, ours, theirs, limit float64) {
	b.row(measure, fmt.Sprintf("%.2fx", theirs/ours), fmt.Sprintf(">= %gx", limit), theirs/ours >= limit, "%.1f ms / %.1f ms", theirs, ours)
}
