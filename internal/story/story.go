// Package story writes made-up sessions in Claude Code's real line format, with the input
// that the host would give to each hook on the way. The demo, the benchmark and the tests
// all tell their sessions with it, so that each passes through the real reader.
package story

import (
	"bytes"
	"encoding/json"
	"fmt"
	"time"
)

// Dir is the folder in which every story takes place.
const Dir = "/home/dev/shop"

// object is a JSON object whose keys keep their order: key, value, key, value.
type object []any

func marshal(v any) []byte {
	var buf bytes.Buffer
	encoder := json.NewEncoder(&buf)
	encoder.SetEscapeHTML(false)
	var write func(v any)
	write = func(v any) {
		switch v := v.(type) {
		case object:
			buf.WriteByte('{')
			for i := 0; i < len(v); i += 2 {
				if i > 0 {
					buf.WriteByte(',')
				}
				write(v[i])
				buf.WriteByte(':')
				write(v[i+1])
			}
			buf.WriteByte('}')
		case []object:
			buf.WriteByte('[')
			for i, element := range v {
				if i > 0 {
					buf.WriteByte(',')
				}
				write(element)
			}
			buf.WriteByte(']')
		default:
			if err := encoder.Encode(v); err != nil {
				panic(err) // a story holds only what JSON can
			}
			buf.Truncate(buf.Len() - len("\n"))
		}
	}
	write(v)
	return buf.Bytes()
}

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

// Story is a session being told. Each method adds to it and returns it.
type Story struct {
	ID    string
	steps []Step

	model        string
	tokens, next int
	now          time.Time
	serial       int
	parent       any
	promptID     string
	// calls are those of the reply that is being told. They wait for their results.
	calls    []toolCall
	together bool
	said     string
}

// New starts a session of a model with a window of 200,000 tokens.
func New() *Story {
	return &Story{
		ID: "5e551011-0000-4000-8000-00000000c0de", model: "claude-sonnet-4-6", tokens: 20_000,
		now: time.Date(2026, 3, 2, 9, 0, 0, 0, time.UTC),
	}
}

func (s *Story) id(prefix string) string {
	s.serial++
	return fmt.Sprintf("%s%.8s-0000-4000-8000-%012d", prefix, s.ID, s.serial)
}

func (s *Story) write(fields object) {
	uuid := s.id("")
	s.now = s.now.Add(4 * time.Second)
	line := append(object{"parentUuid", s.parent, "isSidechain", false}, fields...)
	line = append(line, "uuid", uuid, "timestamp", s.now.Format("2006-01-02T15:04:05.000Z"),
		"userType", "external", "cwd", Dir, "sessionId", s.ID, "version", "2.1.328", "gitBranch", "main")
	s.parent = uuid
	s.steps = append(s.steps, Step{Lines: append(marshal(line), '\n')})
}

func (s *Story) hook(event string, fields ...any) {
	s.steps = append(s.steps, Step{Event: event, fields: append(object{"prompt_id", s.promptID}, fields...)})
}

// grow adds text to the context. Code runs at about three characters a token.
func (s *Story) grow(text string) { s.tokens += 10 + len(text)/3 }

func (s *Story) user(content any, fields ...any) {
	s.write(append(object{"promptId", s.promptID, "type", "user", "message", object{"role", "user", "content", content}}, fields...))
}

// reply writes one line for each block, as the host does.
func (s *Story) reply(blocks ...object) {
	if s.next > 0 {
		s.tokens, s.next = s.next, 0
	}
	id, output := s.id("msg_"), 10+len(marshal(blocks))/3
	fresh := min(s.tokens, 400)
	usage := object{"input_tokens", fresh / 100, "cache_creation_input_tokens", fresh - fresh/100, "cache_read_input_tokens", s.tokens - fresh,
		"output_tokens", output, "service_tier", "standard"}
	for _, block := range blocks {
		s.write(object{"message", object{"id", id, "type", "message", "role", "assistant", "model", s.model, "content", []object{block}, "usage", usage},
			"requestId", "req" + id, "type", "assistant"})
	}
	s.tokens += output
}

// settle ends what is being told: the reply's calls, and with endTurn the turn.
func (s *Story) settle(endTurn bool) {
	s.answerCalls()
	if endTurn && s.said != "" {
		s.hook("Stop", "stop_hook_active", false, "last_assistant_message", s.said)
		s.said = ""
	}
}

// Model sets the model of the replies that follow.
func (s *Story) Model(id string) *Story {
	s.settle(false)
	s.model = id
	return s
}

// Tokens sets the size of the context at the next reply.
func (s *Story) Tokens(n int) *Story {
	s.settle(false)
	s.next = n
	return s
}

// Wait lets time pass.
func (s *Story) Wait(d time.Duration) *Story {
	s.settle(true)
	s.now = s.now.Add(d)
	return s
}

// Prompt is the person typing. Its hook runs before its line is written.
func (s *Story) Prompt(text string) *Story {
	s.settle(true)
	s.promptID = s.id("")
	s.hook("UserPromptSubmit", "prompt", text)
	s.user(text)
	s.grow(text)
	return s
}

// Say is a reply of text alone. It ends the turn unless a call follows.
func (s *Story) Say(text string) *Story {
	s.settle(false)
	s.reply(object{"type", "text", "text", text})
	s.said = text
	return s
}

// Think is a reply of reasoning alone.
func (s *Story) Think(text string) *Story {
	s.settle(false)
	s.reply(object{"type", "thinking", "thinking", text, "signature", "c2lnbmF0dXJl"})
	return s
}

// Interrupt is the person stopping the turn.
func (s *Story) Interrupt() *Story {
	s.settle(false)
	s.said = ""
	s.user([]object{{"type", "text", "text", "[Request interrupted by user]"}})
	return s
}

// Compact is a compaction, with trigger "auto" or "manual". Its summary holds nothing.
func (s *Story) Compact(trigger string) *Story {
	s.settle(true)
	s.hook("PreCompact", "trigger", trigger)
	s.parent = nil
	s.write(object{"type", "system", "subtype", "compact_boundary", "content", "Conversation compacted",
		"compactMetadata", object{"trigger", trigger, "preTokens", s.tokens, "postTokens", 2700}})
	s.user("This session is being continued from a previous conversation. Summary: work went on.", "isCompactSummary", true)
	s.hook("SessionStart", "source", "compact")
	s.hook("PostCompact", "trigger", trigger)
	s.tokens = 30_000
	return s
}

// Attach adds an attachment of a type, with more keys and values.
func (s *Story) Attach(kind string, fields ...any) *Story {
	s.settle(false)
	attachment := append(object{"type", kind}, fields...)
	s.write(object{"attachment", attachment, "type", "attachment"})
	s.grow(string(marshal(attachment)))
	return s
}

// Bookkeeping adds a line of a type that never reaches the model.
func (s *Story) Bookkeeping(kind, content string) *Story {
	s.settle(false)
	s.write(object{"type", kind, "data", object{"output", content}})
	return s
}

// Steps returns what has been told since Steps was last called.
func (s *Story) Steps() []Step {
	s.settle(true)
	steps := s.steps
	s.steps = nil
	return steps
}

// Transcript returns the lines of what has been told since Steps was last called, and keeps them.
func (s *Story) Transcript() (lines []byte) {
	s.settle(true)
	for _, step := range s.steps {
		lines = append(lines, step.Lines...)
	}
	return lines
}
