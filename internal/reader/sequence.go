package reader

import (
	"slices"
	"strconv"

	"sessionhealth/internal/event"
	"sessionhealth/internal/host"
	"sessionhealth/internal/plumbing/bounded"
)

// sequence supplies what a transcript only says by the order of its lines.
type sequence struct {
	// Replies counts replies, which have no ids. One lasts until something answers it.
	Replies int
	InReply bool
	// Commands are the latest shell commands and questions. The exit code of one that outlives its call
	// arrives on a later call that names its process, and an answer may come without its question.
	Commands []command
	Scripts  scripts
	// InTurn is set between a turn's start and its end, and Prompted once it has had a prompt.
	InTurn, Prompted bool
	// SentBack digests the words of a Stop hook that are about to be written as a prompt.
	SentBack uint32
}

type command struct {
	Call    uint64
	Process uint64
	Label   string
	Family  uint64
	Traits  event.Trait
}

func (s *sequence) link(r *host.Record) {
	if r.Role == host.RoleTurnStart || r.Role == host.RoleTurnEnd {
		s.InTurn, s.Prompted = r.Role == host.RoleTurnStart, false
	}
	if r.Role == host.RoleSentBack && len(r.Events) > 0 {
		s.SentBack, r.Events = event.Digest(r.Events[0].Text), nil
	}
	inner := s.Scripts.link(r)
	for i := range r.Events {
		e := &r.Events[i]
		if i >= inner {
			s.linkEvent(e)
		} else if e.Call != nil { // part of the reply that wrote the script
			e.Reply = strconv.Itoa(s.Replies)
		}
	}
}

func (s *sequence) linkEvent(e *event.Event) {
	if e.Kind == event.KindPrompt && s.SentBack != 0 && s.SentBack == event.Digest(e.Text) {
		*e, s.SentBack = event.Event{Kind: event.KindInjected, Source: event.SourceHook + "Stop", Chars: e.Chars}, 0
	}
	if e.Kind == event.KindPrompt {
		if s.InTurn && s.Prompted {
			e.Source = event.SourceQueued
		}
		s.Prompted = true
	}
	if e.Kind == event.KindCompaction && s.InTurn && s.Prompted { // the person can only ask for one between turns
		e.Source = event.SourceAuto
	}
	switch e.Kind {
	case event.KindText, event.KindThinking, event.KindCall:
		if !s.InReply {
			s.Replies++
			s.InReply = true
		}
		fallthrough
	case event.KindUsage:
		if e.Reply == "" {
			e.Reply = strconv.Itoa(s.Replies)
		}
	case event.KindResult, event.KindPrompt, event.KindCommand, event.KindCompaction:
		s.InReply = false
	}
	if e.Call != nil {
		s.linkCall(e)
	}
	if e.Result != nil {
		s.linkResult(e)
	}
}

func (s *sequence) linkCall(e *event.Event) {
	c := e.Call
	if c.Process != "" {
		if i := slices.IndexFunc(s.Commands, func(k command) bool { return k.Process == event.Hash(c.Process) }); i >= 0 {
			c.Label, c.Family = s.Commands[i].Label, s.Commands[i].Family
			c.Traits |= s.Commands[i].Traits
		}
	} else if c.Action == event.ActionShell || c.Action == event.ActionInfra || c.Action == event.ActionQuestion {
		const most = 8
		s.Commands = bounded.Push(s.Commands, command{Call: event.Hash(e.ID), Label: c.Label, Family: c.Family, Traits: c.Traits}, most)
	}
}

func (s *sequence) linkResult(e *event.Event) {
	i := slices.IndexFunc(s.Commands, func(k command) bool { return k.Call == event.Hash(e.ID) })
	switch {
	case i < 0:
	case e.Result.Process == "":
		if words := e.Result.Words; words != nil && len(words.Answers) == 1 && words.Answers[0].Question == "" {
			words.Answers[0].Question = s.Commands[i].Label
		}
		s.Commands = slices.Delete(s.Commands, i, i+1)
	default:
		s.Commands[i].Process = event.Hash(e.Result.Process)
	}
}
