package briefing

import (
	"context"
	"errors"
	"fmt"
	"time"

	"sessionhealth/detect"
	"sessionhealth/internal/brief"
	"sessionhealth/internal/brief/checkpoint"
	"sessionhealth/internal/monitor"
	"sessionhealth/internal/plumbing/problem"
	"sessionhealth/internal/store"
	"sessionhealth/internal/store/notes"
)

// CheckpointRequest is what the agent or the person adds to a checkpoint.
type CheckpointRequest = checkpoint.Request

// CheckpointResult answers save_checkpoint.
type CheckpointResult struct {
	// Path is the memory file in the project, and NotesPath the file that holds the facts.
	Path      string `json:"path"`
	NotesPath string `json:"notes_path"`
	Name      string `json:"name"`
	Saved     Saved  `json:"saved"`
	Advice    string `json:"advice"`
	monitor.Envelope
}

// Saved counts what a checkpoint holds.
type Saved struct {
	Facts      int `json:"facts"`
	Decisions  int `json:"decisions"`
	Pending    int `json:"pending"`
	Unresolved int `json:"unresolved"`
	Files      int `json:"files"`
}

// Checkpoint saves a session's brief, with what the request adds to it.
func Checkpoint(ctx context.Context, m *monitor.Monitor, q monitor.Query, request CheckpointRequest) (*CheckpointResult, error) {
	given, err := request.Brief(notes.FactLimit)
	if err != nil {
		return nil, err
	}
	s, err := m.Open(ctx, q)
	if err != nil {
		return nil, err
	}
	secrets := s.State.Secrets()
	given = given.Hide(secrets)
	name := checkpoint.CleanName(secrets.Hide(request.Name))
	c, path, err := Save(m, s, given, name, checkpoint.ReasonAsked)
	if c != nil && err != nil {
		return nil, fmt.Errorf("reground has the checkpoint, but not every file was written: %w", err)
	} else if err != nil {
		return nil, fmt.Errorf("the checkpoint was not saved: %w", err)
	}
	s.Warn(request.Masked(notes.FactLimit, secrets))
	b := &c.Brief
	r := &CheckpointResult{
		Path: path, NotesPath: m.Store.Notes().File(s.Key()), Name: name, Envelope: s.Envelope,
		Saved:  Saved{len(b.Facts), len(b.Decisions), len(b.Pending), len(b.Unresolved), len(b.Files)},
		Advice: "Saved. Keep working: the brief comes back by itself after a compaction, and reground returns it at any time.",
	}
	if name != "" {
		r.Advice = fmt.Sprintf("Saved. In any later session of this project, call reground with name %q.", name)
	}
	return r, nil
}

// Save writes a checkpoint to our store, the notes and the memory file. The checkpoint is
// not nil if our store has it, even if there is an error.
func Save(m *monitor.Monitor, s *monitor.Session, given detect.Brief, name, reason string) (c *store.Checkpoint, memoryFile string, err error) {
	unlock, err := m.Store.Checkpoints().Lock()
	if err != nil {
		return nil, "", err
	}
	defer unlock()
	ref, now := &s.Envelope.Session, time.Now()
	derived := s.Brief().Hide(s.State.Secrets())
	originsErr := noteOrigins(m, s, &derived, &given)
	notesErr := m.Store.Notes().AddFacts(s.Key(), append(derived.Facts, given.Facts...))
	if notesErr == nil {
		given.Facts = nil // they come back from the notes, in their order
	}

	c = &store.Checkpoint{Time: now.UTC().Truncate(time.Second), SessionID: ref.ID, Name: name}
	slots := []store.Slot{m.Store.Checkpoints().Session(s.Key())}
	if before, _ := slots[0].Load(); before != nil {
		c.Given = before.Given
	}
	if name == "" {
		c.Given = c.Given.Update(given)
		c.Brief = materialWith(m, s, c.Given).Brief.Merge(detect.Brief{Facts: given.Facts})
	} else {
		c.Brief, c.Given = materialWith(m, s, c.Given).Brief.Thread(given), given
		slots[0] = m.Store.Checkpoints().Thread(name)
	}
	if checkpoint.BecomesLatest(s.Session, reason, ref.AgentID != "") {
		slots = append(slots, m.Store.Checkpoints().Latest())
	}
	for _, slot := range slots {
		if err := slot.Save(*c); err != nil {
			return nil, "", err
		}
	}
	if m.Settings.CheckpointDir == "" {
		return c, "", problem.New(".claude/memory leads outside the project").WithHint("remove the link, or set checkpoint_dir")
	}
	about := fmt.Sprintf("%s, session %s, %s", c.Time.Format(time.RFC3339), store.LogID(s.Key()), reason)
	memoryFile, err = m.Store.Checkpoints().AppendMemory(m.Settings.CheckpointDir, now, brief.ForMemory(&c.Brief, s.Pressure().Percent, name, about))
	return c, memoryFile, errors.Join(originsErr, notesErr, err)
}

func noteOrigins(m *monitor.Monitor, s *monitor.Session, derived, given *detect.Brief) error {
	origins, err := m.Store.Checkpoints().Origins(s.Key())
	if err == nil && origins.Note(s.Session, derived, given) {
		err = m.Store.Checkpoints().SaveOrigins(s.Key(), origins)
	}
	return err
}
