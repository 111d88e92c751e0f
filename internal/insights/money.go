package insights

import (
	"fmt"
	"slices"
	"strings"

	"sessionhealth/internal/cost"
	"sessionhealth/internal/insights/digest"
	"sessionhealth/internal/plumbing/strs"
)

const (
	// largeContext is the size from which it pays to leave a context behind.
	largeContext = 100_000
	// handOver is about how many tokens a fresh context needs to pick the work up.
	handOver = 20_000
	// noisyHook is how many tokens a hook must add to a session.
	noisyHook = 2500
)

// thousands rounds a number of tokens that is an average or an estimate.
func thousands(tokens int) string { return strs.Number((tokens + 500) / 1000 * 1000) }

// coldCaches counts only what a fresh context would not have had to send as well.
func coldCaches(h *history) (found []Suggestion) {
	misses := group(h.notes[digest.ColdCache]).where(func(s sighting) bool { return s.tokens >= largeContext/2 && s.note.During == "" })
	for i := range misses {
		s := &misses[i]
		s.cost = s.cost / int64(s.tokens) * int64(max(s.tokens-s.Baseline-handOver, 0))
	}
	for _, g := range recurring(misses, byKey) {
		after, apply := "a break", "The cache expires while you are away. Before a break of over an hour, unless you still need the details of a long session, run"
		if g[0].note.Key == cost.CauseModel {
			after, apply = "a change of model", "Each model has its own cache. Before you change models in a long session, run"
		}
		if h.paysForHabit(g) {
			title := fmt.Sprintf("After %s, the context was paid for again: %s, at %s tokens on average", after, strs.Count(len(g), "time"), thousands(g.tokens()/len(g)))
			found = append(found, h.suggest("cold-cache", g, title, apply, "/compact"))
		}
	}
	return found
}

// commandModels finds the slash commands and skills that name a model, and so make the context be paid for again.
func commandModels(h *history) (found []Suggestion) {
	misses := group(h.notes[digest.ColdCache]).where(func(s sighting) bool { return isPlainName(s.note.During) })
	for _, g := range recurring(misses, commandOf) {
		name := g[0].note.During
		if !h.paysForEdit(g) || h.hasStopped(g) || h.namesNoModel(g.latest(), name) {
			continue
		}
		title := fmt.Sprintf("/%s runs on a model of its own, so the context was paid for again: %s, at %s tokens on average", name, strs.Count(len(g), "time"), thousands(g.tokens()/len(g)))
		change := fmt.Sprintf("Find the file of my /%s command, and take the `model:` line out of its front matter. If it does not need the conversation, add `context: fork` instead. Show me the diff.", name)
		found = append(found, h.suggest("cold-cache", g, title, "Each model has its own cache. Ask the agent", change))
	}
	return found
}

// namesNoModel reports whether a command's file can be found, and has been put right since.
func (h *history) namesNoModel(s sighting, command string) bool {
	for _, file := range slices.Concat(s.Host.CommandFiles(command, false), s.Host.CommandFiles(command, true)) {
		if text := h.ReadFile(h.projectOf(s.member), file); text != "" {
			return !strings.Contains(text, "\nmodel:") || strings.Contains(text, "\ncontext: fork")
		}
	}
	return false
}

func carriedContexts(h *history) (found []Suggestion) {
	var g group
	for _, m := range h.members {
		noted := -1
		for i := 1; i < len(m.Turns) && !m.isSubagent(); i++ {
			t := &m.Turns[i]
			if t.Stretch == noted || !h.counts(m, i) || !startsOtherWork(m.Digest, i) {
				continue
			}
			noted = t.Stretch
			surplus := max(t.Context-m.Baseline-handOver, 0)
			g = append(g, sighting{member: m, turn: i, line: t.Line, at: t.At, cost: int64(surplus) * (m.RentAtEnd(t.Stretch) - t.Rent), tokens: t.Context})
		}
	}
	if g.sessions() < LeastSessions || !h.paysForHabit(g) {
		return nil
	}
	title := fmt.Sprintf("After a commit, work on other files began with about %s tokens of the old context", thousands(g.tokens()/len(g)))
	return append(found, h.suggest("carried-context", g, title, "When a task is committed and the next is another matter, run", "/compact"))
}

// startsOtherWork reports whether a turn is the first after a task boundary that a large context was
// carried far past: the work before it was committed, and the work after it changes other files.
func startsOtherWork(d *digest.Digest, turn int) bool {
	const far, mostTurns = 30, 50
	t := &d.Turns[turn]
	if !d.Turns[turn-1].Committed || !t.OpensTask || t.Context < largeContext {
		return false
	}
	before := map[uint32]bool{}
	for _, earlier := range d.Turns[max(turn-mostTurns, 0):turn] {
		for _, file := range earlier.Edited {
			before[file] = true
		}
	}
	replies, old, fresh := 0, 0, 0
	for _, later := range d.Turns[turn:] {
		if later.Compactions > 0 || replies >= far && fresh > 0 {
			break
		}
		replies += later.Replies
		for _, file := range later.Edited {
			if before[file] {
				old++
			} else {
				fresh++
			}
		}
	}
	return replies >= far && fresh > 4*old
}

func largeOutputs(h *history) (found []Suggestion) {
	const kind = "large-output"
	for _, g := range recurring(h.notes[digest.LargeOutput], h.byProjectAndKey) {
		// The point of these is their whole output.
		command := g[0].note.Key
		shows := slices.ContainsFunc(strings.Fields(command), func(word string) bool { return word == "diff" || word == "show" || word == "view" })
		if !shows && h.paysForEdit(g) {
			found = append(found, h.suggestRule(kind, g, fmt.Sprintf("`%s` prints about %s tokens each time", command, thousands(g.tokens()/len(g))),
				fmt.Sprintf("`%s` prints a lot. Send its output to a file, and read only the end or the errors.", command), mentions(command, "output"))...)
		}
	}
	for _, g := range recurring(h.notes[digest.LargeRead], h.byProjectAndKey) {
		name := strs.BaseName(g[0].note.Key)
		file, below := strings.CutPrefix(g[0].note.Key, g[0].Home+"/")
		if !below || !isPlainName(strings.ReplaceAll(file, "/", "")) {
			file = name
		}
		if isPlainName(name) && h.paysForEdit(g) && !h.isOneTasks(g) {
			found = append(found, h.suggestRule(kind, g, fmt.Sprintf("%s is read whole, at about %s tokens each time", file, thousands(g.tokens()/len(g))),
				fmt.Sprintf("`%s` is large. Search it, and read only the lines that you need.", file), mentions(name, "large"))...)
		}
	}
	return found
}

func noisyHooks(h *history) (found []Suggestion) {
	for _, g := range recurring(h.notes[digest.HookOutput], byKey) {
		tokens := map[*member]int{}
		for _, s := range g {
			tokens[s.member] += s.tokens
		}
		name := g[0].note.Key
		if g = g.where(func(s sighting) bool { return tokens[s.member] >= noisyHook }); g.sessions() < LeastSessions || !isPlainName(name) || !h.paysForEdit(g) {
			continue
		}
		found = append(found, h.suggest("noisy-hook", g, fmt.Sprintf("The %s hooks add about %s tokens to a session", name, thousands(g.tokens()/g.sessions())), "Ask the agent",
			fmt.Sprintf("Find the %s hooks in my settings and plugins, and show me how to make them print less, or only when they have news.", name)))
	}
	return found
}
