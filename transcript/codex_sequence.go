package transcript

import (
	"slices"
	"strconv"
)

// codexSequence supplies what a rollout only says by the order of its lines.
type codexSequence struct {
	// Replies counts replies, which have no ids. One lasts until something answers it.
	Replies int
	InReply bool
	// Commands are the latest shell commands. The exit code of one that outlives its call
	// arrives on a later write_stdin.
	Commands []codexCommand
}

type codexCommand struct {
	Call    uint64
	Process uint64
	Label   string
	Family  uint64
	Traits  Trait
}

func (s *codexSequence) link(e *Event) {
	switch e.Kind {
	case KindText, KindThinking, KindCall:
		if !s.InReply {
			s.Replies++
			s.InReply = true
		}
		e.Reply = strconv.Itoa(s.Replies)
	case KindUsage:
		e.Reply = strconv.Itoa(s.Replies)
	case KindResult, KindPrompt, KindCommand, KindCompaction:
		s.InReply = false
	}
	if e.Call != nil {
		s.linkCall(e)
	}
	if e.Result != nil {
		s.linkResult(e)
	}
}

func (s *codexSequence) linkCall(e *Event) {
	c := e.Call
	if c.process != "" {
		if i := slices.IndexFunc(s.Commands, func(k codexCommand) bool { return k.Process == Hash(c.process) }); i >= 0 {
			c.Label, c.Family = s.Commands[i].Label, s.Commands[i].Family
			c.Traits |= s.Commands[i].Traits
		}
	} else if c.Action == ActionShell || c.Action == ActionInfra {
		const most = 8
		s.Commands = append(s.Commands, codexCommand{Call: Hash(e.ID), Label: c.Label, Family: c.Family, Traits: c.Traits})
		s.Commands = s.Commands[max(len(s.Commands)-most, 0):]
	}
}

func (s *codexSequence) linkResult(e *Event) {
	i := slices.IndexFunc(s.Commands, func(k codexCommand) bool { return k.Call == Hash(e.ID) })
	switch {
	case i < 0:
	case e.Result.process == "":
		s.Commands = slices.Delete(s.Commands, i, i+1)
	default:
		s.Commands[i].Process = Hash(e.Result.process)
	}
}
