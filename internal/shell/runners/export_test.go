package runners

import (
	"cmp"
	"slices"
	"strings"
)

// RowsWithoutSamples names the rows of the table that have forms for a pass, or for a failure, of
// which none matches a line of these outputs.
func RowsWithoutSamples(passes, failures string) (rows [][]string) {
	shown := func(forms []string, outputs string) bool {
		return len(forms) == 0 || slices.ContainsFunc(strings.Split(outputs, "\n"), func(line string) bool {
			bare, _ := withoutLabel(tidy(line) + " ")
			return slices.ContainsFunc([]string{tidy(line), tidy(bare), tidy(line) + " OK"}, func(line string) bool {
				_, found := matchAny(forms, cmp.Or(line, " "))
				return found
			})
		})
	}
	for _, t := range tools {
		if !t.silent && !shown(slices.Concat(t.counts, t.passed), passes) || !shown(slices.Concat(t.counts, t.failed, t.faults), failures) {
			rows = append(rows, t.programs)
		}
	}
	return rows
}
