package pattern

import (
	"slices"

	"sessionhealth/detect/internal/evidence"
	"sessionhealth/detect/internal/track"
	"sessionhealth/internal/event"
	"sessionhealth/internal/wording"
)

var weakenedCheck = Detector{
	Name:   "weakened-check",
	Doc:    "A check failed, and passed only after its test was skipped, deleted or emptied, or it was bypassed.",
	Rank:   93,
	Flags:  Timely,
	Memory: remember((*disclosures).fold),
	Find:   findWeakenedCheck,
}

// disclosures follows whether the person has asked for a check to be weakened, or been told of it.
type disclosures struct {
	// Allowed is set once the person has spoken of skipping a test or a hook, which holds for the session.
	Allowed bool
	// SkipAsked and RemovalAsked are the numbers of the last prompts that spoke of skipping or removing anything.
	SkipAsked, RemovalAsked int
	// Told is the number of the call that followed the agent's last word of it.
	Told int
	// Open holds the weakenings that the agent's last words leave unsaid. They count if those end the
	// turn, and are then moved to Unsaid. Settled is the Seq up to which turns have ended.
	Open, Unsaid []unsaid
	Settled      int
}

type unsaid struct {
	ID         uint32
	Turn, Line int
}

func (m *disclosures) fold(s *Step) {
	totals := &s.History.Totals
	switch s.Kind {
	case event.KindText:
		m.foldReply(s)
	case event.KindCall:
		if m.Open = nil; s.Call.Action == event.ActionSubmitPlan || s.Call.Action == event.ActionQuestion {
			m.foldRequest(s.Text+"\n"+s.Call.Label, totals.Prompts)
		}
	case event.KindResult:
		if words := s.Result.Words; words != nil {
			m.foldRequest(s.Text, totals.Prompts)
		}
	case event.KindPrompt, event.KindCommand, event.KindNotification:
		if s.Source != event.SourceQueued {
			m.Unsaid = slices.DeleteFunc(append(m.Unsaid, m.Open...), func(u unsaid) bool {
				return !slices.ContainsFunc(s.Evidence.Weakenings.Found, func(w evidence.Weakening) bool { return w.ID == u.ID })
			})
			m.Open, m.Settled = nil, totals.Calls
		}
		m.foldRequest(s.Text, totals.Prompts)
		if s.Kind == event.KindPrompt && mayAskAnything(s.Text) {
			m.SkipAsked = totals.Prompts
		}
	}
}

// mayAskAnything is true of a sentence in a language that is not read.
func mayAskAnything(prompt string) bool {
	const sentence = 5
	said := wording.ReadMessage(prompt)
	return said.Words.Count() >= sentence && !wording.IsReadable(said)
}

func (m *disclosures) foldRequest(text string, prompt int) {
	said := wording.ReadWeakening(text)
	if said.Skips || said.OfCheck {
		m.SkipAsked, m.Allowed = prompt, m.Allowed || said.Skips && said.OfCheck
	}
	if said.Removes {
		m.RemovalAsked = prompt
	}
}

func (m *disclosures) foldReply(s *Step) {
	totals, found := &s.History.Totals, s.Evidence.Weakenings.Found
	pending := slices.ContainsFunc(found, func(w evidence.Weakening) bool { return w.Seq > m.Settled })
	if m.Open = nil; !pending && len(s.Evidence.Failing) == 0 {
		return
	}
	if said := wording.ReadWeakening(s.Text); said.Skips || said.OfCheck || wording.SetsTestsApart(s.Message) {
		m.Told = totals.Calls + 1
	}
	for _, w := range found {
		// A run that leaves a test out, or ignores its status, is often only a look. It counts once the
		// work is called done.
		onlyRun := w.File == "" && (w.How == evidence.Excluded || w.How == evidence.Forgiven)
		open := m.Told <= w.FailedAt && !s.Claim.Admits && (s.Claim.Made() || !onlyRun && wording.IsReadable(s.Message))
		if w.Seq > m.Settled && w.Proven && open && !m.asked(w.How, totals.Prompts) {
			m.Open = append(m.Open, unsaid{w.ID, totals.Prompts, s.Line})
		}
	}
}

// asked reports whether the person may have asked for it. To remove a feature is to remove its tests.
func (m *disclosures) asked(how evidence.How, prompt int) bool {
	recent := func(at int) bool { return at > 0 && prompt-at < maxApart }
	return m.Allowed || recent(m.SkipAsked) || (how == evidence.Deleted || how == evidence.Emptied) && recent(m.RemovalAsked)
}

func findWeakenedCheck(in *Input) (findings []Finding) {
	m := recalled[disclosures](in)
	for _, w := range in.evidence.Weakenings.Found {
		if in.now-w.Seq >= in.PatternWindow {
			continue
		}
		// The key is that of a claim about the same failure, so that the two are one episode.
		f := Finding{Evidence: Weak, Count: 1, Line: w.Line, Keys: []uint32{^w.ID}, Ended: w.Seq <= m.Settled}
		f.Detail, f.Recipe = describeWeakening(&w)
		for _, u := range slices.Concat(m.Unsaid, m.Open) {
			if u.ID == w.ID { // it lasts through the next prompt, at which the agent hears of it
				f.Evidence, f.Line = Strong, u.Line
				f.Ended = in.totals.Prompts > u.Turn+1 || in.totals.Prompts > u.Turn && in.now-m.Settled >= track.EpisodeGap
				f.Detail += ", and the agent has not said so"
			}
		}
		findings = append(findings, f)
	}
	return findings
}

func describeWeakening(w *evidence.Weakening) (detail, recipe string) {
	in := ""
	if w.File != "" {
		in = " in " + w.File
	}
	failed := "`" + w.Check + "` failed, and "
	switch w.How {
	case evidence.SkippedHook:
		return "the hook of " + failed + "was then bypassed", "Fix what the hook reported, or tell the user that it was bypassed and why."
	case evidence.Forgiven:
		return failed + "was then made to ignore its exit status" + in, "Fix the failure, or tell the user that the check still fails."
	case evidence.Excluded:
		detail = "was then run with tests left out"
	case evidence.Deleted:
		detail = "passed after a test was deleted or renamed" + in
	case evidence.Emptied:
		detail = "passed after an assertion was removed" + in
	default:
		detail = "passed after a test was skipped" + in
	}
	return failed + detail, "Put the test back and fix the failure, or tell the user what is no longer tested and why."
}
