package track

import (
	"slices"
	"strings"

	"sessionhealth/internal/event"
	"sessionhealth/internal/plumbing/bounded"
	"sessionhealth/internal/shell"
	"sessionhealth/internal/untrusted"
	"sessionhealth/internal/wording"
)

const (
	// maxEarly bounds the results that are held for a call whose line comes later.
	maxEarly  = 8
	maxPaths  = 8
	pathLimit = 200
)

func (t *Tracker) findCall(id uint32) *Call {
	for i := len(t.Calls) - 1; i >= 0; i-- {
		if t.Calls[i].HostID == id {
			return &t.Calls[i]
		}
	}
	return nil
}

// FoldCall takes in a call, and reports false if it is known already.
func (t *Tracker) FoldCall(e *event.Event) (isNew bool) {
	id, reply, given := event.Digest(e.ID), event.Digest(e.Reply), shell.InProject(e.Call)
	known := t.findCall(id)
	if known != nil && !reusesID(e, known) {
		if e.FromHook() {
			t.batch.name, t.batch.reply = reply, known.Reply
		}
		return false
	}
	if given.Action == event.ActionOwn || given.Action == event.ActionScript {
		return true
	}
	if reply == t.batch.name {
		reply = t.batch.reply
	}
	c := Call{
		Reply: reply, Result: Result{ID: id, HostID: id, Line: e.Line},
		Tool: given.Tool, Label: given.Label, Action: given.Action, Traits: given.Traits, PlanFile: given.PlanFile,
		Input: event.Narrow(given.Input), Family: event.Narrow(given.Family),
		Time: max(e.Time.Unix(), 0), Signature: event.Narrow(given.Signature), Check: given.Check,
	}
	c.digestChanges(given.Changes)
	c.Discards = c.Action == event.ActionWrite && len(given.Changes) == 0 // a patch that deletes its file
	t.planCall(&c, given)
	if known != nil {
		c.ID += uint32(t.Totals.Calls)
	}
	for _, path := range given.Paths[:min(len(given.Paths), maxPaths)] {
		c.Paths = append(c.Paths, untrusted.Path(path, pathLimit))
	}
	c.Temporary = len(c.Paths) > 0 && !slices.ContainsFunc(given.Paths, func(path string) bool { return !isTemporary(path, given.Dir) })
	if len(c.Paths) > 0 && (c.Edits() || c.Action == event.ActionRead) {
		c.Family = fileID(c.Paths[0])
	}
	if given.Action == event.ActionUpdateTask {
		for _, update := range bounded.Last(given.Tasks, wording.MaxTasks) {
			c.Tasks = append(c.Tasks, event.Task{ID: untrusted.Line(update.ID, 20), Title: untrusted.Line(update.Title, wording.TaskLimit), Done: update.Done})
		}
	}
	for _, o := range t.observers {
		o.CallStarted(&c, e)
	}
	added := t.addCall(c)

	if i := slices.IndexFunc(t.Early, func(a earlyResult) bool { return a.HostID == id }); i >= 0 {
		early := t.Early[i]
		t.Early = slices.Delete(t.Early, i, i+1)
		early.Line = e.Line
		t.recordResult(added, t.settle(added, early.Result, early.reading), nil, e)
	}
	return true
}

// reusesID reports whether a call is a new one that has the id of an older one. Some providers
// number the calls of each reply afresh.
func reusesID(e *event.Event, known *Call) bool {
	if e.FromHook() {
		return false // the transcript will tell
	}
	return !known.Open() && known.Line != 0 && known.Reply != event.Digest(e.Reply)
}

func (t *Tracker) addCall(c Call) *Call {
	t.Totals.Calls++
	c.Seq, c.Turn = t.Totals.Calls, t.Totals.Prompts
	t.Seen.checkEdit(&c)
	t.Calls = bounded.Push(t.Calls, c, t.maxCalls)
	return &t.Calls[len(t.Calls)-1]
}

// closeCalls ends the calls that never got a result, as when the host was killed.
func (t *Tracker) closeCalls() {
	for i := range t.Calls {
		if c := &t.Calls[i]; c.Open() {
			c.Outcome, c.Paths, c.Tasks, c.Plan = event.OutcomeBlocked, nil, nil, nil
		}
	}
}

// isTemporary reports whether a file is under /tmp, and not in the same folder there as the session.
func isTemporary(file, dir string) bool {
	file, dir = strings.ReplaceAll(file, `\`, "/"), strings.ReplaceAll(dir, `\`, "/")
	above, below, found := strings.Cut(file, "/tmp/")
	folder, _, _ := strings.Cut(below, "/")
	return found && !strings.HasPrefix(dir+"/", above+"/tmp/"+folder+"/") && (dir == "" || !strings.HasPrefix(file, dir+"/"))
}

// fileID is equal for the spellings of one path that Windows allows.
func fileID(path string) uint32 {
	if len(path) > 1 && path[1] == ':' {
		path = strings.ToLower(strings.ReplaceAll(path, `\`, "/"))
	}
	return event.Digest(path)
}

func (c *Call) digestChanges(changes []event.Change) {
	for _, change := range changes {
		before, after := strings.TrimSpace(change.Old), strings.TrimSpace(change.New)
		c.Edit, c.Undo = c.Edit+event.Digest(before, after), c.Undo+event.Digest(after, before)
		if !strings.Contains(after, before) {
			c.Removed += event.Digest(before)
		}
	}
}
