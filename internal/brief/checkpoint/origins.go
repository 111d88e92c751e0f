package checkpoint

import (
	"fmt"
	"slices"

	"sessionhealth/detect"
	"sessionhealth/internal/event"
)

// Origins says where each saved fact and decision of a session came from, by a digest of its text.
// The notes only ever grow, so this is what tells an entry that stands from one that does not. An
// entry with no origin was added by hand, or saved by an earlier release.
type Origins map[string]Origin

// An Origin is where in the conversation an entry was given, unless it was derived from it.
type Origin struct {
	Derived bool `json:"derived,omitempty"`
	detect.Position
}

func keyOf(entry string) string { return fmt.Sprintf("%016x", event.Hash(entry)) }

// Note records the entries that are being saved now. It reports whether anything was new.
func (o Origins) Note(s detect.Session, derived, given *detect.Brief) (changed bool) {
	for _, fact := range derived.Facts {
		if _, known := o[keyOf(fact)]; !known {
			o[keyOf(fact)], changed = Origin{Derived: true}, true
		}
	}
	for _, entry := range slices.Concat([]string{given.Goal}, given.Facts, given.Decisions, given.Pending, given.Context, given.Unresolved) {
		if entry != "" {
			o[keyOf(entry)], changed = Origin{Position: s.Position()}, true
		}
	}
	return changed
}

// InForce returns what still stands of the entries that were saved for a session. derived is its
// brief as the transcript gives it now.
func (o Origins) InForce(s detect.Session, derived *detect.Brief, saved detect.Brief) detect.Brief {
	without := func(list []string, gone func(string, Origin) bool) []string {
		return slices.DeleteFunc(slices.Clone(list), func(entry string) bool {
			origin := o[keyOf(entry)]
			return s.Rewound(origin.Position) || gone != nil && gone(entry, origin)
		})
	}
	if s.Rewound(o[keyOf(saved.Goal)].Position) {
		saved.Goal = ""
	}
	saved.Facts = without(saved.Facts, func(fact string, origin Origin) bool {
		return !slices.Contains(derived.Facts, fact) && (origin.Derived || s.Lifted(fact, origin.Position))
	})
	live := without(saved.Decisions, nil)
	saved.Decisions = without(live, func(decision string, origin Origin) bool {
		return s.Reversed(decision, origin.Position) || reversedBy(live[slices.Index(live, decision)+1:], decision)
	})
	saved.Pending, saved.Context, saved.Unresolved = without(saved.Pending, nil), without(saved.Context, nil), without(saved.Unresolved, nil)
	return saved
}

func reversedBy(later []string, decision string) bool {
	return slices.ContainsFunc(later, func(other string) bool { return detect.Reverses(other, decision) })
}

// Merge returns a session's whole brief, from what is derived and the saved entries that stand.
func Merge(derived, inForce detect.Brief) detect.Brief {
	derived.Decisions = slices.DeleteFunc(slices.Clone(derived.Decisions), func(d string) bool {
		return !slices.Contains(inForce.Decisions, d) && reversedBy(inForce.Decisions, d)
	})
	return derived.Merge(inForce)
}
