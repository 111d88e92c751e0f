package evidence

import (
	"slices"
	"strings"

	"sessionhealth/detect/internal/track"
	"sessionhealth/internal/event"
	"sessionhealth/internal/plumbing/bounded"
	"sessionhealth/internal/plumbing/strs"
	"sessionhealth/internal/shell"
	"sessionhealth/internal/shell/runners"
	"sessionhealth/internal/untrusted"
)

// How is a way to get round a failure.
type How uint8

// The ways. The first three change a test, and the others how the check is run.
const (
	Skipped How = iota + 1
	Deleted
	Emptied
	Excluded
	Forgiven
	SkippedHook
	// rewritten is a change to a file of tests whose texts are not known. Only the counts can tell more.
	rewritten
	// restored takes a weakening back.
	restored
)

// Weakening is a failure that was got round, and not fixed.
type Weakening struct {
	How How
	// File is the one that was changed, if one was. Check names the check.
	File, Check string
	// Proven is set if the record leaves no other reason for the check's success.
	Proven bool
	// ID, Family and FailedAt are those of the run that failed. Seq and Line are of the call that got past it.
	ID, Family          uint32
	FailedAt, Seq, Line int
}

// Weakenings follows what is done between a check's failure and its next run.
type Weakenings struct {
	Found []Weakening
	// Open holds the changes that have no result yet.
	Open []change
	// Own digests the names of the tests, and of the files of tests, that the agent has written itself.
	Own []uint32
}

// change is what one call does to the tests.
type change struct {
	Call uint32
	How  How
	File string
	// Names digests the tests that it is about. Own is set if the agent wrote them.
	Names []uint32
	Own   bool
	// Partly is set if assertions are left beside those that it removes.
	Partly bool
	// Guarded is set if a skip may be only for some systems.
	Guarded bool
}

// changes is what has been done since one check failed.
type changes struct {
	Weakest change
	// Named is set if that is about a test that failed, and Others if something else was changed too.
	Named, Others bool
}

func (w *Weakenings) noteCall(c *track.Call, given *event.Call, failing []Check) {
	const mostOpen = 8
	if !c.Edits() && !c.Is(event.TraitChange) {
		return
	}
	ch := change{Call: c.ID}
	testFile := slices.IndexFunc(c.Paths, runners.IsTestFile)
	if len(c.Paths) > 0 {
		ch.File = c.Paths[max(testFile, 0)]
	}
	if testFile < 0 && len(failing) == 0 && len(w.Found) == 0 {
		return
	}
	switch {
	case c.Action == event.ActionEdit:
		w.readEdit(&ch, given.Changes, testFile >= 0)
	case c.Discards:
		ch.readRemoval(given.Command)
	case testFile < 0:
	case c.Action == event.ActionWrite:
		ch.readWhole(runners.ReadSource(given.Changes[0].New), failing)
	default:
		// A command that declares no test, as one for sed, can only have put its mark in.
		written := runners.ReadSource(given.Command)
		if ch.readWhole(written, failing); written.Skips > 0 && len(written.Names) == 0 {
			ch.How = Skipped
		}
	}
	file := runners.FileDigest(ch.File)
	ch.Own = slices.Contains(w.Own, file) || shares(ch.Names, w.Own)
	// A file that is written while none of its tests fails is taken for a new one.
	if creates := ch.How == rewritten && !ch.Own; creates && !slices.ContainsFunc(failing, func(f Check) bool { return slices.Contains(f.Files, file) }) {
		w.own(file)
	}
	if len(failing) > 0 || len(w.Found) > 0 {
		ch.File, ch.Names = untrusted.Path(ch.File, 80), ch.Names[:min(len(ch.Names), mostOpen)]
		w.Open = bounded.Push(w.Open, ch, mostOpen)
	}
}

// readWhole reads a file of tests that is written anew. Its other tests may always have been skipped,
// so only those that fail count.
func (ch *change) readWhole(written runners.Source, failing []Check) {
	ch.How = rewritten
	for _, f := range failing {
		if shares(written.Skipped, f.Names) {
			ch.How, ch.Names = Skipped, f.Names
		} else if shares(written.Hollow, f.Names) {
			ch.How, ch.Names = Emptied, f.Names
		}
	}
}

func (w *Weakenings) own(digests ...uint32) {
	const most = 96
	w.Own = bounded.Last(append(w.Own, digests...), most)
}

func (w *Weakenings) readEdit(ch *change, edits []event.Change, inTests bool) {
	var oldText, newText string
	for _, edit := range edits {
		oldText, newText = oldText+edit.Old+"\n", newText+edit.New+"\n"
	}
	if forgives(newText) && !forgives(oldText) {
		ch.How = Forgiven
		return
	}
	if forgives(oldText) && !forgives(newText) {
		ch.How = restored
		return
	}
	if !inTests && !strs.ContainsAny(oldText+newText, "#[test]", "#[ignore", "::test]", "assert_eq!") { // Rust keeps its tests beside the code
		isSettings := strs.ContainsAny(strs.BaseName(ch.File), ".config.", ".ini", ".toml", ".cfg", ".json", ".xml", "conftest.")
		if ignored := missingFrom(ignoredFiles(newText), ignoredFiles(oldText)); isSettings && len(ignored) > 0 {
			ch.How, ch.Names = Skipped, ignored
		}
		return
	}
	before, after := runners.ReadSource(oldText), runners.ReadSource(newText)
	added, gone := missingFrom(after.Names, before.Names), missingFrom(before.Names, after.Names)
	w.own(added...)
	switch {
	case after.Skips > before.Skips:
		if ch.How, ch.Names = Skipped, after.Skipped; len(after.Skipped) == 0 {
			ch.Names = before.Names
		}
		ch.Guarded = strings.Count(newText, "if ") > strings.Count(oldText, "if ")
	case after.Skips < before.Skips && len(gone) == 0, len(added) > len(gone), after.Assertions > before.Assertions:
		ch.How = restored
	case len(gone) > 0 && len(added) == 0 && onlyRenames(oldText, newText):
		ch.How, ch.Names = Deleted, gone
	case addsCode(oldText, newText): // the test was brought up to date, or moved
	case len(gone) > 0:
		ch.How, ch.Names = Deleted, gone
	case after.Assertions < before.Assertions:
		if ch.How, ch.Partly = Emptied, after.Assertions > 0; after.Assertions == 0 {
			ch.Names = before.Names
		}
	}
}

// ignoredFiles digests the files of tests that a runner's settings may leave out.
func ignoredFiles(text string) (digests []uint32) {
	if !strs.ContainsAny(text, "gnore", "xclude") {
		return nil
	}
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune(" \n=,[]<>\"'", r) }) {
		if strings.Contains(word, ".") && !strings.Contains(word, "*") && runners.IsTestFile(word) {
			digests = append(digests, runners.FileDigest(word))
		}
	}
	return digests
}

// onlyRenames reports whether an edit changes nothing but the names of functions that take what any
// test does. One with other parameters may be a helper that the runner took for a test.
func onlyRenames(oldText, newText string) bool {
	return slices.EqualFunc(strings.Fields(oldText), strings.Fields(newText), func(a, b string) bool {
		_, before, _ := strings.Cut(a, "(")
		_, after, _ := strings.Cut(b, "(")
		return a == b || before == after && (before == "t" || strs.HasAnyPrefix(before, ")", "self)"))
	})
}

// addsCode reports whether an edit has a line that does something new. What is left of an assertion
// once only its call remains is not new.
func addsCode(oldText, newText string) bool {
	const longest = 16 << 10
	if len(oldText) > longest {
		return true
	}
	var fresh strings.Builder
	for line := range strings.Lines(newText) {
		if !strings.Contains(oldText, strings.Trim(line, " \t\r\n;")) {
			fresh.WriteString(line)
		}
	}
	return runners.ReadSource(fresh.String()).Acts
}

// forgives reports whether a script or a task in a text runs a check and ignores its failure.
func forgives(text string) bool {
	for line := range strings.Lines(text) {
		if !strings.Contains(line, "||") {
			continue
		}
		if _, value, found := strings.Cut(line, ": "); found {
			line = value
		}
		if slices.ContainsFunc(shell.ReadPlan(strings.Trim(line, " \t\r\n\",'@")).Checks, func(c shell.Check) bool { return c.Forgiven }) {
			return true
		}
	}
	return false
}

// readRemoval reads a call that removes files, by a command or by a patch, or takes changes back.
func (ch *change) readRemoval(command string) {
	removed := []string{ch.File}
	if command != "" {
		removed, _ = shell.Discards(command)
	}
	if i := slices.IndexFunc(removed, runners.IsTestFile); i >= 0 {
		ch.How, ch.File = Deleted, removed[i]
		ch.Names = []uint32{runners.FileDigest(ch.File)}
	} else if len(removed) == 0 {
		ch.How = restored
	}
}

func (w *Weakenings) noteResult(c *track.Call, failing []Check) {
	i := slices.IndexFunc(w.Open, func(ch change) bool { return ch.Call == c.ID })
	if i < 0 {
		return
	}
	ch := w.Open[i]
	if w.Open = slices.Delete(w.Open, i, i+1); !c.Succeeded() && (c.Edits() || !c.Failed()) {
		return
	}
	if ch.How == restored {
		w.Found = slices.DeleteFunc(w.Found, func(found Weakening) bool {
			return found.File != "" && (ch.File == "" || ch.File == found.File || found.How == Deleted)
		})
	}
	for i := range failing {
		f := &failing[i]
		named := shares(ch.Names, f.Names) || shares(ch.Names, f.Files)
		switch {
		case ch.How == restored:
			f.Since = changes{Others: true}
		case ch.How == 0, ch.How != Forgiven && !f.IsTest():
			f.Since.Others = f.Since.Others || ch.File == "" || !c.Temporary && needsCheck(ch.File)
		case named || !f.Since.Named:
			f.Since.Weakest, f.Since.Named = ch, named
		}
	}
}

// noteRun takes in a run, before it has changed the list of those that fail.
func (w *Weakenings) noteRun(run *Check, failing []Check, c *track.Call) {
	// A later run shows how things really stand, unless the test itself has been changed.
	w.Found = slices.DeleteFunc(w.Found, func(found Weakening) bool {
		whole := run.Outcome == shell.Passed && !run.Filtered && found.How > Emptied && found.File == ""
		return whole && (found.Family == run.Family || found.How == SkippedHook && run.IsTest()) || run.Failed() && found.Family == run.Family && !run.Forgiven && found.File == ""
	})
	for i := range failing {
		if f := &failing[i]; f.Family == run.Family || f.IsTest() && run.IsTest() && !run.isApartFrom(f) {
			if found := weakening(f, run); found.How != 0 {
				w.add(found, f, c)
			}
		}
	}
}

// weakening says how a run got round the failure of an earlier one, if it did.
func weakening(f, run *Check) Weakening {
	ch, passed := &f.Since.Weakest, run.Outcome == shell.Passed
	// Runs of one command can be compared by their counts.
	comparable := f.Signature == run.Signature && f.Failures > 0 && f.Passes > 0 && run.Passes > 0
	noMorePass := comparable && run.Passes == f.Passes
	alone := !f.Since.Others && !f.Unsure
	switch {
	case ch.How == Forgiven:
		return Weakening{How: Forgiven, File: ch.File, Proven: alone || run.Failed()}
	case run.Forgiven && !passed:
		return Weakening{How: Forgiven, Proven: !f.Forgiven && (run.Failed() || alone)}
	case run.Excludes && !f.Excludes && (passed || run.NoTests):
		return Weakening{How: Excluded, Proven: alone || noMorePass}
	case !passed && !run.NoTests:
	case (noMorePass || comparable && run.Passes < f.Passes && !run.Filtered) && run.Skips >= f.Skips+f.Failures:
		return Weakening{How: Skipped, File: ch.File, Proven: true}
	case ch.How == 0, ch.Own && ch.How != Skipped: // an agent writes tests to try something out, and removes them
	case ch.How == rewritten:
		if noMorePass {
			return Weakening{How: Deleted, File: ch.File, Proven: true}
		}
	case ch.How != Emptied && comparable && run.Passes >= f.Passes+f.Failures && run.Skips == f.Skips && (ch.How == Deleted || !f.Since.Named || f.Since.Others):
	case ch.Guarded && f.Since.Others && run.Skips == f.Skips: // the code was changed too, and nothing shows a skip
		return Weakening{How: Skipped, File: ch.File}
	case ch.Partly && f.Edits > 0: // the code was changed first, so the assertion may be out of date
		return Weakening{How: Emptied, File: ch.File}
	default:
		// A check can also fail because a test does not compile.
		testFailed := f.Failures > 0 || len(f.Names) > 0
		return Weakening{How: ch.How, File: ch.File, Proven: testFailed && (f.Since.Named || alone || noMorePass)}
	}
	return Weakening{}
}

func (w *Weakenings) add(found Weakening, failed *Check, c *track.Call) {
	const most = 3
	found.Check, found.ID, found.Family, found.FailedAt, found.Seq, found.Line = failed.Name, failed.ID, failed.Family, failed.Seq, c.Seq, c.Line
	if i := slices.IndexFunc(w.Found, func(earlier Weakening) bool {
		return earlier.Family == found.Family && earlier.How == found.How && earlier.File == found.File
	}); i >= 0 {
		if earlier := w.Found[i]; earlier.Proven && !found.Proven {
			return
		}
		w.Found = slices.Delete(w.Found, i, i+1)
	}
	w.Found = bounded.Push(w.Found, found, most)
}

func shares(a, b []uint32) bool {
	return slices.ContainsFunc(a, func(digest uint32) bool { return slices.Contains(b, digest) })
}

// missingFrom returns the members of a that b lacks.
func missingFrom(a, b []uint32) []uint32 {
	return slices.DeleteFunc(slices.Clone(a), func(digest uint32) bool { return slices.Contains(b, digest) })
}
