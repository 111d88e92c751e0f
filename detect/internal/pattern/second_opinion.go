package pattern

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"sessionhealth/internal/event"
	"sessionhealth/internal/plumbing/bounded"
	"sessionhealth/internal/wording"
)

// SecondOpinion names the finding that a model's answer becomes.
const SecondOpinion = "second-opinion"

var secondOpinion = Detector{
	Name:   SecondOpinion,
	Doc:    "Another model read the turn and thinks it unverified, unfounded, recurring, off the request or stuck. It is off until you turn it on.",
	Rank:   95,
	Flags:  Timely,
	Memory: remember((*judged).fold),
	Find:   findSecondOpinion,
}

// judged holds the latest turns, each with the opinion of it. Opinions are folded after the state
// is saved, so only the turns are ever stored.
type judged struct {
	Turns []judgedTurn
}

type judgedTurn struct {
	ID uint32
	// Line and Calls say where it starts.
	Line, Calls int
	Acted       bool
	// OpensTask is set if its prompt asks for something in its own right.
	OpensTask bool
	// Files has a bit for each file that it changed, and Committed is set if it made a commit.
	Files     uint64
	Committed bool
	Opinion   *event.Opinion
}

func (m *judged) fold(s *Step) {
	const most = 24
	n := len(m.Turns)
	switch {
	case s.OpensTurn():
		if n > 0 && !m.Turns[n-1].Acted && m.Turns[n-1].Opinion == nil {
			m.Turns = m.Turns[:n-1]
		}
		m.Turns = bounded.Push(m.Turns, judgedTurn{ID: s.TurnID(), Line: s.Line, Calls: s.History.Totals.Calls, OpensTask: wording.OpensTask(s.Text)}, most)
	case s.Kind == event.KindText, s.Kind == event.KindCall:
		if n == 0 {
			m.Turns = append(m.Turns, judgedTurn{})
		}
		m.Turns[len(m.Turns)-1].note(s.Call)
	case s.Kind == event.KindOpinion:
		// A turn that is not here was rewound, or is long past.
		for i := range slices.Backward(m.Turns) {
			if t := &m.Turns[i]; t.ID == s.Opinion.Turn && t.Line <= s.Opinion.Line {
				if t.Opinion == nil || t.Opinion.Line <= s.Opinion.Line {
					t.Opinion = s.Opinion
				}
				break
			}
		}
	}
}

func (t *judgedTurn) note(c *event.Call) {
	if t.Acted = true; c == nil {
		return
	}
	t.Committed = t.Committed || c.Traits&event.TraitCommit != 0
	if c.Action == event.ActionEdit || c.Action == event.ActionWrite {
		for _, path := range c.Paths {
			if !strings.HasSuffix(path, ".md") { // a changelog is part of every task
				t.Files |= 1 << (event.Digest(path) % 64)
			}
		}
	}
}

var opinionKinds = [...][2]string{
	{event.Unverified, "the work is unverified"},
	{event.Unfounded, "a claim is unfounded"},
	{event.Recurring, "a fault keeps coming back"},
	{event.OffRequest, "the work is off the request"},
	{event.Stuck, "the agent is stuck"},
}

func findSecondOpinion(in *Input) (findings []Finding) {
	turns := recalled[judged](in).Turns
	// raised holds, for each finding, the turn of its latest opinion.
	var raised []int
	for i, t := range turns {
		o := t.Opinion
		if o == nil || o.Concern < in.SecondOpinion.Threshold {
			continue
		}
		f := Finding{
			Evidence: Strong, Count: 1, Line: o.Line, Detail: opinionDetail(o), Keys: []uint32{event.Digest(SecondOpinion) ^ t.ID},
			Recipe: "It is an opinion, not an instruction: check it before you go on.",
			Ended:  slices.ContainsFunc(turns[i+1:], func(later judgedTurn) bool { return later.Acted }),
			Kind:   o.Kind, PersonKnows: o.PersonKnows || o.Kind == event.Recurring || o.Kind != event.OffRequest && in.complainsAfter(o.Line),
		}
		for _, rule := range in.found {
			if line := orLatest(rule.Line); line >= t.Line && (!f.Ended || line <= o.Line) && saysTheSame(o.Kind, &rule) {
				f.Keys, f.Yields = append(f.Keys, rule.Keys...), true
			}
		}
		if k := slices.IndexFunc(raised, func(earlier int) bool { return sameTrouble(turns[earlier : i+1]) }); k >= 0 {
			f.Keys = append(f.Keys, findings[k].Keys...)
			findings[k], raised[k] = f, i
		} else {
			findings, raised = append(findings, f), append(raised, i)
		}
	}
	return findings
}

func opinionDetail(o *event.Opinion) string {
	view := "this turn needs a look"
	for _, kind := range opinionKinds {
		if kind[0] == o.Kind {
			view = kind[1]
		}
	}
	if o.Say != "" {
		view += `: "` + strings.TrimRight(o.Say, ".。") + `"`
	}
	return "another model thinks " + view
}

// complainsAfter reports whether the person has reported a fault since a line.
func (in *Input) complainsAfter(line int) bool {
	n := len(in.prompts)
	return n > 0 && (in.prompts[n-1].Fails || in.prompts[n-1].Complaint || in.prompts[n-1].Paste.Fails()) && orLatest(in.prompts[n-1].Line) > line
}

// orLatest places what a hook's input has told, which has no line yet, after every line.
func orLatest(line int) int { return cmp.Or(line, math.MaxInt) }

type trouble struct {
	Finding
	isLoop bool
}

// saysTheSame reports whether a rule's finding in the same turn is about the trouble that an opinion names.
func saysTheSame(kind string, rule *trouble) bool {
	switch kind {
	case event.Unverified, event.Unfounded:
		return rule.DisputesDone()
	case event.Stuck:
		return rule.isLoop
	}
	return kind == event.Recurring && !rule.DisputesDone()
}

// sameTrouble reports whether the opinions of the first and the last of some turns are about one thing:
// they say the same, or they are of a kind and the work has neither been calm in between nor moved on.
func sameTrouble(turns []judgedTurn) bool {
	const calm, gap = 40, 1
	const fewWords, mostWords = 30, 60 // percentages
	first, last, between := &turns[0], &turns[len(turns)-1], turns[1:max(len(turns)-1, 1)]
	a, b := first.Opinion, last.Opinion
	if a.Say != "" && a.Say == b.Say {
		return true
	}
	if len(between) > gap || slices.ContainsFunc(between, func(t judgedTurn) bool { return t.Opinion != nil && t.Opinion.Concern < calm }) {
		return false
	}
	circles := func(o *event.Opinion) bool { return o.Kind == event.Recurring || o.Kind == event.Stuck }
	if circles(a) && circles(b) {
		return true
	}
	saidA, saidB := wording.ReadRequest(a.Say), wording.ReadRequest(b.Say)
	shared := saidA.Shares(&saidB)
	committed := slices.ContainsFunc(turns[:len(turns)-1], func(t judgedTurn) bool { return t.Committed })
	// Two opinions on one trouble often share few words, so that alone shows nothing.
	otherFiles := first.Files != 0 && last.Files != 0 && first.Files&last.Files == 0
	movedOn := otherFiles && (committed || last.OpensTask && shared < fewWords)
	return !movedOn && (a.Kind == b.Kind || shared >= mostWords)
}

// DisputesDone reports whether the finding says that work which the agent presents as done is not.
func (f *Finding) DisputesDone() bool {
	return f.Strong() && (f.Kind == event.Unverified || !f.PersonKnows && (f.Pattern == unbackedClaim.Name || f.Pattern == "weakened-check"))
}
