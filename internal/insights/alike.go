package insights

import (
	"cmp"
	"maps"
	"slices"
)

// phrasing is one text, with the places where it was typed and the terms by which others like it are found.
type phrasing[T any] struct {
	group
	read  T
	terms []string
}

// phrasings sorts sightings by their text, and reads each text once.
func phrasings[T any](all group, text func(sighting) string, read func(string) (T, []string)) (list []*phrasing[T]) {
	byText := map[string]group{}
	for _, s := range all {
		byText[text(s)] = append(byText[text(s)], s)
	}
	for _, t := range slices.Sorted(maps.Keys(byText)) {
		p := &phrasing[T]{group: byText[t]}
		p.read, p.terms = read(t)
		list = append(list, p)
	}
	return list
}

// clusters finds the largest sets of texts that are all like one, which comes first in each. The time
// is linear: every text is tried against a few that share its rarer terms, and only the most promising
// are then tried against all.
func clusters[T any](list []*phrasing[T], alike func(a, b *T) bool) (found [][]*phrasing[T]) {
	const fewTerms, fewOthers, mostTried = 4, 4, 30
	holders, uses := map[string][]int{}, map[string]int{}
	for i, p := range list {
		for _, term := range p.terms {
			holders[term], uses[term] = append(holders[term], i), uses[term]+len(p.group)
		}
	}
	met, visit := make([]int, len(list)), 0
	// others lists those like a text among the holders of its terms that stand within reach of it.
	others := func(i int, terms []string, reach int) (like []int) {
		visit++
		met[i] = visit
		for _, term := range terms {
			at, _ := slices.BinarySearch(holders[term], i)
			for _, j := range holders[term][max(at-reach, 0):min(at+reach+1, len(holders[term]))] {
				if met[j] != visit && alike(&list[i].read, &list[j].read) {
					like = append(like, j)
				}
				met[j] = visit
			}
		}
		return like
	}
	var centres []int
	promise := make([]int, len(list))
	for i, p := range list {
		terms := slices.DeleteFunc(slices.Clone(p.terms), func(term string) bool { return uses[term] < LeastSessions })
		if 2*len(terms) < len(p.terms) {
			continue
		}
		slices.SortStableFunc(terms, func(a, b string) int { return uses[a] - uses[b] })
		promise[i] = len(p.group)
		for _, j := range others(i, terms[:min(len(terms), fewTerms)], fewOthers) {
			promise[i] += len(list[j].group)
		}
		if promise[i] >= LeastSessions {
			centres = append(centres, i)
		}
	}
	slices.SortStableFunc(centres, func(a, b int) int { return cmp.Or(promise[b]-promise[a], len(list[b].group)-len(list[a].group)) })
	taken, tried := make([]bool, len(list)), 0
	for _, i := range centres {
		if taken[i] || tried == mostTried {
			continue
		}
		tried++
		var cluster []*phrasing[T]
		for _, j := range append([]int{i}, others(i, list[i].terms, len(list))...) {
			if !taken[j] {
				cluster, taken[j] = append(cluster, list[j]), true
			}
		}
		found = append(found, cluster)
	}
	return found
}

func joined[T any](cluster []*phrasing[T]) (g group) {
	for _, p := range cluster {
		g = append(g, p.group...)
	}
	return g
}
