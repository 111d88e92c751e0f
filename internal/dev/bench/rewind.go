package main

import (
	"bytes"
	"fmt"
	"time"
)

// briefAfterRewind measures a session that is too long for a hook to read, and has been rewound. Its
// brief must come from its end, and so be about as full as the one that reground has time for.
func (b *bench) briefAfterRewind(s *session) {
	branch := s.story.Clone()
	branch.ID = "0ddba110" + branch.ID[len("0ddba110"):] // so that its lines have ids of their own
	taken := branch.Prompt("You must use Redis.").Say("I will.").Transcript()
	s.append(bytes.ReplaceAll(taken, []byte(branch.ID), []byte(s.story.ID)))
	s.append(s.story.Prompt("Now the receipt.").Say("It is done.").Transcript())
	whole, err := s.command(nil, b.binary, "reground").Output()
	check(err)
	start := time.Now()
	brief, err := s.hookCommand(s.story.ID, "SessionStart", `,"source":"compact"`).Output()
	check(err)
	share := float64(len(brief)) / float64(len(whole))
	isRight := bytes.Contains(brief, []byte("Commands that worked")) && !bytes.Contains(brief, []byte("Redis"))
	b.row("The brief at "+s.name+" with a rewind / reground, size", fmt.Sprintf("%.2fx", share), ">= 0.8x", share >= 0.8 && isRight,
		"%d B / %d B, %d ms wall", len(brief), len(whole), time.Since(start).Milliseconds())
}
