package transcript

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"sessionhealth/internal/textfile"
)

// FindCall returns the Claude Code transcript of a project, a subagent's included, whose
// latest lines hold the tool call with this id.
func (h Homes) FindCall(project, toolUseID string) (path string, found bool) {
	var sessions, subagents []Entry
	for _, dir := range h.ProjectDirs(project) {
		sessions = append(sessions, listDir(dir)...)
	}
	slices.SortFunc(sessions, newestFirst)
	const liveSessions, liveSubagents = 16, 64
	sessions = sessions[:min(len(sessions), liveSessions)]
	for _, s := range sessions {
		subagents = append(subagents, ListTree(subagentsDir(s.Path))...)
	}
	slices.SortFunc(subagents, newestFirst)
	// Subagents first: some clients copy their calls into the parent's progress lines.
	for _, e := range append(subagents[:min(len(subagents), liveSubagents)], sessions...) {
		if sessions[0].Modified.Sub(e.Modified) < time.Hour && afterCall(e.Path, toolUseID) != nil {
			return e.Path, true
		}
	}
	return "", false
}

// UsageLanded reports whether a Codex rollout holds the usage of the reply that made a call.
func UsageLanded(path, callID string) bool {
	rest := afterCall(path, callID)
	return bytes.Contains(rest, []byte(`"token_usage_record"`)) || bytes.Contains(rest, []byte(`"token_count"`))
}

// afterCall returns the end of a transcript from a call's id on, or nil.
func afterCall(path, id string) []byte {
	f, size, err := textfile.Open(path)
	if err != nil {
		return nil
	}
	defer f.Close()
	tail := make([]byte, min(size, 1<<20))
	n, _ := f.ReadAt(tail, size-int64(len(tail)))
	i := bytes.Index(tail[:n], []byte(`"`+id+`"`))
	if i < 0 {
		return nil
	}
	return tail[i:n]
}

// ProcessSession returns the session that a running Claude Code process is in now. Unlike
// the variable that it gives to its children, this follows /clear and --continue.
func (h Homes) ProcessSession(pid int) string {
	text, _, _ := textfile.Read(filepath.Join(h.Claude, "sessions", strconv.Itoa(pid)+".json"), 1<<20)
	return gjson.GetBytes(text, "sessionId").Str
}

// FindSession returns a Claude Code session's transcript, looking in the project first. If
// there is none, path is where the host would write it.
func (h Homes) FindSession(project, id string) (path string, found bool) {
	if strings.ContainsAny(id, `/\`) {
		return "", false
	}
	for _, scope := range []string{project, ""} {
		for _, dir := range h.ProjectDirs(scope) {
			if _, err := os.Stat(filepath.Join(dir, id+extension)); err == nil {
				return filepath.Join(dir, id+extension), true
			}
		}
	}
	return filepath.Join(h.ProjectDirs(project)[0], id+extension), false
}

// FindThread returns the rollout of a Codex thread.
func (h Homes) FindThread(id string) (path string, found bool) {
	if id == "" {
		return "", false
	}
	entries := slices.DeleteFunc(ListTree(filepath.Join(h.Codex, "sessions")), func(e Entry) bool { return e.ID != id })
	if len(entries) == 0 {
		return "", false
	}
	return slices.MinFunc(entries, newestFirst).Path, true
}
