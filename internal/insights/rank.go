package insights

import (
	"cmp"
	"slices"
	"time"
)

const (
	maxSuggestions = 10
	// maxOfKind keeps one kind from filling a project's list. Habits differ more from each other.
	maxOfKind, maxHabits = 3, 5
	// minuteWorth is what a minute of the person's counts for, in billionths of a dollar.
	minuteWorth = 1e9
)

// timeLost is what each occurrence of a kind is taken to cost the person. To step in, they must notice,
// explain and wait for the work again. A transcript cannot tell that time from a coffee break.
var timeLost = map[string]time.Duration{
	kindHabit: 3 * time.Minute, kindDirection: 3 * time.Minute, kindCheck: 3 * time.Minute,
	kindRequest: 30 * time.Second, kindLesson: 10 * time.Second,
}

func (s *Suggestion) worth() int64 { return s.cost + int64(s.Minutes*minuteWorth) }

func byWorth(a, b Suggestion) int {
	return cmp.Or(cmp.Compare(b.worth(), a.worth()), b.Sessions-a.Sessions, cmp.Compare(a.Title, b.Title), cmp.Compare(a.Project, b.Project))
}

// repeats reports whether most of what speaks for a suggestion also speaks for another.
func (s *Suggestion) repeats(other *Suggestion) bool {
	shared := 0
	for place := range s.places {
		if other.places[place] {
			shared++
		}
	}
	return 2*shared > len(s.places)
}

// suggestions applies the rules to one history, and ranks what they find.
func (h *history) suggestions() (all []Suggestion) {
	for _, rule := range rules {
		all = append(all, rule(h)...)
	}
	// A rule spares the person the request altogether, which a command does not.
	others := slices.DeleteFunc(slices.Clone(all), func(s Suggestion) bool { return s.Kind != kindDirection && s.Kind != kindCheck })
	all = slices.DeleteFunc(all, func(s Suggestion) bool {
		return s.Kind == kindRequest && slices.ContainsFunc(others, func(rule Suggestion) bool { return s.repeats(&rule) })
	})
	// A model's rule says better what the same prompts show.
	habits := h.habits()
	all = slices.DeleteFunc(all, func(s Suggestion) bool {
		return slices.ContainsFunc(habits, func(habit Suggestion) bool {
			return timeLost[s.Kind] > 0 && (s.repeats(&habit) || habit.repeats(&s))
		})
	})
	all = append(all, habits...)
	slices.SortFunc(all, byWorth)
	ofKind := map[string]int{kindHabit: maxOfKind - maxHabits}
	return slices.DeleteFunc(all, func(s Suggestion) bool {
		ofKind[s.Kind]++
		return ofKind[s.Kind] > maxOfKind
	})
}

// choose gives each project what it would get by itself, except where one change for all of them does
// as much. A project's best suggestion is listed however long the list is.
func (h *history) choose() []Suggestion {
	projects := h.byProject()
	var all []Suggestion
	if len(projects) > 1 {
		whole := *h
		whole.Habits = nil
		all = slices.DeleteFunc(whole.suggestions(), func(s Suggestion) bool { return !s.everywhere })
	}
	common := len(all)
	for _, project := range projects {
		for rank, s := range project.suggestions() {
			i := slices.IndexFunc(all[:common], func(c Suggestion) bool { return c.Kind == s.Kind && c.worth() >= s.worth() && s.repeats(&c) })
			if i < 0 {
				i, all = len(all), append(all, s)
			}
			all[i].best = all[i].best || rank == 0
		}
	}
	slices.SortFunc(all, byWorth)
	room := maxSuggestions
	for _, s := range all {
		if s.best {
			room--
		}
	}
	chosen := []Suggestion{}
	for rank, s := range all {
		// Nor may the many projects' best push out the few that are worth most.
		const top = 3
		if !s.best {
			room--
		}
		if s.best || room >= 0 || rank < top {
			chosen = append(chosen, s)
		}
	}
	return chosen
}
