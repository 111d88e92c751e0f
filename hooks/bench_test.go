package hooks_test

import (
	"bytes"
	"io"
	"math/rand/v2"
	"os"
	"testing"

	"sessionhealth/hooks"
	"sessionhealth/internal/dev/story"
)

// These are for profiling. `go run ./internal/dev/bench` measures the binary against its targets.

func longSession(b *testing.B, size int64) (*host, *story.Story, *rand.Rand) {
	h, s, r := newHost(b), story.New(), rand.New(rand.NewPCG(1, 2))
	for h.size < size {
		for _, step := range s.Work(r).Steps() {
			h.append(step.Lines)
		}
	}
	return h, s, r
}

func BenchmarkFirstRead(b *testing.B) {
	h, _, _ := longSession(b, 50<<20)
	b.SetBytes(h.size)
	for b.Loop() {
		h.must(os.RemoveAll(h.state))
		h.event("Stop", "")
	}
}

func BenchmarkWarmHook(b *testing.B) {
	h, s, r := longSession(b, 1<<20)
	for b.Loop() {
		b.StopTimer()
		steps := s.Work(r).Steps()
		for _, step := range steps {
			h.append(step.Lines)
		}
		b.StartTimer()
		hooks.Run(bytes.NewReader(steps[len(steps)-1].Input(s.ID, h.transcript, h.project)), io.Discard, h.getenv)
	}
}
