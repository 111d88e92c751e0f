package digest

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"sessionhealth/internal/event"
	"sessionhealth/internal/plumbing/bounded"
	"sessionhealth/internal/plumbing/strs"
	"sessionhealth/internal/shell"
	"sessionhealth/internal/untrusted"
)

// An output is only ever searched for words of the command. What a note says comes from the
// command alone, so nothing that a tool printed can end up in a proposed rule.

const (
	maxCommand = 4 << 10
	// outputSpan is how much of each end of an output is searched.
	outputSpan = 1000
	// fixReach is how many commands after a failure may still be its fix.
	fixReach = 5
)

var refusals = []string{
	"unknown flag", "unknown shorthand flag", "unknown option", "unknown command", "unknown subcommand", "unknown argument", "unknown json field",
	"unrecognized", "unrecognised", "unexpected argument", "invalid option", "illegal option", "no such option", "no such command",
	"flag provided but not defined", "missing script", "script not found", "no task", "no rule to make target",
}

// failure is a failed command whose fix may be yet to come.
type failure struct {
	Note, Age int
	Program   string
	// Args identifies its arguments, and Line the whole command. Check names the check that it ran.
	Args, Line uint64
	Check      string
}

func (b *Builder) foldCommand(c *call, e *event.Event) {
	ends := e.Text
	if len(ends) > 2*outputSpan {
		ends = ends[:outputSpan] + "\n" + ends[len(ends)-outputSpan:]
	}
	failed := e.Result.Outcome.Failed()
	// A pipe or a later step hides the exit status, and some hosts record none.
	hidden := e.Result.Unflagged || strings.ContainsAny(c.Command, "|;\n")
	if failed || hidden && maySayFailure(ends) {
		if b.noteFailure(c, e, ends) || failed {
			return
		}
	}
	b.noteRun(c.Command)
	if len(b.at.Failures) == 0 {
		return
	}
	if hides, _ := shell.HidesFailure(c.Command, e.Text); hides {
		return
	}
	steps := shell.Invocations(c.Command)
	waiting := b.at.Failures[:0]
	for _, earlier := range b.at.Failures {
		if earlier.Age++; !b.settle(&earlier, c, steps) && earlier.Age < fixReach {
			waiting = append(waiting, earlier)
		} else if n := &b.d.Notes[earlier.Note]; b.namesOwnFile(n.Fix) || n.Kind == Failed && b.namesOwnFile(c.Label) {
			n.Fix = ""
		}
	}
	b.at.Failures = waiting
}

// noteRun remembers how each step of a command starts. Every command comes here, so it is not parsed.
func (b *Builder) noteRun(command string) {
	const mostWords = 3
	line, _, _ := strings.Cut(command, "\n")
	for step := range strings.SplitSeq(line, "&&") {
		step = strings.TrimLeft(step, " (")
		end := 0
		for words := 0; words < mostWords && end < len(step); words++ {
			word, _, _ := strings.Cut(step[end:], " ")
			plain := strings.TrimRight(word, ");")
			if plain == "" || plain[0] == '-' || strings.ContainsAny(plain, "=|<>$'\"") || words > 0 && strings.ContainsAny(plain, "/.0123456789") {
				break
			}
			if end += len(plain) + 1; plain != word {
				break
			}
		}
		remember(&b.d.Ran, step[:max(end-1, 0)])
	}
}

func nameOf(path string) uint32 { return event.Digest(strs.BaseName(path)) }

// namesOwnFile reports whether a command names a file that this session wrote. What holds for that
// command holds for one task only.
func (b *Builder) namesOwnFile(command string) bool {
	return slices.ContainsFunc(strings.Fields(command), func(word string) bool {
		return strings.Contains(word, ".") && slices.Contains(b.at.Written, nameOf(word))
	})
}

func maySayFailure(output string) bool {
	return strs.ContainsAny(output, "not found", "no matches found: ", "nknown ", "nrecognized ", "issing script")
}

// forgetFailures drops the failures that an edit may have fixed.
func (b *Builder) forgetFailures() {
	b.at.Failures = slices.DeleteFunc(b.at.Failures, func(earlier failure) bool { return b.d.Notes[earlier.Note].Kind == Failed })
}

func (b *Builder) noteFailure(c *call, e *event.Event, ends string) (noted bool) {
	all, ends := shell.Invocations(c.Command), untrusted.StripEscapes(ends)
	steps := slices.DeleteFunc(slices.Clone(all), func(s shell.Invocation) bool { return s.Neutral })
	n, step := classify(steps, ends)
	if n.Kind == 0 && c.Below != 0 {
		n, step = wrongFolder(all, ends, c.Below)
	}
	if n.Kind == 0 && e.Result.Outcome.Failed() && len(steps) == 1 && !shell.IsChore(c.Command) && c.Traits&event.TraitPoll == 0 {
		step = steps[0]
		if reason := shell.Diagnose(shell.Reason(e.Text)).Lines; len(reason) > 0 {
			n = Note{Kind: Failed, Key: fmt.Sprint(head(step), reason), Text: head(step)}
		}
	}
	if n.Kind == 0 || n.Kind != Glob && n.Text == "" || b.namesOwnFile(n.Text) {
		return false
	}
	n.Quote = strings.Clone(cmp.Or(quotable(strings.Join(step.Words, " ")), head(step)))
	n.Line, n.Cost, n.During = c.Line, b.at.Reply.Cost, b.at.Following.Command
	if b.note(n) && n.Kind != Glob && n.Fix == "" {
		pending := failure{len(b.d.Notes) - 1, 0, strings.Clone(quotable(step.Program)), argsOf(step), event.Hash(shell.WithoutFilters(c.Command)), c.Check.Name}
		b.at.Failures = append(bounded.Last(b.at.Failures, fixReach), pending)
	}
	return true
}

// classify recognises the failures whose cause is a word of the command.
func classify(steps []shell.Invocation, output string) (Note, shell.Invocation) {
	for _, step := range steps {
		if name := step.Program; notFound(output, name) {
			return Note{Kind: Missing, Key: quotable(name), Text: quotable(strings.Join(launch(step, name), " "))}, step
		}
	}
	for line := range strings.Lines(output) {
		if _, pattern, found := strings.Cut(strings.TrimSpace(line), ": no matches found: "); found {
			if i := slices.IndexFunc(steps, func(s shell.Invocation) bool { return slices.Contains(s.Words, pattern) }); i >= 0 && needsQuotes(steps[i], pattern) {
				return Note{Kind: Glob}, steps[i]
			}
		}
		if !strs.ContainsAny(strings.ToLower(line), refusals...) {
			continue
		}
		named := wordsIn(line)
		for _, step := range steps {
			if word := refusedWord(step, named); word != "" {
				command, _, _ := strings.Cut(head(step)+" ", " "+word+" ")
				return Note{Kind: Misused, Key: strings.TrimSpace(command), Text: quotable(word)}, step
			}
		}
	}
	return Note{}, shell.Invocation{}
}

func wordsIn(line string) []string {
	return strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune(" \t\r\n'\"`,=‘’", r) })
}

// needsQuotes tells a pattern that was meant for the program from a look for files that are not there.
func needsQuotes(step shell.Invocation, pattern string) bool {
	return strings.HasPrefix(pattern, "-") || strings.ContainsAny(pattern, "?[") || step.Program == "find" && !strings.Contains(pattern, "/")
}

func notFound(output, program string) bool {
	output = "\n" + strings.ReplaceAll(output, "\r", "") + "\n"
	return strs.ContainsAny(output, "command not found: "+program+"\n", " "+program+": command not found", "\n"+program+": command not found",
		": "+program+": not found", `Command "`+program+`" not found`, "'"+program+"' is not recognized")
}

// refusedWord returns the last argument that an error names. The earlier ones are the subcommand.
func refusedWord(step shell.Invocation, named []string) string {
	for _, arg := range slices.Backward(step.Words[len(launch(step, step.Program)):]) {
		for word := range strings.FieldsFuncSeq(arg, func(r rune) bool { return r == ',' || r == '=' }) {
			if len(word) > 1 && word != "--" && (slices.Contains(named, word) || strings.HasPrefix(word, "--") && slices.Contains(named, word[2:])) {
				return word
			}
		}
	}
	return ""
}

// settle looks at a command that worked, and reports whether the failure needs no more looking for a fix.
func (b *Builder) settle(earlier *failure, c *call, steps []shell.Invocation) bool {
	n := &b.d.Notes[earlier.Note]
	if event.Hash(shell.WithoutFilters(c.Command)) == earlier.Line {
		return true // the same command works now, so it was not at fault
	}
	for _, step := range steps {
		switch {
		case step.Neutral:
		case n.Kind == Missing:
			if fix := replacement(earlier, step); fix != "" {
				if fix != n.Text {
					n.Fix = strings.Clone(fix)
				}
				return true
			}
		case step.Program != earlier.Program, shell.IsProbe(c.Command) && strs.ContainsAny(c.Command, "--help", "--version"):
		case n.Kind == WrongFolder:
			if argsOf(step) == earlier.Args && steps[0].Program == "cd" {
				n.Fix = "cd"
				return true
			}
		case n.Kind == Misused:
			if text := strings.Join(step.Words, " "); strings.HasPrefix(text, n.Key) {
				n.Fix = strings.Clone(quotable(text))
				return true
			}
		case c.Check.Name != earlier.Check || c.Check.Filtered:
		case head(step) != n.Text && earlier.Check == "":
			n.Fix = strings.Clone(head(step))
			return true
		default:
			n.Fix = strings.Clone(quotable(shell.WithoutFilters(c.Command)))
			return true
		}
	}
	return false
}

// replacement returns how a step starts, if it does the job of a program that was not found.
func replacement(missing *failure, step shell.Invocation) string {
	asks := slices.ContainsFunc(step.Words, func(word string) bool {
		return slices.Contains([]string{"which", "command", "type", "whereis", "install", "add", "list", "show", "info", "search"}, word)
	})
	words := launch(step, missing.Program)
	switch {
	case len(words) > 0 && !asks && !shell.IsChore(strings.Join(step.Words, " ")):
		return quotable(strings.Join(words, " "))
	case strings.TrimRight(step.Program, "0123456789.") == missing.Program, missing.Args != 0 && argsOf(step) == missing.Args && !asks:
		return quotable(strings.Join(launch(step, step.Program), " "))
	}
	return ""
}

// launch returns a step's words up to a program, or nothing if it does not name it.
func launch(step shell.Invocation, program string) []string {
	return step.Words[:slices.IndexFunc(step.Words, func(word string) bool { return path.Base(word) == program })+1]
}

func argsOf(step shell.Invocation) uint64 {
	return event.Hash(step.Words[len(launch(step, step.Program)):]...)
}

// head returns a step's program with its subcommands, as in `gh pr edit`.
func head(step shell.Invocation) string {
	const subcommands = 2
	end := len(launch(step, step.Program))
	for last := end + subcommands; end < min(last, len(step.Words)); end++ {
		if word := step.Words[end]; word[0] == '-' || strings.Trim(word, "abcdefghijklmnopqrstuvwxyz:-_") != "" {
			break
		}
	}
	return quotable(strings.Join(step.Words[:end], " "))
}

// quotable returns a command if it is fit to stand in a rule, and else nothing. It must be short and
// plain: with no address, secret, pipe, substitution or quoted prose, any of which a page or a file
// could have talked the agent into typing.
func quotable(command string) string {
	const longest, mostWords = 100, 10
	unusual := func(r rune) bool { return r < ' ' || r > '~' || strings.ContainsRune("`$|;<>\"'\\(){}#", r) }
	if len(command) > longest || strings.Count(command, " ") >= mostWords || strings.ContainsFunc(command, unusual) ||
		strings.Contains(command, "://") || untrusted.Line(command, longest) != command {
		return ""
	}
	return command
}
