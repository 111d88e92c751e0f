// Package story writes made-up sessions in each host's real line format, with the input that the
// host would give to each hook on the way. The demo, the benchmark and the tests all tell their
// sessions with it, so that each passes through the real reader.
package story

import (
	"fmt"
	"maps"
	"slices"
	"time"
)

// Dir is the folder in which every story takes place.
const Dir = "/home/dev/shop"

// Step is a hook's run, or lines that the host writes.
type Step struct {
	// Event names the hook. It is empty for Lines.
	Event  string
	fields object
	Lines  []byte
}

// Input returns what the host would write to the hook's standard input.
func (s Step) Input(sessionID, transcript, project string) []byte {
	return marshal(append(object{"session_id", sessionID, "transcript_path", transcript, "cwd", project, "hook_event_name", s.Event}, s.fields...))
}

// A beat is one thing that happens, before it is written in any host's form.
type beat struct {
	kind beatKind
	// id is unique to the beat, and turn is that of the last prompt.
	id, turn string
	time     time.Time
	model    string
	// tokens is the size of the context, and output that of a reply.
	tokens, output int
	text           string
	calls          []toolCall
	fields         object
}

type beatKind uint8

const (
	beatPrompt beatKind = iota
	beatSay
	beatThink
	beatCalls
	beatStop
	beatInterrupt
	beatCompact
	beatHookFeedback
	beatAttach
	beatBookkeeping
)

// A format writes beats as one host does.
type format interface {
	write(sessionID string, b *beat) []Step
	clone() format
}

var formats = map[string]func() format{
	"claude":  func() format { return &claudeFormat{} },
	"codex":   func() format { return &codexFormat{} },
	"copilot": func() format { return &copilotFormat{} },
}

// Hosts names the hosts that a story can be told on.
func Hosts() []string { return slices.Sorted(maps.Keys(formats)) }

// Story is a session being told. Each method adds to it and returns it.
type Story struct {
	ID     string
	format format
	// beats have not been returned by Steps yet.
	beats []beat

	model        string
	tokens, next int
	now          time.Time
	serial       int
	turn         string
	// calls are those of the reply that is being told. They wait for their results.
	calls    []toolCall
	together bool
	lastText string
}

// New starts a Claude Code session of a model with a window of 200,000 tokens.
func New() *Story {
	return &Story{
		ID: "5e551011-0000-4000-8000-00000000c0de", format: formats["claude"](), model: "claude-sonnet-4-6", tokens: 20_000,
		now: time.Date(2026, 3, 2, 9, 0, 0, 0, time.UTC),
	}
}

// On returns a copy of the story as the host of that name would write it.
func (s *Story) On(host string) *Story {
	s.finish(true)
	other := *s
	other.format, other.beats = formats[host](), slices.Clone(s.beats)
	return &other
}

func (s *Story) id(prefix string) string {
	s.serial++
	return fmt.Sprintf("%s%.8s-0000-4000-8000-%012d", prefix, s.ID, s.serial)
}

func (s *Story) add(b beat) {
	s.now = s.now.Add(time.Duration(4+4*len(b.calls)) * time.Second)
	b.id, b.turn, b.time, b.model, b.tokens = s.id(""), s.turn, s.now, s.model, s.tokens
	s.beats = append(s.beats, b)
}

// grow adds text to the context. Code runs at about three characters a token.
func (s *Story) grow(text string) { s.tokens += 10 + len(text)/3 }

func (s *Story) reply(b beat) {
	if s.next > 0 {
		s.tokens, s.next = s.next, 0
	}
	b.output = 10 + len(marshal(contentBlocks(&b)))/3
	s.add(b)
	s.tokens += b.output
}

// finish ends what is being told: the reply's calls, and with endTurn the turn.
func (s *Story) finish(endTurn bool) {
	if calls := s.calls; len(calls) > 0 {
		s.calls = nil
		s.reply(beat{kind: beatCalls, calls: calls})
		for _, c := range calls {
			if !c.open {
				s.grow(c.result)
			}
		}
	}
	if endTurn && s.lastText != "" {
		s.beats = append(s.beats, beat{kind: beatStop, turn: s.turn, time: s.now, model: s.model, text: s.lastText})
		s.lastText = ""
	}
}

// Model sets the model of the replies that follow.
func (s *Story) Model(id string) *Story {
	s.finish(false)
	s.model = id
	return s
}

// Tokens sets the size of the context at the next reply.
func (s *Story) Tokens(n int) *Story {
	s.finish(false)
	s.next = n
	return s
}

// Wait lets time pass.
func (s *Story) Wait(d time.Duration) *Story {
	s.finish(true)
	s.now = s.now.Add(d)
	return s
}

// Prompt is the person typing. Its hook runs before its line is written.
func (s *Story) Prompt(text string) *Story {
	s.finish(true)
	s.turn = s.id("")
	s.add(beat{kind: beatPrompt, text: text})
	s.grow(text)
	return s
}

// Say is a reply of text alone. It ends the turn unless a call follows.
func (s *Story) Say(text string) *Story {
	s.finish(false)
	s.reply(beat{kind: beatSay, text: text})
	s.lastText = text
	return s
}

// Think is a reply of reasoning alone.
func (s *Story) Think(text string) *Story {
	s.finish(false)
	s.reply(beat{kind: beatThink, text: text})
	return s
}

// Interrupt is the person stopping the turn.
func (s *Story) Interrupt() *Story {
	s.finish(false)
	s.lastText = ""
	s.add(beat{kind: beatInterrupt})
	return s
}

// HookFeedback is another tool's Stop hook sending the agent back to work.
func (s *Story) HookFeedback(text string) *Story {
	s.finish(true)
	s.add(beat{kind: beatHookFeedback, text: text})
	s.grow(text)
	return s
}

// Compact is a compaction, with trigger "auto" or "manual". Its summary holds nothing.
func (s *Story) Compact(trigger string) *Story {
	s.finish(true)
	s.add(beat{kind: beatCompact, text: trigger})
	s.tokens = 30_000
	return s
}

// Attach adds an attachment of a type, with more keys and values.
func (s *Story) Attach(kind string, fields ...any) *Story {
	s.finish(false)
	attachment := append(object{"type", kind}, fields...)
	s.add(beat{kind: beatAttach, fields: attachment})
	s.grow(string(marshal(attachment)))
	return s
}

// Bookkeeping adds a line of a type that never reaches the model.
func (s *Story) Bookkeeping(kind, content string) *Story {
	s.finish(false)
	s.add(beat{kind: beatBookkeeping, fields: object{"type", kind, "data", object{"output", content}}})
	return s
}

// Steps returns what has been told since Steps was last called.
func (s *Story) Steps() []Step {
	steps := s.write(s.format)
	s.beats = nil
	return steps
}

// Transcript returns the lines of what has been told since Steps was last called, and keeps them.
func (s *Story) Transcript() (lines []byte) {
	for _, step := range s.write(s.format.clone()) {
		lines = append(lines, step.Lines...)
	}
	return lines
}

func (s *Story) write(f format) (steps []Step) {
	s.finish(true)
	for i := range s.beats {
		steps = append(steps, f.write(s.ID, &s.beats[i])...)
	}
	return steps
}

func line(fields object) Step { return Step{Lines: append(marshal(fields), '\n')} }

func timestamp(t time.Time) string { return t.Format("2006-01-02T15:04:05.000Z") }

// Clone returns a story that goes on from here on its own. Steps must have taken all the lines.
func (s *Story) Clone() *Story {
	other := *s
	other.format, other.beats, other.calls = s.format.clone(), nil, nil
	return &other
}
