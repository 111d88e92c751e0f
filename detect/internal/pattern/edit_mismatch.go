package pattern

import (
	"fmt"
	"slices"
	"strings"

	"sessionhealth/detect/internal/track"
	"sessionhealth/internal/event"
	"sessionhealth/internal/plumbing/strs"
	"sessionhealth/internal/untrusted"
)

var editMismatch = Detector{
	Name:    "edit-mismatch",
	Doc:     "Several edits failed because the text to replace was not in the file, or was there twice.",
	Rank:    70,
	Flags:   Loop | Listed | SelfHelp,
	Options: released("edit_mismatch_count"),
	Find:    findEditMismatch,
}

func findEditMismatch(in *Input) (findings []Finding) {
	misses := track.Pick(in.calls, func(c *track.Call) bool { return c.Outcome == event.OutcomeMismatch })
	onOneFile := chain(misses, func(before, c *track.Call) bool {
		return before.Family == c.Family && c.Seq-before.Seq < track.EpisodeGap
	})
	var scattered []*track.Call
	for _, group := range onOneFile {
		if dense(oncePerReply(group), max(3, in.EditMismatchCount), track.EpisodeGap) {
			findings = append(findings, in.mismatchFinding(group, true))
		} else {
			scattered = append(scattered, group...)
		}
	}
	slices.SortFunc(scattered, func(a, b *track.Call) int { return a.Seq - b.Seq })
	if len(oncePerReply(scattered)) >= in.EditMismatchCount {
		findings = append(findings, in.mismatchFinding(scattered, false))
	}
	return findings
}

func (in *Input) mismatchFinding(group []*track.Call, strong bool) Finding {
	f := in.ofCalls(group, strong)
	f.Count = len(oncePerReply(group))
	var files []string
	for _, c := range slices.Backward(group) {
		if !slices.Contains(files, c.File()) {
			files = append(files, c.File())
		}
	}
	latest := files[0]
	if len(files) > 2 {
		for i := range files {
			files[i] = strs.BaseName(files[i])
		}
	}
	f.Detail = fmt.Sprintf("%d edits did not match the text in %s", f.Count, untrusted.Cut(strings.Join(files, ", "), 210))
	f.Recipe = fmt.Sprintf("Re-read %s before the next edit, and copy the text from what it returns.", latest)
	return f
}
