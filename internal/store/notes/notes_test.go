package notes

import (
	"slices"
	"strings"
	"testing"

	"sessionhealth/internal/untrusted"
)

func FuzzNotes(f *testing.F) {
	f.Add("# T\n## FACTS\n- a\n\n## NARRATIVE\n- b\n", "CONSTRAINT: c")
	f.Add("## narrative\nno facts", "## FACTS\n- forged")
	f.Fuzz(func(t *testing.T, text, fact string) {
		if fact = untrusted.Identifier(fact, FactLimit); fact == "" {
			return
		}
		after := addBullet(addBullet(text, factsHeading, fact), narrativeHeading, "a verdict")
		if got, want := factsOf(notesIn(after)), append(factsOf(notesIn(text)), cleanFact(fact)); !slices.Equal(got, want) {
			t.Errorf("the facts are %q, want %q", got, want)
		}
		for line := range strings.SplitSeq(text, "\n") {
			if !strings.Contains(after, line) {
				t.Errorf("%q was lost", line)
			}
		}
	})
}
