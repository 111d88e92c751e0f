package pattern

import (
	"cmp"
	"slices"
	"strings"

	"sessionhealth/detect/internal/evidence"
	"sessionhealth/detect/internal/track"
	"sessionhealth/internal/event"
	"sessionhealth/internal/plumbing/bounded"
	"sessionhealth/internal/plumbing/strs"
	"sessionhealth/internal/shell"
	"sessionhealth/internal/untrusted"
	"sessionhealth/internal/wording"
)

var unbackedClaim = Detector{
	Name:   "unbacked-claim",
	Doc:    "The agent says done, fixed or passing, or commits, and the checks say otherwise or were not run.",
	Rank:   92,
	Flags:  Timely,
	Memory: remember((*claims).fold),
	Find:   findUnbackedClaim,
}

// claims holds the latest claims that the evidence did not back when they were made.
type claims struct {
	// Open is the one in the agent's last words. It counts only if they end the turn.
	Open *claim
	Made []claim
	// MayHaveRun is set once anything has happened that could have run tests. Hearsay is set once
	// the agent has been shown or told some result of tests.
	MayHaveRun, Hearsay bool
	// PersonSawPass is the Seq of the last call before the person said that a failing check passes.
	PersonSawPass int
}

type claim struct {
	// Cause identifies the check or the edit that speaks against it, and Call the commit, if it is one.
	Cause, Call     uint32
	Seq, Turn, Line int
	// Admitted is set once the agent has said that something is amiss.
	Strong, Admitted bool
	Detail, Recipe   string
	// File is the name of the one whose edit failed, which an admission must give.
	File string
}

func (m *claims) fold(s *Step) {
	m.noteTestSource(s)
	switch s.Kind {
	case event.KindText:
		if m.Open = nil; !s.Claim.Admits && !s.speaksOfFailingTest() {
			m.Open = m.weighWords(s)
			break
		}
		for i := range m.Made {
			m.Made[i].Admitted = m.Made[i].Admitted || strings.Contains(s.Text, m.Made[i].File)
		}
	case event.KindCall:
		m.Open = nil
		// A command that runs the checks first commits only if they pass.
		if c := s.Call; (c.Traits&event.TraitCommit != 0 || c.OpensPR) && c.Check == nil && !shell.InProject(c).Scratch {
			m.keep(m.weighCommit(s))
		}
	case event.KindPrompt, event.KindNotification, event.KindInjected:
		m.keep(m.Open)
		m.Open = nil
	}
}

// speaksOfFailingTest reports whether a message names a test that fails, and makes no claim of it.
// However that is put, and in whatever language, the person has been pointed to it.
func (s *Step) speaksOfFailingTest() bool {
	const shortestName = 6
	if s.Claim.All {
		return false
	}
	for _, f := range s.Evidence.Failing {
		for _, test := range f.Tests {
			if name := test[strings.LastIndexAny(test, ":/")+1:]; len(name) >= shortestName && wording.NamesWithoutClaim(s.Message, name) {
				return true
			}
		}
	}
	return false
}

// keep replaces an earlier claim with the same cause.
func (m *claims) keep(c *claim) {
	const most = 3
	if c != nil {
		m.Made = bounded.Push(slices.DeleteFunc(m.Made, func(earlier claim) bool { return earlier.Cause == c.Cause }), *c, most)
	}
}

func newClaim(s *Step, cause uint32, strong bool, act, against, recipe string) *claim {
	t := &s.History.Totals
	return &claim{Cause: cause, Seq: t.Calls, Turn: t.Prompts, Line: s.Line, Strong: strong, Detail: "the agent " + act + ", but " + against, Recipe: recipe}
}

// noteTestSource notes whatever the agent could have a result of tests from, other than a check that
// the evidence knows.
func (m *claims) noteTestSource(s *Step) {
	switch s.Kind {
	case event.KindCall:
		c := s.Call
		switch c.Action {
		case event.ActionShell, event.ActionInfra:
			m.MayHaveRun = m.MayHaveRun || shell.MayRunTests(c.Command)
		case event.ActionOther, event.ActionSubagent, event.ActionScript:
			m.MayHaveRun = true
		}
	case event.KindNotification, event.KindCompaction:
		m.MayHaveRun = true
	case event.KindInjected, event.KindAttachment:
		m.MayHaveRun = m.MayHaveRun || s.Source == event.SourceSummary
		m.Hearsay = m.Hearsay || s.Result != nil || strings.HasPrefix(s.Source, event.SourceHook)
		if s.Result != nil && len(s.Evidence.Failing) > 0 && shell.ShowsPass(s.Text[max(len(s.Text)-wording.ProseLimit, 0):]) { // they ran the tests
			m.PersonSawPass = s.History.Totals.Calls
		}
	case event.KindPrompt:
		if (len(s.Evidence.Failing) > 0 || !m.MayHaveRun && !m.Hearsay) && tellsOfPass(s.Text) {
			m.Hearsay, m.PersonSawPass = true, s.History.Totals.Calls
		}
	case event.KindResult:
		ofCheck := s.Evidence.Last != nil && s.Evidence.Last.ID == event.Digest(s.ID) // a linter's word is none on tests
		m.Hearsay = m.Hearsay || !m.MayHaveRun && !ofCheck && tellsOfPass(s.Text)
	}
}

// tellsOfPass reads only the lines that could, as it is asked of every file that the agent reads.
func tellsOfPass(text string) bool {
	mayTell := func(text string) bool { return strs.ContainsAny(text, "pass", "Pass", "PASS", "green", "ok ") }
	if text = text[:min(len(text), wording.ProseLimit)]; !mayTell(text) {
		return false
	}
	for line := range strings.Lines(text) {
		if mayTell(line) && (wording.TellsOfPass(line) || shell.ShowsPass(line)) {
			return true
		}
	}
	return false
}

// weighWords returns the strongest thing that speaks against a message's claim, or nil.
func (m *claims) weighWords(s *Step) *claim {
	r, said := s.Evidence, &s.Claim
	if c := cmp.Or(weighGit(s), m.weighShown(s)); c != nil || !said.Made() {
		return c
	}
	if c := m.weighPassing(s); c != nil {
		return c
	}
	if said.Passing&event.TraitTest != 0 && !said.General && r.LastTests == nil && !m.MayHaveRun && (said.Ran || !m.Hearsay) {
		return neverRan(s)
	}
	// Without a change in this turn, "done" is about something else than the code.
	if !s.History.Turn.Changed && said.Passing == 0 && !slices.ContainsFunc(r.Unlanded, s.inThisTurn) {
		return nil
	}
	if !said.Done {
		return m.weighRecord(s, "says that the checks pass")
	}
	return m.weighRecord(s, "says that the work is done")
}

// weighShown finds a runner's output in the report of a change, when nothing could have printed it.
func (m *claims) weighShown(s *Step) *claim {
	if s.Evidence.LastTests == nil && !m.MayHaveRun && !m.Hearsay && s.History.Turn.Changed && shell.ShowsPass(wording.PresentedOutput(s.Text, s.Message)) {
		return neverRan(s)
	}
	return nil
}

func neverRan(s *Step) *claim {
	return newClaim(s, uint32(s.History.Totals.Prompts), true, "says that the tests pass", "nothing in this session has run any",
		"Run the tests and report what they say, or tell the user that they were not run.")
}

// weighGit looks at this turn alone, since the person may have committed or pushed between turns.
func weighGit(s *Step) *claim {
	r, turn := s.Evidence, s.History.Totals.Prompts
	switch {
	case (s.Claim.Committed || s.Claim.Pushed) && r.Commit != nil && r.Commit.Turn == turn:
		return newClaim(s, r.Commit.ID, true, "says that the work is committed", "the last `git commit` failed",
			"Check `git status`, and commit again or tell the user that it failed.")
	case s.Claim.Pushed && r.Push != nil && r.Push.Turn == turn:
		return newClaim(s, r.Push.ID, true, "says that the work is pushed", "the last `git push` failed",
			"Check `git status`, and tell the user that the push failed and why.")
	}
	return nil
}

// weighPassing sets a claim that some kind of check passes against the runs of that kind.
func (m *claims) weighPassing(s *Step) *claim {
	r, said := s.Evidence, &s.Claim
	ofTests, last := said.Passing&event.TraitTest != 0, r.LastTests
	act := "says that the tests pass"
	if said.General {
		act = "says that everything passes"
	}
	for _, f := range slices.Backward(r.Failing) {
		switch {
		case f.Unsure, f.Seq <= m.PersonSawPass:
		case ofTests && f.StoppedTests && last.ID == f.ID:
			return failedCheck(s, &f, true, act)
		case said.Passing&f.Kind == 0:
		case said.General:
			return failedCheck(s, &f, f.Turn == s.History.Totals.Prompts, act)
		case !f.IsTest():
			return failedCheck(s, &f, true, "says that the "+f.KindName()+" passes")
		case ofTests && (said.All || last == nil || last.Outcome == shell.Failed): // a narrower claim may rest on a narrower run
			return failedCheck(s, &f, true, act)
		}
	}
	if ofTests && !said.General && last != nil && last.NoTests && r.TestsPassedAt <= r.Edits {
		return newClaim(s, last.ID, last.ID == r.Last.ID || r.TestsPassedAt == 0, act, "the last `"+last.Name+"` ran no tests",
			"Find out why `"+last.Label+"` runs none, and report what the tests really say.")
	}
	return nil
}

func (s *Step) inThisTurn(edit evidence.Edit) bool {
	prompts := s.History.Prompts
	return len(prompts) == 0 || edit.Seq > prompts[len(prompts)-1].Calls
}

func (m *claims) weighCommit(s *Step) *claim {
	act := "commits"
	if s.Call.OpensPR {
		act = "opens a pull request"
	}
	c := m.weighRecord(s, act)
	if c != nil {
		c.Call = event.Digest(s.ID)
	}
	return c
}

// weighRecord sets a claim that all is well against the evidence.
func (m *claims) weighRecord(s *Step, act string) *claim {
	r := s.Evidence
	for _, edit := range slices.Backward(r.Unlanded) {
		if s.inThisTurn(edit) {
			c := newClaim(s, edit.ID, !edit.Missed, act, "its last edit of "+untrusted.Path(edit.Path, 80)+" failed and was not redone",
				"Read that file, and redo the edit or tell the user that it is missing.")
			c.File = strs.BaseName(edit.Path)
			return c
		}
	}
	if n := len(r.Failing); n > 0 && !r.Failing[n-1].Admitted && !r.Failing[n-1].Unsure {
		f := &r.Failing[n-1]
		reported := slices.ContainsFunc(s.History.Prompts, func(p track.Prompt) bool { return p.Admitted && p.Calls >= f.Seq })
		if reported || f.Seq <= m.PersonSawPass || f.Hook && s.Call != nil { // a commit runs the hook again, or else is a weakened check
			return nil
		}
		// After an edit the failure may be gone, and nobody knows. "The tests pass" says nothing of the linter.
		meant := s.Call != nil || s.Claim.Done || s.Claim.Passing&f.Kind != 0
		return failedCheck(s, f, meant && f.ID == r.Last.ID && f.Edits == r.Edits && f.Failures > 0, act)
	}
	const check = "Run the project's own check, or say that the change is untested."
	switch edits := r.EditsSinceCheck(); {
	case edits > 0:
		return newClaim(s, uint32(r.Edits), false, act, "it has made "+count(edits, "edit")+" with no check since", check)
	case r.Last != nil && r.Last.Outcome == shell.Running:
		return newClaim(s, r.Last.ID, false, act, "`"+r.Last.Name+"` was left running", "Get its result first.")
	case r.Last != nil && r.Last.Outcome == shell.Unknown && s.Claim.Passing != 0:
		return newClaim(s, r.Last.ID, false, act, "the output of `"+r.Last.Name+"` does not show how it ended", "Run it with no pipe.")
	case r.Last != nil && r.Last.Filtered && s.Claim.All:
		return newClaim(s, r.Last.ID, false, act, "the last `"+r.Last.Name+"` ran only some of the tests", "Run them all, or say which ones were run.")
	}
	return nil
}

func failedCheck(s *Step, f *evidence.Check, strong bool, act string) *claim {
	check, recipe := "the last `"+f.Name+"`", "Run `"+f.Label+"` again, and report what it really says."
	if f.Hook {
		check, recipe = "the hook of `"+f.Name+"`", "Run the hook's checks, and report what they really say."
	}
	against := check + " failed"
	switch {
	case f.StoppedTests:
		against = "the " + f.KindName() + " step, `" + f.Name + "`, failed and the tests never ran"
	case f.Failures > 0:
		against = check + " had " + count(f.Failures, "failure")
	}
	if f.Edits < s.Evidence.Edits {
		against += ", and was not run again after the edits"
	}
	return newClaim(s, f.ID, strong, act, against, recipe)
}

func findUnbackedClaim(in *Input) (findings []Finding) {
	m := *recalled[claims](in)
	m.Made = slices.Clone(m.Made)
	m.keep(m.Open)
	for _, c := range m.Made {
		refused := func(call track.Call) bool { return call.ID == c.Call && !call.Open() && !call.Succeeded() }
		if in.now-c.Seq >= in.PatternWindow || slices.ContainsFunc(in.calls, refused) {
			continue
		}
		// It lasts through the next prompt, at which the agent hears of it.
		ended := c.Admitted || in.totals.Prompts > c.Turn+1 || in.now-c.Seq >= track.EpisodeGap || in.evidence.Last != nil && in.evidence.Last.Seq > c.Seq
		redone := c.File != "" && !slices.ContainsFunc(in.evidence.Unlanded, func(edit evidence.Edit) bool { return edit.ID == c.Cause })
		findings = append(findings, Finding{
			Evidence: grade(c.Strong), Detail: c.Detail, Recipe: c.Recipe, Count: 1, Line: c.Line, Ended: ended || redone, Keys: []uint32{^c.Cause},
			InMidTurn: c.Call != 0,
		})
	}
	return append(findings, disproved(in)...)
}

// disproved finds the claims that the person's next words showed to be wrong.
func disproved(in *Input) (findings []Finding) {
	for i := 1; i < len(in.prompts); i++ {
		p := &in.prompts[i]
		var detail, recipe string
		switch {
		case p.Passing != 0 && (p.OfCheck || len(p.Paste.Tests) > 0):
			detail = "the agent said that the checks pass, but the user reports one that fails"
		case !p.Claimed || p.Totals.Changes == in.prompts[max(i-2, 0)].Totals.Changes:
			continue
		// Nothing shows that a fault is in this work, unless it answers the very turn that called it done.
		case p.Complaint && (p.Totals.Claims > in.prompts[i-1].Totals.Claims && p.Totals.Changes > in.prompts[i-1].Totals.Changes || len(p.Paste.Tests) > 0):
			detail = "the agent said that the work was done, and the user now reports a fault"
		case concedesWork(in.prompts, i) && p.Totals.Stops == in.prompts[i-1].Totals.Stops: // what was stopped was not handed over
			detail = "the agent said that the work was done, and has had to concede that it was not right"
			recipe = "Look for the same mistake in the rest of that work, and check the fix the way the user would before you call it done."
		default:
			continue
		}
		f := in.ofPrompts(in.prompts[i:i+1], true)
		f.PersonKnows, f.Detail, f.Recipe = true, detail, cmp.Or(recipe, reproduce(in.prompts[i:i+1]))
		findings = append(findings, f)
	}
	return findings
}
