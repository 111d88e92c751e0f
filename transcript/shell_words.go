package transcript

import (
	"path"
	"slices"
	"strings"
)

// A step is one simple command of a shell line.
type step struct {
	program string
	args    []string
	// piped is set if the step reads the one before it.
	piped bool
	// target is the file that its output is sent to.
	target  string
	heredoc bool
}

// splitSteps splits a shell line well enough to say what it does. It is no parser: it
// stops at a here-document, and reads a substitution as part of a word.
func splitSteps(command string) []step {
	var s splitter
	command = command[:min(len(command), 1000)]
	for i := 0; i < len(command) && !s.current.heredoc; i++ {
		c, rest := command[i], command[i+1:]
		switch {
		case c == '\'' || c == '"':
			quoted, _, _ := strings.Cut(rest, string(c))
			s.word = append(s.word, quoted...)
			i += len(quoted) + 1
		case c == '\\' && strings.HasPrefix(rest, "\n"):
			i++
		case c == '<' && strings.HasPrefix(rest, "<"):
			s.current.heredoc = true
			line, _, _ := strings.Cut(rest, "\n")
			if _, target, found := strings.Cut(line, ">"); found {
				s.current.target = strings.Trim(target, `> "'`)
			}
		case c == '>':
			s.startRedirect()
			if strings.HasPrefix(rest, "&") {
				s.word = append(s.word, '&')
				i++
			}
		case c == '|' && strings.HasPrefix(rest, "|"):
			s.endStep(false)
			i++
		case strings.IndexByte("|;&\n()", c) >= 0:
			s.endStep(c == '|')
		case c == ' ' || c == '\t':
			s.endWord()
		default:
			s.word = append(s.word, c)
		}
	}
	s.endStep(false)
	return s.steps
}

type splitter struct {
	steps    []step
	current  step
	word     []byte
	redirect bool
}

func (s *splitter) startRedirect() {
	if isNumber(string(s.word)) {
		s.word = s.word[:0]
	}
	s.endWord()
	s.redirect = true
}

func (s *splitter) endWord() {
	if len(s.word) == 0 {
		return
	}
	if word := string(s.word); !s.redirect {
		s.current.args = append(s.current.args, word)
	} else if !hasAnyPrefix(word, "&", "/dev/", "/tmp/", "$") {
		s.current.target = word
	}
	s.word, s.redirect = s.word[:0], false
}

func (s *splitter) endStep(pipe bool) {
	s.endWord()
	if words := unwrap(s.current.args); len(words) > 0 {
		s.current.program, s.current.args = path.Base(words[0]), words[1:]
		s.steps = append(s.steps, s.current)
	}
	s.current = step{piped: pipe}
}

// unwrap drops the assignments and launchers in front of the program that does the work.
func unwrap(words []string) []string {
	for len(words) > 0 {
		first := words[0]
		switch {
		case strings.Contains(first, "="), isNumber(strings.TrimRight(first, "sm")), strings.HasPrefix(first, "-"),
			slices.Contains([]string{"env", "sudo", "time", "timeout", "npx", "bunx", "do", "then", "!", "{"}, first):
			words = words[1:]
		case len(words) > 2 && slices.Contains([]string{"uv run", "poetry run", "pnpm exec", "bundle exec", "mise exec", "python -m", "python3 -m"}, first+" "+words[1]):
			words = words[2:]
		default:
			return words
		}
	}
	return nil
}

// operands returns the arguments that are not flags.
func (s step) operands() []string {
	return slices.DeleteFunc(slices.Clone(s.args), func(a string) bool { return strings.HasPrefix(a, "-") })
}

// verb returns the subcommand, as in `git commit` or `npm run test`.
func (s step) verb() string {
	for i, a := range s.args {
		valueOfFlag := i > 0 && slices.Contains([]string{"-C", "-c", "--filter", "--prefix", "--cwd", "-R"}, s.args[i-1])
		if !strings.HasPrefix(a, "-") && !valueOfFlag && (a != "run" || s.program == "gh" || s.program == "go") {
			return a
		}
	}
	return ""
}
