package track

import (
	"slices"

	"sessionhealth/internal/event"
	"sessionhealth/internal/plumbing/bounded"
	"sessionhealth/internal/untrusted"
)

const (
	maxSeenFiles    = 80
	maxSeenContents = 128
)

// Change is what has made the agent's view of a file out of date.
type Change uint8

// The changes.
const (
	Overwritten Change = iota + 1
	ChangedElsewhere
)

// Seen is what the agent has seen in the context since the last compaction.
type Seen struct {
	// Since is the Seq of the last call before the last compaction.
	Since int
	Files []seenFile
	// Contents digests each file and output that was read.
	Contents []uint32
	// Wasted counts the bytes of failures, of re-reads and of the excess of large results.
	Wasted int
	// Tokens is the latest size of the context.
	Tokens int
}

type seenFile struct {
	ID      uint32
	Seq     int
	Read    bool
	Changed Change
}

func (s *Seen) find(id uint32) int {
	return slices.IndexFunc(s.Files, func(f seenFile) bool { return f.ID == id })
}

// checkEdit notes on an edit how fresh the agent's view of the file is.
func (s *Seen) checkEdit(c *Call) {
	if i := s.find(c.Family); c.Action == event.ActionEdit && i >= 0 {
		c.Unseen, c.Changed = c.Seq-s.Files[i].Seq, s.Files[i].Changed
		// One lapse is one finding, however many edits follow it.
		s.Files[i].Seq, s.Files[i].Changed = c.Seq, 0
	}
}

func (s *Seen) noteChange(path string) {
	if i := s.find(fileID(untrusted.Path(path, pathLimit))); i >= 0 {
		s.Files[i].Changed = ChangedElsewhere
	}
}

func (s *Seen) note(c *Call, largeBytes int) {
	if c.Outcome == event.OutcomeModified {
		c.Changed = ChangedElsewhere
	}
	if c.Action == event.ActionRead && c.Succeeded() && !c.Waits() {
		content := c.Family ^ c.Output
		c.Reread = c.Outcome == event.OutcomeUnchanged || slices.Contains(s.Contents, content)
		if !c.Reread {
			s.Contents = bounded.Push(s.Contents, content, maxSeenContents)
		}
	}
	if c.Failed() || c.Reread {
		s.Wasted += c.Bytes
	} else {
		s.Wasted += max(c.Bytes-largeBytes, 0)
	}
	if c.Succeeded() && (c.Edits() || c.Action == event.ActionRead) {
		for _, path := range c.Paths {
			s.touch(fileID(path), c)
		}
	}
}

func (s *Seen) touch(id uint32, c *Call) {
	f := seenFile{ID: id}
	if i := s.find(id); i >= 0 {
		f = s.Files[i]
		s.Files = slices.Delete(s.Files, i, i+1)
	}
	f.Seq = max(f.Seq, c.Seq)
	switch {
	case c.Action == event.ActionRead:
		f.Read, f.Changed = true, 0
	case c.Action == event.ActionWrite && f.Read:
		f.Changed = Overwritten
	}
	s.Files = bounded.Push(s.Files, f, maxSeenFiles)
}
