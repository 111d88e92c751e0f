package codex

import (
	"bytes"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"sessionhealth/internal/host"
	"sessionhealth/internal/plumbing/jsonl"
	"sessionhealth/internal/plumbing/repo"
)

const (
	liveFolder    = "sessions"
	archiveFolder = "archived_sessions"
	// metaSize covers a rollout's first line, which may hold the whole system prompt.
	metaSize = 64 << 10
)

// Home implements host.Host.
func (Host) Home(env host.Env) string { return env.Codex }

// Sessions implements host.Host. Rollouts are filed by date, so any may be the project's. A
// thread that was reverted has several, of which the latest stands for it.
func (h Host) Sessions(env host.Env, _ string) (entries []host.Entry) {
	listed := map[string]int{}
	for _, e := range append(host.ListTree(filepath.Join(env.Codex, liveFolder)), host.ListTree(filepath.Join(env.Codex, archiveFolder))...) {
		e.ID, _ = h.SessionID(e.Path)
		if i, found := listed[e.ID]; !found {
			listed[e.ID], entries = len(entries), append(entries, e)
		} else if supersedes(e.Path, entries[i].Path) {
			entries[i] = e
		}
	}
	return entries
}

// supersedes compares two rollouts of a thread by their own ids, which rise with time. Compressing
// or archiving an old one may have touched it since.
func supersedes(path, other string) bool {
	_, id, _ := strings.Cut(host.Stem(path), "_")
	_, otherID, _ := strings.Cut(host.Stem(other), "_")
	return id > otherID
}

// InProject implements host.Host.
func (Host) InProject(path string, project repo.Place) bool {
	if !isRollout(path) {
		return true
	}
	meta := readMeta(path)
	return !meta.Get("source.subagent").Exists() && (project.Main == "" || project.Holds(meta.Get("cwd").Str))
}

// Folders implements host.Host.
func (Host) Folders(host.Env, string) []string { return nil }

// SessionID implements host.Host. After a revert, the thread's id is followed by the rollout's own.
func (Host) SessionID(path string) (string, bool) {
	name := host.Stem(path)
	id, _, _ := strings.Cut(name, "_")
	if !isRollout(path) || len(id) <= host.UUIDSize {
		return name, false
	}
	id = id[len(id)-host.UUIDSize:]
	return id, host.IsUUID(id)
}

func isRollout(path string) bool { return strings.HasPrefix(filepath.Base(path), "rollout-") }

// readMeta returns what a rollout's first line says of its thread.
func readMeta(path string) gjson.Result {
	first, _, _ := bytes.Cut(jsonl.Head(path, metaSize), []byte("\n"))
	return gjson.GetBytes(first, "payload")
}
