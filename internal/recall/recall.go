package recall

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"sessionhealth/internal/plumbing/problem"
	"sessionhealth/internal/plumbing/textfile"
	"sessionhealth/internal/reader"
)

// A Transcript is one session's file.
type Transcript struct{ ID, Path string }

// A Search is a question, and where to look for the answer.
type Search struct {
	// Query is plain text. Nothing in it is syntax.
	Query string
	Limit int
	// Transcripts are indexed in this order. One that cannot be read is left out.
	Transcripts []Transcript
	// Patience is how long indexing may take before the search goes ahead with what there is.
	// Zero means as long as it takes.
	Patience time.Duration
	// Progress, if set, hears how far the read of a transcript has got.
	Progress func(done, total int64)
}

// A Result is one passage that matches.
type Result struct {
	SessionID string `json:"session_id"`
	Line      int    `json:"line"`
	// Time is empty if the transcript gives none.
	Time string `json:"time"`
	// Source is who wrote the text: "person", "agent", "subagent", "lead", "tool" or "summary".
	Source string `json:"source"`
	// Call is the tool call that the text is the input or the output of.
	Call string `json:"call,omitempty"`
	Text string `json:"text"`
}

// Found is the answer to a search.
type Found struct {
	// Results has the best first.
	Results []Result
	// Unfinished counts the transcripts that there was no time to index in full.
	Unfinished int
	// Busy is set if another process kept the index, so that the results are from what it held already.
	Busy bool
	// Unreadable says why each transcript that was left out could not be read.
	Unreadable []error
}

// In brings the index at path up to date, and searches it. An index that is damaged is built again.
// Searches take turns, so that a long first read holds no other up.
func (s *Search) In(ctx context.Context, path string) (Found, error) {
	r := &run{Search: s, current: map[string]bool{}}
	indexing := ctx
	if s.Patience > 0 {
		var cancel context.CancelFunc
		indexing, cancel = context.WithTimeout(ctx, s.Patience)
		defer cancel()
	}
	err, rebuilt := errTurnOver, false
	for errors.Is(err, errTurnOver) {
		err = inTurn(ctx, path, turnWait, func() error {
			err := using(ctx, path, func(x *index) error { return r.takeTurn(ctx, indexing, x) })
			if damaged(err) && !rebuilt {
				r, rebuilt = &run{Search: s, current: map[string]bool{}}, true
				return cmp.Or(removeIndex(path), errTurnOver)
			}
			return err
		})
	}
	if errors.Is(err, errBusy) {
		// The other process may be in the middle of a write, and then there is nothing to answer from.
		r.Results, r.Busy = []Result{}, true
		_ = open(ctx, path, "ro", func(x *index) error {
			_, err := r.answer(ctx, x)
			return err
		})
		return r.Found, ctx.Err()
	}
	if err != nil && ctx.Err() == nil {
		err = problem.New("the search index %s: %w", path, err).WithHint("make its folder writable, or free space on its disk; the index can be deleted at any time")
	}
	return r.Found, err
}

// A run is how far a search has got.
type run struct {
	*Search
	Found
	// next is the index of the transcript to go on with.
	next int
	// current has the paths of the transcripts whose every byte was compared with the index.
	current map[string]bool
}

// takeTurn goes on with the indexing and, if that ends in this turn, answers.
func (r *run) takeTurn(ctx, indexing context.Context, x *index) error {
	for turnEnds := time.Now().Add(turnLength); r.next < len(r.Transcripts); r.next++ {
		if time.Now().After(turnEnds) {
			return errTurnOver
		}
		if err := r.update(ctx, indexing, x, turnEnds); err != nil {
			return err
		}
	}
	stale, err := r.answer(ctx, x)
	if err != nil {
		return err
	}
	gone, err := x.deleted(ctx)
	if err != nil {
		return err
	}
	return x.forget(append(stale, gone...))
}

// update indexes the next transcript, and notes in the answer if it could not.
func (r *run) update(ctx, indexing context.Context, x *index, turnEnds time.Time) error {
	t := r.Transcripts[r.next]
	// It is opened for each turn, since another search may have indexed what was appended meanwhile.
	file, err := reader.Open(t.Path)
	if err != nil {
		if !textfile.Missing(err) { // a new session has no file until its first prompt
			r.Unreadable = append(r.Unreadable, err)
		}
		return nil
	}
	defer file.Close()
	session, err := x.session(ctx, t)
	if err != nil {
		return err
	}
	// The rest of a project may be gigabytes, so there a file's size and time have to do.
	trusting := r.next > 0 || r.current[t.Path]
	stopped, err := (&writer{session: session, file: file, turnEnds: turnEnds, progress: r.Progress}).update(indexing, x, trusting)
	r.current[t.Path] = r.next == 0 && indexing.Err() == nil
	switch {
	case err != nil || errors.Is(stopped, errTurnOver) || errors.Is(stopped, context.Canceled):
		return cmp.Or(err, stopped)
	case errors.Is(stopped, context.DeadlineExceeded):
		r.Unfinished++
	case stopped != nil:
		r.Unreadable = append(r.Unreadable, fmt.Errorf("reading %s: %w", t.Path, stopped))
	}
	return nil
}

// answer searches what the index holds. It quotes no session that it has not compared with its
// files, and returns those that turned out stale.
func (r *run) answer(ctx context.Context, x *index) (stale []*indexedSession, err error) {
	var sessions []*indexedSession
	for _, t := range r.Transcripts {
		if s, err := x.session(ctx, t); err != nil {
			return nil, err
		} else if s.number != 0 {
			sessions = append(sessions, s)
		}
	}
	for {
		results, err := x.search(ctx, r.Query, r.Limit, sessions)
		if err != nil {
			return nil, err
		}
		i := slices.IndexFunc(sessions, func(s *indexedSession) bool {
			if r.current[s.Path] || !slices.ContainsFunc(results, func(quoted Result) bool { return quoted.SessionID == s.ID }) {
				return false
			}
			r.current[s.Path] = s.stands(ctx)
			return !r.current[s.Path]
		})
		if i < 0 {
			r.Results = results
			return stale, nil
		}
		stale = append(stale, sessions[i])
		sessions = slices.Delete(sessions, i, i+1)
		r.Unfinished = max(r.Unfinished, len(stale))
	}
}
