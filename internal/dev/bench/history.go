package main

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"sessionhealth/internal/dev/story"
)

const historySessions = 1000

// A history is a home with many sessions.
type history struct {
	*session
	sessions, size int
}

func (b *bench) newHistory() *history {
	h := &history{session: b.newSession(0)}
	check(os.Remove(h.path))
	return h
}

func (h *history) add(id string, lines []byte) {
	f, err := os.Create(filepath.Join(filepath.Dir(h.path), id+".jsonl"))
	check(err)
	_, err = f.Write(lines)
	check(err)
	check(f.Sync()) // or the disk is still busy with it during the measurement
	check(f.Close())
	h.sessions, h.size = h.sessions+1, h.size+len(lines)
}

// madeUpHistory writes sessions of that many megabytes in all.
func (b *bench) madeUpHistory(megabytes int) *history {
	h := b.newHistory()
	for i := range historySessions {
		one := story.New()
		one.ID = fmt.Sprintf("%08x%s", i, one.ID[8:])
		one.Wait(time.Duration(i) * time.Hour)
		var lines []byte
		for len(lines) == 0 || h.size+len(lines) < (i+1)*(megabytes*mb/historySessions) {
			for _, step := range one.Work(h.random).Steps() {
				lines = append(lines, step.Lines...)
			}
		}
		h.add(one.ID, lines)
	}
	h.name = fmt.Sprintf("%d made-up sessions, %d MB", h.sessions, h.size/mb)
	return h
}

// copiedHistory writes copies of real transcripts until there are enough sessions and megabytes, or
// twice the megabytes. Each copy has ids of its own, so that no program takes it for a fork.
func (b *bench) copiedHistory(paths []string, megabytes int) *history {
	h := b.newHistory()
	for i := 0; h.size < megabytes*mb || h.sessions < historySessions && h.size < 2*megabytes*mb; i++ {
		path, id := paths[i%len(paths)], fmt.Sprintf("%08x-0000-4000-8000-000000000000", i)
		lines, err := os.ReadFile(path)
		check(err)
		lines = bytes.ReplaceAll(lines, []byte(strings.TrimSuffix(filepath.Base(path), ".jsonl")), []byte(id))
		for _, prefix := range []string{`"msg_`, `"req_`} {
			lines = bytes.ReplaceAll(lines, []byte(prefix), fmt.Append(nil, prefix, i/len(paths)))
		}
		h.add(id, lines)
	}
	h.name = fmt.Sprintf("%d copies of %d real sessions, %d MB", h.sessions, len(paths), h.size/mb)
	return h
}
