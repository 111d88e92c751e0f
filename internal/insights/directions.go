package insights

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"sessionhealth/internal/insights/digest"
	"sessionhealth/internal/wording"
)

const kindDirection = "repeated-instruction"

// repeatedDirections finds what the person keeps having to say: the same rule in much the same
// words, or the same way to work by its name.
func repeatedDirections(h *history) (found []Suggestion) {
	read := map[string]wording.Direction{}
	for _, s := range h.notes[digest.Said] {
		if _, known := read[s.note.Text]; !known {
			read[s.note.Text] = wording.ReadDirection(s.note.Text)
		}
	}
	// To pick a way to do the task at hand is a routine order, which no line in a file would spare the person.
	said := group(h.notes[digest.Said]).where(func(s sighting) bool {
		d := read[s.note.Text]
		return d.Insists || !s.note.InPassing && (d.Rule || d.Clauses == 1 && d.Pointing == 0)
	})
	candidates := slices.Concat(sameRules(said, read), sameMethods(said, read))
	slices.SortStableFunc(candidates, func(a, b group) int { return b.sessions() - a.sessions() })
	taken, quoted := map[*digest.Note]bool{}, map[string]bool{}
	const mostTried = 50
	for _, g := range candidates[:min(len(candidates), mostTried)] {
		// A sentence may name two methods, but a group that is mostly another's says nothing new.
		fresh := g.where(func(s sighting) bool { return !taken[s.note] })
		if fresh.sessions() < LeastSessions || 2*len(fresh) < len(g) || h.hasStopped(g) {
			continue
		}
		best := clearest(fresh, read)
		if quoted[best.Text] {
			continue
		}
		words := best.Text
		for i := range g {
			taken[g[i].note], quoted[words], g[i].quoted = true, true, g[i].note == best
		}
		found = append(found, h.suggestRule(kindDirection, g, fmt.Sprintf(`You keep having to say "%s"`, words), asSentence(words), restates(read[words]))...)
	}
	return found
}

// sameRules groups each rule with those that repeat it.
func sameRules(said group, read map[string]wording.Direction) (groups []group) {
	rules := said.where(func(s sighting) bool { return read[s.note.Text].Rule })
	list := phrasings(rules, textOf, func(text string) (wording.Direction, []string) { return read[text], read[text].Subject })
	for _, cluster := range clusters(list, func(a, b *wording.Direction) bool { return a.Repeats(*b) }) {
		if g := joined(cluster); g.sessions() >= LeastSessions {
			groups = append(groups, g)
		}
	}
	return groups
}

func sameMethods(said group, read map[string]wording.Direction) (groups []group) {
	byMethod := map[string]group{}
	for _, s := range said {
		for _, method := range slices.Compact(slices.Clone(read[s.note.Text].Methods)) {
			byMethod[method] = append(byMethod[method], s)
		}
	}
	for _, method := range slices.Sorted(maps.Keys(byMethod)) {
		if byMethod[method].sessions() >= LeastSessions {
			groups = append(groups, byMethod[method])
		}
	}
	return groups
}

// clearest picks the wording that can best stand alone: one that points at nothing, is put as a
// rule, and says little that the others do not.
func clearest(g group, read map[string]wording.Direction) *digest.Note {
	stems := map[string]int{}
	for _, s := range g {
		for _, stem := range read[s.note.Text].Subject {
			stems[stem]++
		}
	}
	faults := func(text string) int {
		d := read[text]
		n, own := 3*d.Pointing, 0
		if !d.Rule {
			n += 3
		}
		for _, stem := range d.Subject {
			if 2*stems[stem] < len(g) {
				own++
			}
		}
		const room = 3 // for a verb and what it applies to
		return n + max(own-room, 0)
	}
	return slices.MinFunc(g, func(a, b sighting) int {
		x, y := a.note.Text, b.note.Text
		return cmp.Or(faults(x)-faults(y), len(x)-len(y), cmp.Compare(x, y))
	}).note
}

func asSentence(words string) string {
	first, size := utf8.DecodeRuneInString(words)
	if last, _ := utf8.DecodeLastRuneInString(words); unicode.In(last, unicode.Han, unicode.Hiragana, unicode.Katakana) {
		words += "。"
	} else if !strings.ContainsRune(".:。", last) {
		words += "."
	}
	return string(unicode.ToUpper(first)) + words[size:]
}
