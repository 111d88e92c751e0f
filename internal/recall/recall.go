package recall

import (
	"context"
	"errors"
	"fmt"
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
	// Source is who wrote the text: "person", "agent", "subagent", "tool" or "summary".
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
	// Unreadable says why each transcript that was left out could not be read.
	Unreadable []error
}

// In brings the index at path up to date, and searches it. An index that is damaged is built
// again. The caller must keep other processes away from the file meanwhile.
func (s *Search) In(ctx context.Context, path string) (Found, error) {
	found, err := s.attempt(ctx, path)
	if damaged(err) {
		if err = removeIndex(path); err == nil {
			found, err = s.attempt(ctx, path)
		}
	}
	if err != nil && ctx.Err() == nil {
		err = problem.New("the search index %s: %w", path, err).WithHint("make its folder writable, or free space on its disk; the index can be deleted at any time")
	}
	return found, err
}

func (s *Search) attempt(ctx context.Context, path string) (found Found, err error) {
	x, err := openIndex(ctx, path)
	if err != nil {
		return found, err
	}
	defer x.db.Close()
	if err := x.forgetDeleted(ctx); err != nil {
		return found, err
	}
	sessions, err := s.update(ctx, x, &found)
	if err != nil {
		return found, err
	}
	found.Results, err = x.search(ctx, s.Query, s.Limit, sessions)
	return found, err
}

// update indexes the transcripts, and notes in found those that it could not.
func (s *Search) update(ctx context.Context, x *index, found *Found) (sessions []*indexedSession, err error) {
	if s.Patience > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, s.Patience)
		defer cancel()
	}
	for _, t := range s.Transcripts {
		file, err := reader.Open(t.Path)
		if textfile.Missing(err) {
			continue // a new session has no file until its first prompt
		} else if err != nil {
			found.Unreadable = append(found.Unreadable, err)
			continue
		}
		session, err := x.update(ctx, t, file, s.Progress)
		file.Close()
		switch {
		case session == nil:
			return nil, err
		case errors.Is(err, context.Canceled):
			return nil, err
		case errors.Is(err, context.DeadlineExceeded):
			found.Unfinished++
		case err != nil:
			found.Unreadable = append(found.Unreadable, fmt.Errorf("reading %s: %w", t.Path, err))
		}
		sessions = append(sessions, session)
	}
	return sessions, nil
}
