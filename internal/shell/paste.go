package shell

import (
	"math"
	"slices"
	"strings"

	"sessionhealth/internal/event"
	"sessionhealth/internal/plumbing/strs"
	"sessionhealth/internal/untrusted"
)

const (
	pasteErrors = 6
	pasteLines  = 32
	// tailWords is how much of an error's end is compared. Its start names a path or a step, which
	// differs between two runs that end in the same cause.
	tailWords = 6
)

// Paste is what a prompt holds of a terminal's text, in a form that can be compared.
type Paste struct {
	// Errors digests the end of each line that states an error, Tests the names of failing tests,
	// and Lines a sample of all the lines.
	Errors, Tests, Lines []uint16
	// Command is the first that the person is shown to have run, made safe to quote. Signature is
	// its event.Call.Signature, and Risky is set if it changes or publishes something.
	Command   string
	Signature uint32
	Risky     bool
}

// boilerplate is what a runner prints for every failure alike.
var boilerplate = []string{"exit status", "exit code", "exited with", "task failed", "error trace", "traceback (", "npm err", "elifecycle", "command failed", "make: ***", "for more information", "complete log"}

// ReadPaste reads the terminal's text in a prompt. isProse says which lines are sentences.
func ReadPaste(text string, isProse func(line string) bool) Paste {
	var p Paste
	for line := range strings.Lines(strings.ReplaceAll(untrusted.StripEscapes(text), "\\\n", " ")) {
		line = strings.TrimSpace(line)
		if command, found := afterShellPrompt(line); found {
			p.SetCommand(command)
			continue
		}
		if line == "" || isProse(line) {
			continue
		}
		lower := strings.ToLower(line[max(len(line)-300, 0):])
		words := steadyWords(lower)
		if len(words) >= 2 {
			p.Lines = append(p.Lines, uint16(event.Hash(words...)))
		}
		if test, _ := failureMark(line); test != "" && !strings.HasPrefix(line, "FAIL\t") {
			p.Tests = append(p.Tests, TestDigest(test))
		} else if (len(words) >= 3 || namesException(line)) && statesError(line) && !strings.HasPrefix(line, "FAIL") {
			p.Errors = append(p.Errors, uint16(event.Hash(words[max(len(words)-tailWords, 0):]...)))
		}
	}
	p.Errors, p.Tests, p.Lines = sample(p.Errors, pasteErrors), sample(p.Tests, symptomTests), sample(p.Lines, pasteLines)
	return p
}

// ShowsCommand reports whether a text has a line with a shell's prompt. It is much quicker than ReadPaste.
func ShowsCommand(text string) bool {
	for line := range strings.Lines(untrusted.StripEscapes(text)) {
		if _, found := afterShellPrompt(strings.TrimSpace(line)); found {
			return true
		}
	}
	return false
}

// namesException recognises a line such as "KeyError: 'total'".
func namesException(line string) bool {
	name, _, _ := strings.Cut(line, " ")
	return name != "Error:" && (strings.HasSuffix(name, "Error:") || strings.HasSuffix(name, "Exception:"))
}

// statesError tells a program's error from a sentence about errors, as in a review: it has a label
// or a position, and no Markdown.
func statesError(line string) bool {
	lower := strings.ToLower(line)
	marker, _, _ := strings.Cut(line, " ")
	markdown := strs.ContainsAny(line, "**", ". ") && !strings.Contains(lower, "error: ") || marker == "-" || marker == "*" || strings.HasPrefix(marker, "#") || strs.IsNumber(strings.TrimSuffix(marker, "."))
	labelled := strs.ContainsAny(lower, ": ", "error=", `"error"`, "[error]") || strs.HasAnyPrefix(lower, "error", "e  ", "uncaught")
	return labelled && !markdown && strs.ContainsAny(lower, errorWords...) && !strs.ContainsAny(lower, boilerplate...)
}

// SameOutput reports whether most of the shorter of two pastes is in the other.
func (p *Paste) SameOutput(other *Paste) bool {
	// A full sample says nothing of the digests above its last.
	limit := uint16(math.MaxUint16)
	for _, lines := range [][]uint16{p.Lines, other.Lines} {
		if len(lines) == pasteLines {
			limit = min(limit, lines[pasteLines-1])
		}
	}
	known := func(lines []uint16) []uint16 {
		return slices.DeleteFunc(slices.Clone(lines), func(digest uint16) bool { return digest > limit })
	}
	const fewest = 3
	return mostlyShared(known(p.Lines), known(other.Lines), fewest)
}

// SameFault reports whether two pastes name the same failing test, or else state the same error.
func (p *Paste) SameFault(other *Paste) bool {
	if len(p.Tests) > 0 && len(other.Tests) > 0 {
		return Shared(p.Tests, other.Tests) > 0
	}
	return mostlyShared(p.Errors, other.Errors, 1)
}

// Fails reports whether the paste shows a failure.
func (p *Paste) Fails() bool { return len(p.Errors)+len(p.Tests) > 0 }

func mostlyShared(a, b []uint16, least int) bool {
	n := Shared(a, b)
	return n >= least && 2*n >= min(len(a), len(b))
}

// Shared counts the digests that two samples have in common.
func Shared(a, b []uint16) (n int) {
	for _, digest := range a {
		if slices.Contains(b, digest) {
			n++
		}
	}
	return n
}

// SetCommand notes a command that the person ran, unless one is known or it only looks around.
func (p *Paste) SetCommand(command string) {
	var c event.Call
	Describe(&c, command)
	// A pasted conversation shows its prompts behind the same marks.
	sentence := strs.ContainsAny(" "+command+" ", " please ", " this ", " the ", " you ", "? ") && !strings.ContainsAny(command, `"'`)
	if p.Command == "" && !sentence && c.Signature != 0 && (c.Action == event.ActionShell || c.Action == event.ActionInfra) {
		p.Command, p.Signature = untrusted.Line(command, 220), event.Narrow(c.Signature)
		p.Risky = c.Action == event.ActionInfra || c.Traits&event.TraitChange != 0
	}
}

// IsCheck reports whether a command runs a check.
func IsCheck(command string) bool {
	var c event.Call
	Describe(&c, command)
	return c.Check != nil
}

// TestDigest is equal for a test and its sub-tests.
func TestDigest(name string) uint16 {
	if parent, _, found := strings.Cut(name, "/"); found && strings.HasPrefix(name, "Test") {
		name = parent
	}
	return uint16(event.Hash(name))
}

// afterShellPrompt returns the command on a line such as "$ make" or "dev@box:~/app$ make".
func afterShellPrompt(line string) (command string, found bool) {
	for _, mark := range []string{"$ ", "❯ ", "% ", "✗ ", "> "} {
		before, after, cut := strings.Cut(line, mark)
		bare := before == "" && mark != "> " && mark != "✗ "
		named := strings.HasPrefix(before, "➜") || strings.HasPrefix(before, "PS ") || strings.Contains(before, "@") && strings.Count(before, " ") <= 2 && mark != "> "
		if cut && (bare || named) {
			return strings.TrimSpace(after), true
		}
	}
	return "", false
}

// sample keeps the lowest digests, which compare as the whole set would.
func sample(digests []uint16, n int) []uint16 {
	slices.Sort(digests)
	digests = slices.Compact(digests)
	return slices.Clone(digests[:min(len(digests), n)])
}
