package source

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"

	"sessionhealth/internal/host"
	hosts "sessionhealth/internal/host/all"
	"sessionhealth/internal/plumbing/problem"
	"sessionhealth/internal/plumbing/textfile"
	"sessionhealth/internal/reader"
	"sessionhealth/internal/untrusted"
)

// Read opens a transcript for use, which moves the cursor. It then checks that the file was
// one, and completes ref from what the file says.
func (f Finder) Read(ref *Ref, cursor *reader.Cursor, use func(*reader.File) error) error {
	defer ref.Identify(cursor)
	shown := func() string { return untrusted.Path(ref.TranscriptPath, 500) }
	const hint = "give the .jsonl transcript of a %s session; `session-health sessions --all` lists them"
	file, err := reader.OpenWith(ref.TranscriptPath, f.Sizes)
	if textfile.Missing(err) && f.findMoved(ref) {
		file, err = reader.OpenWith(ref.TranscriptPath, f.Sizes)
	}
	if textfile.Missing(err) && ref.MayBeNew {
		return nil
	} else if err != nil {
		if pathErr := (*fs.PathError)(nil); errors.As(err, &pathErr) {
			err = pathErr.Err
		}
		return problem.New("cannot read %s: %w", shown(), err).WithHint(hint, hosts.Titles())
	}
	defer file.Close()
	if _, shares := hosts.Named(ref.Host).(host.Interleaver); shares {
		file.OnlyAgent(ref.AgentID)
	}
	switch err = use(file); {
	case err != nil:
		return fmt.Errorf("reading %s: %w", shown(), err)
	case cursor.Known > 0, ref.MayBeNew && cursor.Skipped == 0:
		return nil
	case file.Size() == 0:
		return problem.New("%s is empty, so it is not a transcript", shown()).WithHint(hint, hosts.Titles())
	}
	return problem.New("%s is not a transcript: none of its lines is one that %s writes", shown(), hosts.Titles()).WithHint(hint, hosts.Titles())
}

// findMoved looks by its id for a transcript that is not where a hook was told, as happens when a
// session enters or leaves a worktree.
func (f Finder) findMoved(ref *Ref) bool {
	if ref.Host == "" || ref.TranscriptPath == "" || ref.ID == "" {
		return false
	}
	path, found := hosts.Named(ref.Host).Find(f.Env, ref.ID, ref.AgentID)
	if found {
		ref.TranscriptPath = path
	}
	return found
}

// Identify takes the id from the file's name, as the host does, unless the file was renamed.
func (r *Ref) Identify(c *reader.Cursor) {
	named, genuine := hosts.SessionID(r.TranscriptPath)
	if !genuine {
		named = cmp.Or(c.SessionID, named)
	}
	r.ID, r.AgentID = untrusted.Identifier(cmp.Or(r.ID, named), 200), untrusted.Identifier(cmp.Or(r.AgentID, c.AgentID), 100)
}
