package recall

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"
)

const (
	// shortlist is how many more passages than were asked for are read, to rank them by their text.
	shortlist = 150

	// nearbyShare is what a word counts for when it is only in the passage before or after, as a
	// question's words are for its answer.
	nearbyShare = 0.4
	// compactedBonus favours what has left the context, since the agent can still see the rest.
	compactedBonus = 1.2
	exactBonus     = 1.2
	// lengthCost is what a passage of full length loses, as it holds more words by chance.
	lengthCost = 0.2
	// sameLineShare keeps one long message from taking every place.
	sameLineShare = 0.8
)

// weight says how likely a passage by this author is to be what the agent is looking for. Files
// hold most of a session's words and can be read again, and the agent already has the summary.
func (a author) weight() float64 {
	switch a {
	case byPerson, byLead:
		return 1.5
	case byAgent:
		return 1
	case byCall, byFailure:
		return 0.85
	case bySubagent, byTool:
		return 0.7
	}
	return 0.5
}

// A hit is a passage that holds some of the query's words.
type hit struct {
	id passageID
	// words says how well the passage matches each word of the query.
	words  []wordMatch
	score  float64
	result *Result
}

// A wordMatch counts a word once, by the better of its forms.
type wordMatch struct{ whole, parts float64 }

func (h *hit) word(i int) float64 {
	if h == nil {
		return 0
	}
	return max(h.words[i].whole, h.words[i].parts)
}

func bestFirst(a, b *hit) int { return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(b.id, a.id)) }

func (x *index) search(ctx context.Context, query string, limit int, sessions []*indexedSession) ([]Result, error) {
	if len(sessions) == 0 {
		return []Result{}, nil
	}
	in := scopeOf(sessions)
	matched, err := x.match(ctx, termsOf(query), in)
	if err != nil {
		return nil, err
	}
	hits := rank(matched, in)
	hits = hits[:min(len(hits), limit+shortlist)]
	if err := x.read(ctx, hits, in); err != nil {
		return nil, err
	}
	return choose(hits, query, limit), nil
}

// rank orders passages by the words of the query that they hold, and by who wrote them.
func rank(matched []matchedTerm, in *scope) []*hit {
	words := 0
	for _, t := range matched {
		words = max(words, t.word+1)
	}
	// The key leaves the author out, so that a passage's neighbours have the keys next to its own.
	hits := map[passageID]*hit{}
	for _, t := range matched {
		for _, id := range t.ids {
			h := hits[id>>authorBits]
			if h == nil {
				h = &hit{id: id, words: make([]wordMatch, words)}
				hits[id>>authorBits] = h
			}
			if w := &h.words[t.word]; t.whole {
				w.whole = max(w.whole, t.share*t.rarity)
			} else {
				w.parts += t.share * t.rarity
			}
		}
	}
	for key, h := range hits {
		before, after := hits[key-1], hits[key+1]
		for i := range words {
			h.score += max(h.word(i), nearbyShare*before.word(i), nearbyShare*after.word(i))
		}
		h.score *= h.id.author().weight()
		if h.id.place() < in.sessions[h.id.session()].Compacted {
			h.score *= compactedBonus
		}
	}
	return slices.SortedFunc(maps.Values(hits), bestFirst)
}

// read fills in the hits' results.
func (x *index) read(ctx context.Context, hits []*hit, in *scope) error {
	passage, err := x.db.PrepareContext(ctx, "SELECT line, time, call, text FROM passages WHERE id = ?")
	if err != nil {
		return err
	}
	defer passage.Close()
	for _, h := range hits {
		r := &Result{SessionID: in.sessions[h.id.session()].ID, Source: h.id.author().String()}
		var seconds int64
		if err := passage.QueryRow(int64(h.id)).Scan(&r.Line, &seconds, &r.Call, &r.Text); errors.Is(err, sql.ErrNoRows) {
			return errDamaged
		} else if err != nil {
			return err
		}
		if seconds != 0 {
			r.Time = time.Unix(seconds, 0).UTC().Format(time.RFC3339)
		}
		h.result = r
	}
	return nil
}

// choose takes the best hits now that their text is known, and no text twice.
func choose(hits []*hit, query string, limit int) []Result {
	exact := strings.ToLower(strings.Join(strings.Fields(query), " "))
	for _, h := range hits {
		h.score *= 1 - lengthCost*float64(len(h.result.Text))/passageLimit
		if strings.Contains(strings.ToLower(h.result.Text), exact) {
			h.score *= exactBonus
		}
	}
	results := []Result{}
	for len(hits) > 0 && len(results) < limit {
		best := slices.MinFunc(hits, bestFirst).result
		results = append(results, *best)
		hits = slices.DeleteFunc(hits, func(h *hit) bool { return h.result.Text == best.Text })
		for _, h := range hits {
			if h.result.Line == best.Line && h.result.SessionID == best.SessionID {
				h.score *= sameLineShare
			}
		}
	}
	return results
}
