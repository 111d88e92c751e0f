package pattern

import (
	"fmt"
	"slices"

	"sessionhealth/detect/internal/ledger"
	"sessionhealth/detect/internal/track"
	"sessionhealth/internal/event"
	"sessionhealth/internal/plumbing/bounded"
	"sessionhealth/internal/shell"
)

var repeatedCorrection = Detector{
	Name:  "repeated-correction",
	Doc:   "The person has to report the same fault, or correct the agent, again.",
	Rank:  95,
	Flags: Loop | Insistent | Timely | AboutPerson,
	Find:  findRepeatedCorrection,
}

// A sign looks for a repeat that ends at the last of the prompts. It returns the prompts that
// make it up, and what was seen.
type sign func(in *Input, prompts []track.Prompt) (group []track.Prompt, detail string)

func findRepeatedCorrection(in *Input) (findings []Finding) {
	for end := range in.prompts {
		for _, sign := range []sign{sameFault, commandNeverRun, sameOutput, stillAfterClaim, saidAgain, concededTwice} {
			group, detail := sign(in, in.prompts[:end+1])
			if group == nil {
				continue
			}
			f := in.ofPrompts(group, true)
			f.Detail, f.Recipe = detail, restate
			if slices.ContainsFunc(group, func(p track.Prompt) bool { return p.Fails || p.Paste.Fails() || len(p.Paste.Lines) > 2 }) {
				f.Recipe = reproduce(group)
			}
			// A longer run of the same repeat replaces its start.
			findings = append(slices.DeleteFunc(findings, func(earlier Finding) bool { return ledger.Overlap(earlier.Keys, f.Keys) }), f)
			break
		}
	}
	return append(findings, turnedDown(in)...)
}

const restate = "Before the next change, say in two lines what the user wants and what you have verified, and let them confirm it."

// turnedDown finds calls that the person refused one after another, having said why.
func turnedDown(in *Input) (findings []Finding) {
	refused := track.Pick(in.calls, func(c *track.Call) bool { return c.Refuser == event.RefusedByPerson })
	for _, group := range chain(refused, func(before, c *track.Call) bool {
		return before.Explained && c.Turn == before.Turn && c.Seq-before.Seq < track.EpisodeGap
	}) {
		if group = oncePerReply(group); len(group) >= 2 {
			f := in.ofCalls(group, true)
			f.Detail, f.Recipe = fmt.Sprintf("the user has turned down %d calls in this turn, and had said why", f.Count),
				"Read again what they said each time, and do only that. If it is unclear, ask before the next call."
			findings = append(findings, f)
		}
	}
	return findings
}

// repeats returns the recent prompts that are like the last, and then the last. Between each and
// the next, the agent must have had a go at it, and not merely have asked to see the output.
func repeats(prompts []track.Prompt, reach int, alike func(a, b *shell.Paste) bool) []track.Prompt {
	last := &prompts[len(prompts)-1]
	if !last.Paste.Fails() && len(last.Paste.Lines) == 0 {
		return nil
	}
	group := bounded.Last(prompts, 1)
	for i := len(prompts) - 2; i >= max(len(prompts)-1-reach, 0); i-- {
		if p := &prompts[i]; p.Totals.Changes < group[0].Totals.Changes && !group[0].Invited && alike(&p.Paste, &last.Paste) {
			group = slices.Concat(prompts[i:i+1], group)
		}
	}
	return group
}

func sameFault(_ *Input, prompts []track.Prompt) ([]track.Prompt, string) {
	group := repeats(prompts, len(prompts), (*shell.Paste).SameFault)
	if len(group) < 2 {
		return nil, ""
	}
	what := "error"
	if len(group[len(group)-1].Paste.Tests) > 0 {
		what = "failing test"
	}
	return group, fmt.Sprintf("the user has pasted the same %s %d times, with a fix between", what, len(group))
}

func commandNeverRun(in *Input, prompts []track.Prompt) ([]track.Prompt, string) {
	last := &prompts[len(prompts)-1]
	if last.Paste.Command == "" || !last.Paste.Fails() {
		return nil, ""
	}
	group := slices.DeleteFunc(slices.Clone(bounded.Last(prompts, 2*maxApart)), func(p track.Prompt) bool {
		return !p.Paste.Fails() || p.Paste.Signature != last.Paste.Signature
	})
	ran := func(c track.Call) bool { return c.Signature == last.Paste.Signature && c.Seq <= last.Calls }
	if len(group) < 2 || slices.ContainsFunc(in.calls, ran) {
		return nil, ""
	}
	return group, fmt.Sprintf("the user has run one command %d times and seen it fail, and the agent has never run it", len(group))
}

// sameOutput covers the faults that print no error, such as a wrong layout.
func sameOutput(_ *Input, prompts []track.Prompt) ([]track.Prompt, string) {
	group := repeats(prompts, 2*maxApart, (*shell.Paste).SameOutput)
	if len(group) < 3 || group[len(group)-1].Paste.Fails() {
		return nil, ""
	}
	return group, fmt.Sprintf("the user has pasted much the same output %d times, with a fix between", len(group))
}

func stillAfterClaim(_ *Input, prompts []track.Prompt) ([]track.Prompt, string) {
	recent, last := bounded.Last(prompts, maxApart+1), &prompts[len(prompts)-1]
	if !last.Again {
		return nil, ""
	}
	// A claim that is over maxApart prompts old no longer counts: by then the two are looking for the
	// cause together, and nobody believes that it is fixed.
	claimed := slices.ContainsFunc(recent, func(p track.Prompt) bool { return p.Claimed })
	if n := len(prompts) - len(recent); n > 0 {
		before := &prompts[n-1].Totals
		claimed = claimed && last.Totals.Changes+last.Totals.Claims > before.Changes+before.Claims
	}
	if !claimed {
		return nil, ""
	}
	group := slices.DeleteFunc(slices.Clone(recent), func(p track.Prompt) bool { return !p.Fails && p.Paste.Command == "" })
	return group, "the user says that it still fails after it was said to be fixed"
}

func saidAgain(_ *Input, prompts []track.Prompt) ([]track.Prompt, string) {
	if !prompts[len(prompts)-1].Repeats {
		return nil, ""
	}
	return bounded.Last(prompts, 2), "the user has had to say again what they asked for"
}

// concedesWork reports whether the agent's reply to a prompt conceded something about its own work,
// to the person's own short words. Agreeing in a discussion, or with a pasted review, is no correction.
func concedesWork(prompts []track.Prompt, i int) bool {
	const shortPrompt = 300
	p, before := &prompts[i], &prompts[i-1]
	afterWork := p.Totals.Changes > before.Totals.Changes || p.Totals.Stops > before.Totals.Stops
	return p.Conceded && afterWork && (p.Typed < shortPrompt || p.Objects || p.Fails)
}

func concededTwice(_ *Input, prompts []track.Prompt) ([]track.Prompt, string) {
	var group []track.Prompt
	last := len(prompts) - 1
	for i := max(last-maxApart, 1); i <= last; i++ {
		if concedesWork(prompts, i) {
			group = append(group, prompts[i])
		}
	}
	if len(group) < 2 || !concedesWork(prompts, last) {
		return nil, ""
	}
	return group, fmt.Sprintf("the agent has had to concede %d times in a few turns that its work was wrong", len(group))
}
