package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Invocation is one simple command of a line.
type Invocation struct {
	// Words are as they were written, with the assignments and launchers and without redirections.
	Words []string
	// Program does the work, and Verb is its first operand, such as the "commit" of `git commit`.
	Program, Verb string
	// Neutral is set for one that only prepares or prints, such as cd or echo.
	Neutral bool
}

// Invocations returns the simple commands of a line in order, less those that only filter
// another's output and those inside a substitution. It returns nothing for a line that is not Bash.
func Invocations(command string) (list []Invocation) {
	parser := parsers.Get().(*syntax.Parser)
	defer parsers.Put(parser)
	source := shorten(command)
	file, err := parser.Parse(strings.NewReader(source), "")
	if err != nil {
		return nil
	}
	written := func(n syntax.Node) string {
		end := min(int(n.End().Offset()), len(source))
		return source[min(int(n.Pos().Offset()), end):end]
	}
	var visit func(syntax.Node) bool
	visit = func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.BinaryCmd:
			if node.Op == syntax.Pipe || node.Op == syntax.PipeAll {
				syntax.Walk(node.X, visit)
				return false
			}
		case *syntax.CallExpr:
			var words []string
			for _, assignment := range node.Assigns {
				words = append(words, written(assignment))
			}
			for _, arg := range node.Args {
				words = append(words, written(arg))
			}
			if rest := unwrap(words); len(node.Args) > 0 && len(rest) > 0 {
				var s step
				s.setWords(rest)
				list = append(list, Invocation{words, s.program, s.verb, neutralPrograms.has(s.program)})
			}
			return false
		case *syntax.Word:
			return false
		}
		return true
	}
	syntax.Walk(file, visit)
	return list
}
