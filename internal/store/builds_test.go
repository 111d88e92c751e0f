package store

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestSweepClearsAnotherBuildsCachesButNoPaidAnswer(t *testing.T) {
	s := newStore(t)
	transcript := filepath.Join(s.Dirs.Project, "t.jsonl")
	put(t, transcript, "")
	must(t, writeCache(filepath.Join(s.cacheDir(), "own.bin"), transcript, &savedFold{}))
	put(t, filepath.Join(s.cacheDir(), "other.bin"), "0123456789abcdefv0.9.0\n"+transcript+"\x00")
	put(t, filepath.Join(s.cacheDir(), "unmarked.bin"), "0123456789abcdef\n"+transcript+"\x00")
	must(t, s.Habits().SetAnswer("request", transcript, []byte("paid")))
	answer := s.cacheFile("habits", "request")
	data, err := os.ReadFile(answer)
	must(t, err)
	build, _, _ := cutCache(data)
	want(t, build, anyBuild)

	s.Sweep(time.Now())
	left, err := os.ReadDir(s.cacheDir())
	must(t, err)
	want(t, fmt.Sprint(left), "[- "+filepath.Base(answer)+" - own.bin]")
}
