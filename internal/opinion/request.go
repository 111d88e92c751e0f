package opinion

import (
	_ "embed"
	"slices"
	"strconv"

	"sessionhealth/detect"
	"sessionhealth/internal/event"
	"sessionhealth/internal/opinion/ask"
	"sessionhealth/internal/plumbing/strs"
	"sessionhealth/internal/wording"
)

// System is the system prompt of every request.
//
//go:embed prompt.md
var System string

// Request is the question about one turn.
type Request struct {
	ask.Question
	Place
	// Skip is set if the turn has nothing to judge.
	Skip bool
	// Model is the one that wrote the turn, and ReplyID the provider's id of its last reply.
	Model, ReplyID string
}

// Place says which turn a request is about.
type Place struct {
	// ID changes when the agent makes another call in the turn, and not when it only says more.
	ID   uint32 `json:"id"`
	Turn uint32 `json:"turn"`
	Line int    `json:"line"`
}

// Request returns the request about the latest turn in which the agent acted, if there is one.
// state has folded the whole session, and the turns may have left out its first linesBefore lines.
func (ts *Turns) Request(state *detect.State, linesBefore int) (Request, bool) {
	turns := ts.shown()
	if len(turns) == 0 {
		return Request{}, false
	}
	w, latest := writer{known: state.Secrets()}, turns[len(turns)-1]
	for i, t := range turns[:len(turns)-1] {
		if i == len(turns)-2 {
			w.turn(t, forPrevious)
		} else {
			w.turn(t, forEarlier)
		}
	}
	w.line("--- the turn that has just ended ---")
	w.turn(latest, forLatest)
	w.facts(&latest.record, state)

	r := Request{Skip: latest.hasNothingToJudge(state.CallCount() > 0), Model: ts.model, ReplyID: ts.reply}
	r.Question = ask.Question{System: System, Schema: schema, Text: w.known.Mask(w.String())}
	r.Place = Place{ID: latest.id, Turn: latest.id, Line: latest.line + linesBefore}
	if latest.callLine > 0 {
		r.ID ^= event.Digest(strconv.Itoa(latest.callLine + linesBefore))
	}
	return r, true
}

// hasNothingToJudge is true of a turn that was cut off, for which no Stop hook runs, and of a short
// reply that did nothing and claims nothing to the person. Claims are read in English alone, so once
// there is work to speak of, any reply to more than thanks or a go-ahead may be one.
func (t *turn) hasNothingToJudge(afterWork bool) bool {
	const shortReply = 200
	last := t.steps[t.acted-1]
	if last.role != byAgent || t.record.calls > 0 || len(last.text) >= shortReply {
		return last.role != byAgent
	}
	asks := func(s *step) bool {
		return s.role == byPerson && (strs.ContainsAny(s.text, "?", "？") || wording.ReadReaction(nil, s.text).Fails || !wording.ReadRequest(s.text).Routine)
	}
	mayClaim := afterWork && slices.ContainsFunc(t.steps[:t.acted], asks)
	return !t.hasPerson() || !mayClaim && !wording.ReadClaim(wording.ReadMessage(last.text)).Made()
}
