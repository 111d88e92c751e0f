package shell

import (
	"path"
	"slices"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/syntax"

	"sessionhealth/internal/event"
	"sessionhealth/internal/plumbing/memo"
	"sessionhealth/internal/plumbing/strs"
)

// A step is one simple command of a shell line.
type step struct {
	program string
	args    []string
	// verb is the subcommand, as in `git commit` or `npm run test`, and operands are the arguments
	// that are not flags.
	verb     string
	operands []string
	joint    joint
	// log is the file that its output is sent to. target is too, unless that is a temporary one.
	log, target         string
	heredoc, background bool
	// variables names those that are set for it.
	variables []string
	// hooksOff is set if one of them, or one that the line has exported, turns git's hooks off.
	hooksOff bool
}

// A joint is what stands between a step and the one before it.
type joint uint8

const (
	then    joint = iota // a semicolon or a new line
	andThen              // &&
	orElse               // ||
	piped                // |
)

func (s step) signature() uint64 {
	return event.Hash(slices.Concat([]string{s.program}, s.operands, s.variables)...)
}

// maxCommand bounds the work on one command. What is longer is mostly a here-document.
const maxCommand = 32 << 10

// parsers are shared by the goroutines that decode a transcript.
var parsers = sync.Pool{New: func() any { return syntax.NewParser() }}

// parsed spares the parser the commands that are run again and again.
var parsed memo.Table[[]step]

// parseSteps returns the simple commands of a line, in order, which the caller must not change. A line
// that is not Bash, as one for PowerShell may not be, is one step made of its words.
func parseSteps(command string) []step { return parsed.Get(command, parse) }

func parse(command string) []step {
	parser := parsers.Get().(*syntax.Parser)
	defer parsers.Put(parser)
	// The statements before a syntax error or a cut are kept.
	w := walker{source: shorten(command), steps: make([]step, 0, 4)}
	for statement, err := range parser.StmtsSeq(strings.NewReader(w.source)) {
		if err == nil {
			w.statement(statement, step{})
		}
	}
	if w.statements == 0 {
		line, _, _ := strings.Cut(command[:min(len(command), 1000)], "\n")
		w.add(step{}, strings.Fields(line))
	}
	return w.steps
}

// shorten cuts whole lines out of the middle of a long command, so that a here-document still ends.
func shorten(command string) string {
	if len(command) <= maxCommand {
		return command
	}
	head, tail := command[:maxCommand/2], command[len(command)-maxCommand/2:]
	return head[:strings.LastIndexByte(head, '\n')+1] + tail[strings.IndexByte(tail, '\n')+1:]
}

// A walker gathers the steps of a syntax tree. A substitution is read as part of its word.
type walker struct {
	source     string
	steps      []step
	statements int
	hooksOff   bool
}

// statement adds the steps of a statement. outer holds what they take from those around it.
func (w *walker) statement(statement *syntax.Stmt, outer step) {
	w.statements++
	outer.background = outer.background || statement.Background
	for _, r := range statement.Redirs {
		switch r.Op {
		case syntax.Hdoc, syntax.DashHdoc, syntax.WordHdoc:
			outer.heredoc = true
		case syntax.RdrOut, syntax.AppOut, syntax.RdrClob, syntax.RdrAll, syntax.AppAll:
			target := w.text(r.Word.Parts)
			if r.N == nil || r.N.Value == "1" {
				outer.log = target
			}
			if !strs.HasAnyPrefix(target, "/dev/", "/tmp/", "$") {
				outer.target = target
			}
		}
	}
	switch command := statement.Cmd.(type) {
	case nil:
	case *syntax.CallExpr:
		words := make([]string, len(command.Args))
		for i, arg := range command.Args {
			words[i] = w.text(arg.Parts)
		}
		for _, assign := range command.Assigns {
			outer.variables = append(outer.variables, assign.Name.Value)
		}
		w.hooksOff = w.hooksOff && !slices.Contains(words, "unset")
		outer.hooksOff = w.hooksOff || slices.ContainsFunc(command.Assigns, w.turnsHooksOff) || len(words) > 1 && words[0] == "env" && turnsHooksOff(words[1])
		w.add(outer, words)
	case *syntax.DeclClause:
		w.hooksOff = w.hooksOff || command.Variant.Value == "export" && slices.ContainsFunc(command.Args, w.turnsHooksOff)
	case *syntax.BinaryCmd:
		w.statement(command.X, outer)
		switch command.Op {
		case syntax.AndStmt:
			outer.joint = andThen
		case syntax.OrStmt:
			outer.joint = orElse
		default:
			outer.joint = piped
		}
		w.statement(command.Y, outer)
	case *syntax.WhileClause:
		w.add(outer, []string{"while"})
		w.inside(command, outer)
	default:
		w.inside(command, outer)
	}
}

func (w *walker) turnsHooksOff(a *syntax.Assign) bool {
	return a.Name != nil && a.Value != nil && turnsHooksOff(a.Name.Value+"="+w.text(a.Value.Parts))
}

// inside adds the statements of a compound command, such as a loop or a subshell.
func (w *walker) inside(command syntax.Command, outer step) {
	syntax.Walk(command, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Stmt:
			if w.statement(node, outer); outer.joint != piped {
				outer.joint = then
			}
			return false
		case *syntax.Word:
			return false
		}
		return true
	})
}

func (w *walker) add(s step, words []string) {
	if words = unwrap(words); len(words) > 0 {
		s.setWords(words)
		w.steps = append(w.steps, s)
	}
}

// text returns a word without its quotes, and with its expansions as they were written.
func (w *walker) text(parts []syntax.WordPart) (text string) {
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			text += part.Value
		case *syntax.SglQuoted:
			text += part.Value
		case *syntax.DblQuoted:
			text += w.text(part.Parts)
		default:
			end := min(int(part.End().Offset()), len(w.source))
			text += w.source[min(int(part.Pos().Offset()), end):end]
		}
	}
	return text
}

// unwrap drops the assignments and launchers in front of the program that does the work.
func unwrap(words []string) []string {
	for len(words) > 0 {
		first := words[0]
		switch {
		case strings.Contains(first, "="), strs.IsNumber(strings.TrimRight(first, "sm")), strings.HasPrefix(first, "-"),
			slices.Contains([]string{"env", "sudo", "time", "timeout", "nohup", "npx", "bunx", "uvx"}, first):
			words = words[1:]
		case len(words) > 1 && (first == "php" || strings.HasPrefix(first, "python")) && wordSet(" artisan manage.py phpunit pest phpstan ").has(path.Base(words[1])):
			words = words[1:]
		case len(words) > 2 && launches(first, words[1]):
			words = words[2:]
		default:
			return words
		}
	}
	return nil
}

func launches(program, verb string) bool {
	switch verb {
	case "run":
		return program == "uv" || program == "poetry"
	case "exec":
		return program == "npm" || program == "pnpm" || program == "yarn" || program == "bundle" || program == "mise"
	}
	return verb == "-m" && strings.HasPrefix(path.Base(program), "python")
}

// setWords takes in a program and its arguments.
func (s *step) setWords(words []string) {
	isFlag := func(word string) bool { return strings.HasPrefix(word, "-") }
	s.program, s.args, s.operands = strs.BaseName(words[0]), words[1:], words[1:]
	if suffix := path.Ext(s.program); suffix == ".exe" || suffix == ".bat" || suffix == ".cmd" {
		s.program = strings.TrimSuffix(s.program, suffix)
	}
	if slices.ContainsFunc(s.args, isFlag) {
		s.operands = slices.DeleteFunc(slices.Clone(s.args), isFlag)
	}
	for i, a := range s.args {
		valueOfFlag := i > 0 && slices.Contains([]string{"-C", "-c", "--filter", "--prefix", "--cwd", "-R"}, s.args[i-1])
		toolchain := s.program == "cargo" && strings.HasPrefix(a, "+")
		if !isFlag(a) && !valueOfFlag && !toolchain && (a != "run" || wordSet(" gh go pre-commit ").has(s.program)) {
			s.verb = a
			break
		}
	}
}
