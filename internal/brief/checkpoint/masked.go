package checkpoint

import (
	"fmt"
	"slices"
	"strings"

	"sessionhealth/internal/plumbing/problem"
	"sessionhealth/internal/untrusted"
)

func cleanEntry(text string, limit int) string {
	if strings.HasPrefix(strings.TrimSpace(text), "ID:") {
		return untrusted.Identifier(text, limit)
	}
	return untrusted.Line(text, limit)
}

// Masked returns a warning if any entry is not kept word for word because it seems to hold a
// secret. It quotes the first such entry as it is saved.
func (r *Request) Masked(limit int, secrets *untrusted.Known) error {
	var masked []string
	for _, entry := range slices.Concat(r.Facts, []string{r.Goal}, r.Decisions, r.Pending, r.Context, r.Unresolved) {
		if clean := secrets.Hide(cleanEntry(entry, limit)); untrusted.Masked(entry, clean) {
			masked = append(masked, clean)
		}
	}
	if masked == nil {
		return nil
	}
	where := "1 entry"
	if len(masked) > 1 {
		where = fmt.Sprintf("%d entries, the first", len(masked))
	}
	return problem.New("what looks like a secret was masked in %s: %s", where, untrusted.Cut(masked[0], 160)).
		WithHint("say where the secret is kept instead; if it is only an identifier, give it in a fact that starts with ID:")
}
