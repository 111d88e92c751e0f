package store

import (
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"sessionhealth/detect"
	"sessionhealth/internal/plumbing/textfile"
	"sessionhealth/internal/store/notes"
	"sessionhealth/internal/untrusted"
)

// Notes holds the Markdown notes of each session, which a person may edit.
type Notes struct{ s *Store }

// Notes returns that part of the store.
func (s *Store) Notes() Notes { return Notes{s} }

// File returns the path of a session's notes.
func (n Notes) File(session string) string {
	return filepath.Join(n.s.Dirs.Notes, plainName(session)+".md")
}

// Facts returns the FACTS of a session's notes, those that a person added included. If one
// cannot be taken as it stands, the facts come with an error that names its line.
func (n Notes) Facts(session string) ([]string, error) {
	data, _, err := textfile.Read(n.File(session), maxFile)
	if textfile.Missing(err) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	text, _ := plainLines(data)
	return notes.Facts(n.File(session), text)
}

// AddFacts adds the facts that the notes do not hold yet. Each is one clean line.
func (n Notes) AddFacts(session string, facts []string) error {
	if len(facts) == 0 {
		return nil
	}
	return n.edit(session, func(text string) string { return notes.AddFacts(text, facts) })
}

// AddNarrative records one verdict.
func (n Notes) AddNarrative(session string, v *detect.Verdict, now time.Time) error {
	parts := []string{now.UTC().Format("2006-01-02T15:04Z"), fmt.Sprintf("%d/10", v.Score), v.Verdict}
	if v.Boundary != nil {
		parts = append(parts, *v.Boundary)
	}
	line := strings.Join(append(parts, untrusted.Identifier(v.Reasoning, 200)), " · ")
	return n.edit(session, func(text string) string { return notes.AddNarrative(text, line) })
}

func (n Notes) edit(session string, edit func(string) string) error {
	return n.s.locked(n.s.sessionFile(session, "notes.lock"), func() error {
		return rewrite(n.File(session), func(text string) string {
			if strings.TrimSpace(text) == "" {
				text = notes.New(plainName(session))
			}
			return edit(text)
		})
	})
}
