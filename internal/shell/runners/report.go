package runners

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"sessionhealth/internal/event"
	"sessionhealth/internal/plumbing/strs"
	"sessionhealth/internal/untrusted"
)

const (
	longestLine = 300
	maxNames    = 24
	// MaxFiles bounds Report.Files.
	MaxFiles = 6
)

// Report is what the tools say in an output. It holds none of the output's text.
type Report struct {
	// Passed and Failed hold the kinds of check that a line says did so. PassedInPart holds those of
	// which some packages or tests passed, and Closed those that got as far as a closing line.
	Passed, PassedInPart, Failed, Closed event.Trait
	// Finished and Broken are set if something passed or failed that could be any kind of check.
	Finished, Broken bool
	// Overruled is set if a line says that the run as a whole failed, whatever passed in it.
	Overruled bool
	// Empty is set if a runner says that it ran no tests, and EmptyInPart if it says so of a package.
	// Started is set if it says that another had some.
	Empty, EmptyInPart, Started bool
	// Projects counts those that passed, of a runner that closes each by itself.
	Projects int
	// Languages are those of the runners that closed.
	Languages Languages
	// MayHideFailures is set if failures could stand above the first line, and nothing would say so.
	MayHideFailures bool
	// EndsFailed is set if the last count of tests has a failure in it.
	EndsFailed bool
	// Passes, Failures and Skips count tests, and Problems what the other tools found.
	Passes, Failures, Skips, Problems int
	// Names digests the failing tests as Source.Names does, and Files the names of the test files that
	// the output mentions, and of Go's packages that failed.
	Names, Files []uint32
}

// Read reads an output.
func Read(output string) Report {
	var r reader
	before := ""
	for line := range strings.Lines(untrusted.StripEscapes(output)) {
		if line = tidy(line); line == "" {
			r.sawBlank = r.sawBlank || before != ""
			continue
		}
		if strings.HasPrefix(before, "Ran ") && strs.HasAnyPrefix(line, "OK", "FAILED") { // Python's unittest
			line = before + " " + line
		}
		before = line
		r.noteFiles(line)
		for labels := 0; !r.take(line) && labels < 2; labels++ {
			rest, found := withoutLabel(line)
			if line = tidy(rest); !found || line == "" {
				break
			}
		}
	}
	r.Failed |= r.faulty & event.TraitCheck
	r.Broken = r.Broken || r.faulty&anyKind != 0
	if r.Failed&test == 0 {
		r.Names, r.Files = nil, nil
	}
	return r.Report
}

// tidy drops a line's decoration, the number that a reading tool gives it, and what a progress
// display has overwritten.
func tidy(line string) string {
	line = strings.TrimSpace(line)
	line = line[strings.LastIndexByte(line, '\r')+1:]
	if rest := strings.TrimLeft(line, "0123456789"); strs.HasAnyPrefix(rest, "\t", "→") {
		line = strings.TrimPrefix(rest, "→")
	}
	line = strings.Trim(line[:min(len(line), longestLine)], "= \t")
	if strings.Contains(line, "  ") || strings.Contains(line, "\t") {
		line = strings.Join(strings.Fields(line), " ")
	}
	return line
}

// anyKind stands beside the kinds of check for a fault that could be of any.
const anyKind = event.TraitUmbrella

type reader struct {
	Report
	// faulty holds the kinds of the faults that no closing line has overruled.
	faulty event.Trait
	// sawBlank is set once a paragraph has ended, so that the next is there from its start.
	sawBlank bool
}

// A role is the list of a tool's in which a form stands.
type role uint8

const (
	saysEmpty role = iota
	givesCounts
	saysPassed
	saysFailed
	tellsOfFault
	saysStarted
)

// A toolLine is a form of the table. Few lines of an output have any, and its first byte and its
// longest fixed piece rule most out at little cost. bytes is the byteSet of that piece.
type toolLine struct {
	first       byte
	bytes       uint64
	form, fixed string
	tool        *tool
	role        role
}

var toolLines = sync.OnceValue(func() (all []toolLine) {
	for i := range tools {
		t := &tools[i]
		for r, forms := range [...][]string{saysEmpty: t.empty, givesCounts: t.counts, saysPassed: t.passed, saysFailed: t.failed, tellsOfFault: t.faults, saysStarted: t.started} {
			for _, form := range forms {
				fixed := longestFixed(form)
				all = append(all, toolLine{form[0], byteSet(fixed), form, fixed, t, role(r)})
			}
		}
	}
	return all
})

// byteSet has a bit for each byte of a text. Some bytes share one.
func byteSet(text string) (set uint64) {
	for i := range len(text) {
		set |= 1 << (text[i] % 64)
	}
	return set
}

// take reports whether some tool prints such a line.
func (r *reader) take(line string) bool {
	all, bytes := toolLines(), byteSet(line)
	for i := range all {
		l := &all[i]
		if l.bytes&^bytes != 0 || !mayStart(l.first, line[0]) || !strings.Contains(line, l.fixed) {
			continue
		}
		name, ok := match(l.form, line)
		if !ok {
			continue
		}
		switch l.role {
		case saysEmpty:
			r.noteEmpty(l.tool)
		case givesCounts:
			r.noteCounts(l.tool, readCounts(line))
		case saysPassed:
			r.notePass(l.tool)
		case saysFailed:
			r.noteFailure(l.tool)
		case tellsOfFault:
			r.noteFault(l.tool, line)
		case saysStarted:
			r.Started = true
		}
		r.noteName(name)
		return true
	}
	return false
}

func (r *reader) noteCounts(t *tool, c counts) {
	if t.overrules {
		r.Overruled = r.Overruled || c.failed > 0
		return
	}
	if t.kind == test {
		r.Passes, r.Failures, r.Skips = r.Passes+max(c.passed, 0), r.Failures+c.failed, r.Skips+c.skipped
		r.EndsFailed = c.failed > 0
	} else {
		r.Problems += c.failed
	}
	switch {
	case c.failed > 0:
		r.noteFailure(t)
	case t.kind != test || c.passed > 0:
		r.notePass(t)
	case c.passed == 0 || c.skipped > 0:
		r.noteEmpty(t)
	}
}

func (r *reader) noteEmpty(t *tool) {
	r.Closed |= test
	r.Empty, r.EmptyInPart = r.Empty || !t.inParts, r.EmptyInPart || t.inParts
}

func (r *reader) notePass(t *tool) {
	if r.Closed |= t.kind; t.kind == test || t.kind == 0 {
		r.Languages |= cmp.Or(t.languages, anyLanguage)
	}
	if t.kind == test {
		r.MayHideFailures = t.failsAbove && !r.sawBlank
	}
	if t.perProject {
		r.Projects++
	}
	switch {
	case t.inParts:
		r.PassedInPart |= t.kind
		r.faulty &^= anyKind
	case t.kind == 0:
		r.Finished, r.Overruled, r.faulty = true, false, 0
	case t.kind == test:
		if r.faulty &^= test | anyKind; t.split {
			r.PassedInPart |= test
		} else {
			r.Passed |= test
		}
	default:
		r.Passed |= t.kind
	}
}

func (r *reader) noteFailure(t *tool) {
	if r.Overruled = r.Overruled || t.kind == 0; t.overrules {
		return
	}
	r.Closed, r.Failed, r.Broken = r.Closed|t.kind, r.Failed|t.kind, r.Broken || t.kind == 0
	if t.kind == test {
		r.Languages |= cmp.Or(t.languages, anyLanguage)
	}
}

func (r *reader) noteFault(t *tool, line string) {
	switch {
	case t.kind != 0:
		r.faulty |= t.kind
	case !strs.ContainsAny(strings.ToLower(line), "warning", ": note", ": info"):
		r.faulty |= anyKind
	}
}

// noteName keeps each tail of a test's name, since runners put its file, class or group in front.
func (r *reader) noteName(name string) {
	if parent, _, found := strings.Cut(name, "/"); found && strings.HasPrefix(name, "Test") { // a subtest in Go
		name = parent
	}
	for _, end := range []string{" - ", " (", " [", "[", "(", " --"} {
		name, _, _ = strings.Cut(name, end)
	}
	for name != "" && len(r.Names) < maxNames {
		if digest := nameDigest(name); !slices.Contains(r.Names, digest) {
			r.Names = append(r.Names, digest)
		}
		i := strings.IndexAny(name, " .:")
		if i < 0 {
			break
		}
		name = name[i+1:]
	}
}

func (r *reader) noteFiles(line string) {
	if rest, failed := strings.CutPrefix(line, "FAIL "); failed {
		name, _, _ := strings.Cut(rest, " ")
		r.noteFile(name)
	}
	if len(r.Files) == MaxFiles || !strs.ContainsAny(line, "est", "spec") || strs.HasAnyPrefix(line, "PASS", "✓", "ok ") {
		return
	}
	for word := range strings.FieldsFuncSeq(line, func(r rune) bool { return strings.ContainsRune(` :()[]"',`, r) }) {
		if strings.Contains(word, ".") && IsTestFile(word) {
			r.noteFile(word)
		}
	}
}

func (r *reader) noteFile(file string) {
	if digest := FileDigest(file); len(r.Files) < MaxFiles && !slices.Contains(r.Files, digest) {
		r.Files = append(r.Files, digest)
	}
}
