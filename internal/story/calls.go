package story

import "path"

type toolCall struct {
	id, tool, result string
	input            object
	failed, open     bool
}

// Call is a reply that calls a tool, with its input as keys and values. It succeeds, with
// output of its own, unless Returns, Fails or Hangs follows.
func (s *Story) Call(tool string, input ...any) *Story {
	if !s.together {
		s.settle(false)
	}
	id := s.id("toolu_")
	s.calls, s.together, s.said = append(s.calls, toolCall{id: id, tool: tool, input: input, result: "output of " + id}), false, ""
	return s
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

// Edit replaces a text in a file of the project.
func (s *Story) Edit(file, old string) *Story {
	file = path.Join(Dir, file)
	return s.Call("Edit", "file_path", file, "old_string", old, "new_string", old+" // changed").Returns("The file " + file + " has been updated successfully.")
}

// Write writes a whole file of the project.
func (s *Story) Write(file string) *Story {
	return s.Call("Write", "file_path", path.Join(Dir, file), "content", s.id("content ")).Returns("File created successfully")
}

// Returns gives the last call its output.
func (s *Story) Returns(output string) *Story {
	s.calls[len(s.calls)-1].result = output
	return s
}

// Errs gives the last call an error, in exactly these words.
func (s *Story) Errs(text string) *Story {
	s.calls[len(s.calls)-1].failed = true
	return s.Returns(text)
}

// Fails has the last call exit with status 1.
func (s *Story) Fails(output string) *Story { return s.Errs("Exit code 1\n" + output) }

// Misses has the last edit not find its text.
func (s *Story) Misses() *Story {
	old, _ := s.calls[len(s.calls)-1].input[3].(string)
	return s.Errs("<tool_use_error>String to replace not found in file.\nString: " + old + "</tool_use_error>")
}

// Rejected has the person turn the last call down.
func (s *Story) Rejected() *Story {
	return s.Errs("The user doesn't want to proceed with this tool use. The tool use was rejected.")
}

// Hangs leaves the last call with no result.
func (s *Story) Hangs() *Story {
	s.calls[len(s.calls)-1].open = true
	return s
}

// answerCalls writes the reply and its results. The hook runs before the results are written.
func (s *Story) answerCalls() {
	calls := s.calls
	if s.calls = nil; len(calls) == 0 {
		return
	}
	var blocks, batch []object
	for _, c := range calls {
		blocks = append(blocks, object{"type", "tool_use", "id", c.id, "name", c.tool, "input", c.input})
		if !c.open {
			batch = append(batch, object{"tool_name", c.tool, "tool_input", c.input, "tool_use_id", c.id, "tool_response", c.result})
		}
	}
	s.reply(blocks...)
	if len(batch) == len(calls) {
		s.hook("PostToolBatch", "tool_calls", batch)
	}
	for _, c := range calls {
		if !c.open {
			// The host keeps a second copy of each output, for its own display.
			s.user([]object{{"tool_use_id", c.id, "type", "tool_result", "content", c.result, "is_error", c.failed}}, "toolUseResult", object{"stdout", c.result})
			s.grow(c.result)
		}
	}
}
