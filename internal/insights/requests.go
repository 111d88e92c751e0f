package insights

import (
	"fmt"
	"slices"
	"strings"

	"sessionhealth/internal/event"
	"sessionhealth/internal/host"
	"sessionhealth/internal/insights/digest"
	"sessionhealth/internal/plumbing/strs"
	"sessionhealth/internal/wording"
)

const (
	kindRequest = "repeated-request"
	// A request of fewer words is as quick to type as a command's name.
	shortestRequest = 4
)

func promptOf(s sighting) *digest.Prompt { return &s.Turns[s.turn].Prompt }

func wordsOf(s sighting) string { return promptOf(s).Words }

// repeatedRequests finds what the person types again and again, and could call by a name.
func repeatedRequests(h *history) (found []Suggestion) {
	list := phrasings(h.requests(), wordsOf, func(text string) (r wording.Request, terms []string) {
		r = h.readRequest(text)
		for _, t := range r.Terms {
			if t.Weight > 1 {
				terms = append(terms, t.Text)
			}
		}
		return r, terms
	})
	all := slices.Clone(list)
	list = slices.DeleteFunc(list, func(p *phrasing[wording.Request]) bool { return p.read.Routine || p.read.Words < shortestRequest })
	named, taken := map[string]int{}, map[*phrasing[wording.Request]]bool{}
	for _, cluster := range clusters(list, func(a, b *wording.Request) bool { return a.Compare(b) != wording.Unlike }) {
		usual := cluster[0]
		cluster = slices.DeleteFunc(cluster, func(p *phrasing[wording.Request]) bool { return taken[p] })
		same := joined(slices.DeleteFunc(slices.Clone(cluster), func(p *phrasing[wording.Request]) bool { return usual.read.Compare(&p.read) != wording.Same }))
		if g := joined(cluster); same.sessions() < LeastSessions || !isWorthACommand(g, usual.read.Own) || isAnswer(g, usual.read.Words) {
			continue
		}
		// Only a request that is typed by itself gathers those that add to it, so a header over many tasks does not.
		var g group
		for _, p := range all {
			if !taken[p] && (usual.read.IsIn(&p.read) || usual.read.Compare(&p.read) != wording.Unlike) {
				g, taken[p] = append(g, p.group...), true
			}
		}
		if h.hasStopped(g) {
			continue
		}
		found = append(found, h.suggestCommand(g, same, named)...)
	}
	return found
}

// requests lists the prompts that the person typed, less those that only state a rule.
func (h *history) requests() (all group) {
	ruled := map[place]int{}
	for _, s := range h.notes[digest.Said] {
		ruled[place{s.member, s.line}] += len(s.note.Text)
	}
	for _, m := range h.members {
		for i := 0; i < len(m.Turns) && !m.isSubagent(); i++ {
			t := &m.Turns[i]
			if p := &t.Prompt; p.Typed && h.counts(m, i) && 3*ruled[place{m, p.Line}] < 2*len(p.Words) {
				all = append(all, sighting{member: m, turn: i, line: p.Line, at: t.At})
			}
		}
	}
	return all
}

// readRequest spares a second reading when a project is looked at by itself and among the others.
func (h *history) readRequest(text string) wording.Request {
	r, known := h.read[text]
	if !known {
		r = wording.ReadRequest(text)
		h.read[text] = r
	}
	return r
}

// isWorthACommand weighs the words that a command would have spared, less the routine ones.
func isWorthACommand(g group, words int) bool {
	const enough, ample = 15, 24
	spared := len(g) * words
	return g.sessions() > LeastSessions && spared >= enough || g.sessions() == LeastSessions && spared >= ample
}

// isAnswer tells a go-ahead in any language: it is short, and nearly always follows a question.
func isAnswer(g group, words int) bool {
	const short = 7
	return words <= short && 5*len(g.where(func(s sighting) bool { return promptOf(s).Answers })) >= 4*len(g)
}

// suggestCommand proposes the commonest wording of those that are the same.
func (h *history) suggestCommand(g, same group, named map[string]int) []Suggestion {
	text, _ := same.commonest(wordsOf)
	quoted := &g[slices.IndexFunc(g, func(s sighting) bool { return wordsOf(s) == text })]
	quoted.quoted = true
	mostUsed, _ := g.commonest(func(s sighting) string { return s.Host.InstructionsFile(true) })
	commander, canSave := g.where(func(s sighting) bool { return s.Host.InstructionsFile(true) == mostUsed })[0].Host.(host.Commander)
	// A host runs what follows "!" and a backtick in a command's file, and a masked secret would not work there.
	if !canSave || strs.ContainsAny(text, "!`", "***") {
		return nil
	}
	request, varies := withoutWhatVaries(text, g)
	name := commandName(strings.ReplaceAll(request, asGiven, ""))
	if named[name]++; named[name] > 1 {
		name += fmt.Sprint("-", named[name])
	}
	file, content, call := commander.NewCommand(name, request, varies || promptOf(*quoted).Pastes, h.spansProjects(g))
	if h.ReadFile(h.projectOf(quoted.member), file) != "" {
		return nil
	}
	title := fmt.Sprintf(`You typed much the same request %s: "%s"`, strs.Count(len(g), "time"), shortened(text, 80))
	apply := fmt.Sprintf("Save as %s, and from then on type %s", file, call)
	if promptOf(*quoted).Cut {
		apply = "Ask the agent"
		content = fmt.Sprintf("Save my whole prompt at line %d of session %s as %s, so that I can type %s.", quoted.line, quoted.ID, file, call)
	}
	return []Suggestion{h.suggest(kindRequest, g, title, apply, content)}
}

const asGiven = "(as given)"

// withoutWhatVaries takes out the numbers and paths that most of the other prompts do not have, and a
// word that the person chooses each time, such as "staging" or "production".
func withoutWhatVaries(text string, g group) (request string, varies bool) {
	words, chosen := strings.Fields(text), map[int]int{}
	for _, s := range g {
		chosen[onlyDifference(words, strings.Fields(wordsOf(s)))]++
	}
	for i, word := range words {
		word = strings.TrimRight(word, ",.?!:")
		isRare := func() bool {
			return 2*len(g.where(func(s sighting) bool { return strings.Contains(wordsOf(s), word) })) <= len(g)
		}
		if chosen[i] >= LeastSessions-1 && 4*chosen[i] >= len(g) && len(wording.KeyWords(word)) > 0 || wording.IsArgument(word) && isRare() {
			words[i], varies = strings.Replace(words[i], word, asGiven, 1), true
		}
	}
	return strings.Join(words, " "), varies
}

// onlyDifference returns the place of the one word in which two prompts differ, or -1.
func onlyDifference(a, b []string) int {
	at := -1
	for i := 0; i < len(a) && len(a) == len(b); i++ {
		if wording.WordsOf(a[i]) == wording.WordsOf(b[i]) {
			continue
		}
		if at >= 0 {
			return -1
		}
		at = i
	}
	return at
}

// commandName has two words, so that it cannot hide one of the host's own commands.
func commandName(request string) string {
	switch words := wording.KeyWords(request); len(words) {
	case 0:
		return fmt.Sprintf("request-%02d", event.Digest(request)%100)
	case 1:
		return "my-" + words[0]
	default:
		longest := slices.MaxFunc(words[1:], func(a, b string) int { return len(a) - len(b) })
		return words[0] + "-" + longest
	}
}

// shortened cuts a text to a number of characters.
func shortened(text string, most int) string {
	if runes := []rune(text); len(runes) > most {
		return strings.TrimSpace(string(runes[:most-1])) + "…"
	}
	return text
}
