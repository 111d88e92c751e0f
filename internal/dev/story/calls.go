package story

import "path"

// A toolCall is told in the names of Claude Code's tools. Other formats translate it.
type toolCall struct {
	id, tool string
	input    object
	// output is what the tool printed, and result that in Claude Code's own words.
	output, result string
	ending         ending
	open           bool
}

type ending uint8

// From endsMissed on, the call never ran.
const (
	endsWell ending = iota
	endsRunning
	endsFailed
	endsMissed
	endsRejected
	endsDenied
)

func (e ending) isError() bool { return e >= endsFailed }

// text returns a string of the call's input.
func (c *toolCall) text(key string) (value string) {
	for i := 0; i < len(c.input); i += 2 {
		if c.input[i] == key {
			value, _ = c.input[i+1].(string)
		}
	}
	return value
}

func (s *Story) ends(how ending, output, result string) *Story {
	c := &s.calls[len(s.calls)-1]
	c.ending, c.output, c.result = how, output, result
	return s
}

// Call is a reply that calls a tool, with its input as keys and values. It succeeds, with
// output of its own, unless Returns, Fails or Hangs follows.
func (s *Story) Call(tool string, input ...any) *Story {
	if !s.together {
		s.finish(false)
	}
	id := s.id("toolu_")
	s.calls, s.together, s.lastText = append(s.calls, toolCall{id: id, tool: tool, input: input}), false, ""
	return s.Returns("output of " + id)
}

// And makes the next call part of the same reply.
func (s *Story) And() *Story {
	s.together = true
	return s
}

// Bash runs a command.
func (s *Story) Bash(command string) *Story { return s.Call("Bash", "command", command) }

// Read reads a file of the project, which has not changed unless Returns says so.
func (s *Story) Read(file string) *Story {
	return s.Call("Read", "file_path", path.Join(Dir, file)).Returns("1\tcontent of " + file)
}

// Edit changes a text in a file of the project.
func (s *Story) Edit(file, old string) *Story { return s.Replace(file, old, old+" // changed") }

// Replace is Edit with the new text given.
func (s *Story) Replace(file, old, text string) *Story {
	file = path.Join(Dir, file)
	return s.Call("Edit", "file_path", file, "old_string", old, "new_string", text).Returns("The file " + file + " has been updated successfully.")
}

// Poll asks a command in the background for its output, and gets none yet.
func (s *Story) Poll() *Story {
	return s.Call("TaskOutput", "task_id", "7").ends(endsRunning, "", "<status>running</status>")
}

// Write writes a whole file of the project.
func (s *Story) Write(file string) *Story {
	return s.Call("Write", "file_path", path.Join(Dir, file), "content", s.id("content ")).Returns("File created successfully")
}

// Returns gives the last call its output.
func (s *Story) Returns(output string) *Story { return s.ends(endsWell, output, output) }

// Backgrounds leaves the last command running.
func (s *Story) Backgrounds() *Story {
	return s.ends(endsRunning, "", "Command running in background with ID: 7")
}

// Errs gives the last call an error, in exactly these words.
func (s *Story) Errs(text string) *Story { return s.ends(endsFailed, text, text) }

// Fails has the last call exit with status 1.
func (s *Story) Fails(output string) *Story {
	return s.ends(endsFailed, output, "Exit code 1\n"+output)
}

// Misses has the last edit not find its text.
func (s *Story) Misses() *Story {
	old := s.calls[len(s.calls)-1].text("old_string")
	return s.ends(endsMissed, "", "<tool_use_error>String to replace not found in file.\nString: "+old+"</tool_use_error>")
}

// Rejected has the person turn the last call down.
func (s *Story) Rejected() *Story {
	return s.ends(endsRejected, "", "The user doesn't want to proceed with this tool use. The tool use was rejected.")
}

// Denied has another tool's hook refuse the last call.
func (s *Story) Denied(reason string) *Story {
	return s.ends(endsDenied, reason, "PreToolUse:"+s.calls[len(s.calls)-1].tool+" hook error: "+reason)
}

// Hangs leaves the last call with no result.
func (s *Story) Hangs() *Story {
	s.calls[len(s.calls)-1].open = true
	return s
}
