package pattern

import (
	"slices"

	"sessionhealth/config"
	"sessionhealth/detect/internal/evidence"
	"sessionhealth/detect/internal/track"
	"sessionhealth/internal/plumbing/bounded"
)

// Input is what a detector looks at.
type Input struct {
	*config.Settings
	calls   []track.Call
	prompts []track.Prompt
	// now is the Seq of the latest call, and compactedAt that of the last one before a compaction.
	now, compactedAt int
	// window is the size of the context window, in tokens.
	window   int
	totals   track.Totals
	evidence *evidence.Record
	memory   Memory
	// found is the trouble that the detectors before this one have found.
	found []trouble
}

// sinceCompaction returns the calls whose results the agent can still see.
func (in *Input) sinceCompaction() []track.Call { return in.after(in.compactedAt) }

func (in *Input) after(seq int) []track.Call { return bounded.Last(in.calls, max(in.now-seq, 0)) }

// between returns the calls after a and before b.
func (in *Input) between(a, b *track.Call) []track.Call { return in.after(a.Seq)[:b.Seq-a.Seq-1] }

// ofCalls starts a finding about a group of calls, given in order.
func (in *Input) ofCalls(group []*track.Call, strong bool) Finding {
	latest := group[len(group)-1]
	f := Finding{Evidence: grade(strong), Count: len(group), Line: latest.Line}
	for _, c := range group {
		f.Keys = append(f.Keys, c.ID)
	}
	f.Ended = in.now-latest.Seq >= track.EpisodeGap || latest.Failed() && slices.ContainsFunc(in.after(latest.Seq), latest.FixedBy)
	return f
}

// ofPrompts starts a finding about a group of prompts. It ends when the person moves on.
func (in *Input) ofPrompts(group []track.Prompt, strong bool) Finding {
	latest := group[len(group)-1]
	f := Finding{Evidence: grade(strong), Count: len(group), Line: latest.Line}
	for _, p := range group {
		f.Keys = append(f.Keys, p.Key)
	}
	f.Ended = latest.ID != in.prompts[len(in.prompts)-1].ID || in.now-latest.Calls >= track.EpisodeGap
	return f
}

func grade(strong bool) string {
	if strong {
		return Strong
	}
	return Weak
}
