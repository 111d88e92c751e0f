package copilot

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/tidwall/gjson"

	"sessionhealth/internal/event"
	"sessionhealth/internal/host"
	"sessionhealth/internal/host/copilot/setup"
	"sessionhealth/internal/plumbing/jsonl"
	"sessionhealth/internal/plumbing/repo"
)

// Each session has a folder in stateFolder, which is named by its id and holds an eventsFile.
const (
	stateFolder = "session-state"
	eventsFile  = "events.jsonl"
	// sessionVariable is given to a session's own server, and to the commands that its agent runs.
	sessionVariable = "COPILOT_AGENT_SESSION_ID"
)

// Home implements host.Host.
func (Host) Home(env host.Env) string { return setup.Home(env.Dirs, env.Getenv) }

// folderOf returns "" for an id that could name any other folder.
func (h Host) folderOf(env host.Env, id string) string {
	if !filepath.IsLocal(id) || filepath.Base(id) != id || id == "." {
		return ""
	}
	return filepath.Join(h.Home(env), stateFolder, id)
}

// Sessions implements host.Host. Any session may be the project's.
func (h Host) Sessions(env host.Env, _ string) (entries []host.Entry) {
	root := filepath.Join(h.Home(env), stateFolder)
	folders, _ := os.ReadDir(root)
	for _, folder := range folders {
		path := filepath.Join(root, folder.Name(), eventsFile)
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
			entries = append(entries, host.Entry{ID: folder.Name(), Path: path, Modified: info.ModTime()})
		}
	}
	return entries
}

// InProject implements host.Host.
func (Host) InProject(path string, project repo.Place) bool {
	if project.Main == "" {
		return true
	}
	const startSize = 16 << 10
	first, _, _ := bytes.Cut(jsonl.Head(path, startSize), []byte("\n"))
	return project.Holds(gjson.GetBytes(first, "data.context.cwd").Str)
}

// Folders implements host.Host.
func (Host) Folders(host.Env, string) []string { return nil }

// SessionID implements host.Host.
func (Host) SessionID(path string) (string, bool) {
	folder := filepath.Dir(path)
	id := filepath.Base(folder)
	return id, filepath.Base(path) == eventsFile && (host.IsUUID(id) || filepath.Base(filepath.Dir(folder)) == stateFolder)
}

// Find implements host.Host. It finds a session whose first lines are still to be written, too.
func (h Host) Find(env host.Env, sessionID, _ string) (path string, found bool) {
	folder := h.folderOf(env, sessionID)
	_, err := os.Stat(folder)
	return filepath.Join(folder, eventsFile), err == nil
}

// SharesFiles implements host.Interleaver.
func (Host) SharesFiles() {}

// Current implements host.Host. A subagent's commands are given an id that no folder has.
func (h Host) Current(env host.Env) (host.Entry, bool) {
	id := env.Getenv(sessionVariable)
	path, found := h.Find(env, id, "")
	return host.Entry{ID: id, Path: path}, found
}

const callWait = time.Second

// Caller implements host.Host. A request does not name its call, but each session has a server of its own.
func (h Host) Caller(ctx context.Context, env host.Env, meta gjson.Result) (path string, found bool) {
	session, found := h.Current(env)
	if !found || !meta.Exists() {
		return "", false
	}
	isOurs := func(call event.Event) bool { return call.Call.Action == event.ActionOwn }
	latest := await(ctx, session.Path, callWait, func(t tail) bool { return slices.ContainsFunc(t.openCalls(anyAgent), isOurs) })
	return session.Path, len(latest) > 0
}
