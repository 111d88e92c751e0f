package detect

import (
	"slices"

	"sessionhealth/internal/untrusted"
	"sessionhealth/transcript"
)

const (
	maxSeenFiles    = 80
	maxSeenContents = 128
)

// A change is what has made the agent's view of a file out of date.
type change uint8

const (
	overwritten change = iota + 1
	changedElsewhere
)

// seenState is what the agent has seen in this epoch.
type seenState struct {
	// Since is the Seq of the last call before the epoch.
	Since int
	Files []seenFile
	// Contents digests each file and output that was read.
	Contents []uint32
	// Wasted counts the bytes of failures, of re-reads and of the excess of large results.
	Wasted int
}

type seenFile struct {
	ID      uint32
	Seq     int
	Read    bool
	Changed change
}

func (s *seenState) find(id uint32) int {
	return slices.IndexFunc(s.Files, func(f seenFile) bool { return f.ID == id })
}

// checkEdit notes on an edit how fresh the agent's view of the file is.
func (s *seenState) checkEdit(c *call) {
	if i := s.find(c.Family); c.Action == transcript.ActionEdit && i >= 0 {
		c.Unseen, c.Changed = c.Seq-s.Files[i].Seq, s.Files[i].Changed
		// One lapse is one finding, however many edits follow it.
		s.Files[i].Seq, s.Files[i].Changed = c.Seq, 0
	}
}

func (s *seenState) noteChange(path string) {
	if i := s.find(fileID(untrusted.Path(path, pathLimit))); i >= 0 {
		s.Files[i].Changed = changedElsewhere
	}
}

func (s *seenState) note(c *call, largeBytes int) {
	if c.Outcome == transcript.OutcomeModified {
		c.Changed = changedElsewhere
	}
	if c.Action == transcript.ActionRead && c.succeeded() && !c.is(transcript.TraitPoll) {
		content := c.Family ^ c.Output
		c.Reread = c.Outcome == transcript.OutcomeUnchanged || slices.Contains(s.Contents, content)
		if !c.Reread {
			s.Contents = push(s.Contents, content, maxSeenContents)
		}
	}
	if c.failed() || c.Reread {
		s.Wasted += c.Bytes
	} else {
		s.Wasted += max(c.Bytes-largeBytes, 0)
	}
	if c.succeeded() && (c.edits() || c.Action == transcript.ActionRead) {
		for _, path := range c.Paths {
			s.touch(fileID(path), c)
		}
	}
}

func (s *seenState) touch(id uint32, c *call) {
	f := seenFile{ID: id}
	if i := s.find(id); i >= 0 {
		f = s.Files[i]
		s.Files = slices.Delete(s.Files, i, i+1)
	}
	f.Seq = max(f.Seq, c.Seq)
	switch {
	case c.Action == transcript.ActionRead:
		f.Read, f.Changed = true, 0
	case c.Action == transcript.ActionWrite && f.Read:
		f.Changed = overwritten
	}
	s.Files = push(s.Files, f, maxSeenFiles)
}
