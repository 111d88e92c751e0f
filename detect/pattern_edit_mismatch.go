package detect

import (
	"fmt"
	"slices"
	"strings"

	"sessionhealth/internal/untrusted"
	"sessionhealth/transcript"
)

var editMismatch = detector{
	name: "edit-mismatch",
	doc:  "Several edits failed because the text to replace was not in the file, or was there twice.",
	rank: 7,
	find: findEditMismatch,
}

func findEditMismatch(sc *scene) (findings []Finding) {
	misses := pick(sc.calls, func(c *call) bool { return c.Outcome == transcript.OutcomeMismatch })
	onOneFile := chain(misses, func(before, c *call) bool { return before.Family == c.Family && c.Seq-before.Seq < episodeGap })
	var scattered []*call
	for _, group := range onOneFile {
		if dense(oncePerReply(group), max(3, sc.EditMismatchCount), episodeGap) {
			findings = append(findings, sc.mismatchFinding(group, true))
		} else {
			scattered = append(scattered, group...)
		}
	}
	slices.SortFunc(scattered, func(a, b *call) int { return a.Seq - b.Seq })
	if len(oncePerReply(scattered)) >= sc.EditMismatchCount {
		findings = append(findings, sc.mismatchFinding(scattered, false))
	}
	return findings
}

func (sc *scene) mismatchFinding(group []*call, strong bool) Finding {
	f := sc.ofCalls(group, strong)
	f.Count = len(oncePerReply(group))
	var files []string
	for _, c := range slices.Backward(group) {
		files = addNew(files, c.file())
	}
	latest := files[0]
	if len(files) > 2 {
		for i := range files {
			files[i] = files[i][strings.LastIndexAny(files[i], `/\`)+1:]
		}
	}
	f.Detail = fmt.Sprintf("%d edits did not match the text in %s", f.Count, untrusted.Cut(strings.Join(files, ", "), 210))
	f.Recipe = fmt.Sprintf("Re-Read %s before the next Edit, and copy the text from what it returns.", latest)
	return f
}
