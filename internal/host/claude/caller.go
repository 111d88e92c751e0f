package claude

import (
	"bytes"
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"sessionhealth/internal/host"
	"sessionhealth/internal/plumbing/textfile"
)

// callWait covers a call that starts while its reply is still streaming: the line is written
// only when the whole reply ends.
const callWait = 3 * time.Second

// Caller implements host.Host.
func (h Host) Caller(ctx context.Context, env host.Env, meta gjson.Result) (path string, found bool) {
	if id := meta.Get("claudecode/toolUseId").Str; id != "" {
		host.Poll(ctx, callWait, func() bool {
			path, found = h.FindCall(env, id)
			return found && replyLanded(path, id)
		})
	}
	return path, found
}

// replyLanded reports whether a transcript holds the reply that made a call. Newer clients note
// the start of a call at once, ahead of the lines that they have yet to write.
func replyLanded(path, id string) bool {
	tail, quoted := host.Tail(path), `"`+id+`"`
	return bytes.Count(tail, []byte(quoted)) > bytes.Count(tail, []byte(`"toolUseId":`+quoted))
}

// Current implements host.Host.
func (h Host) Current(env host.Env) (host.Entry, bool) {
	// A command that the agent runs has a shell for its parent, and is told the client's pid.
	client, _ := strconv.Atoi(env.Getenv("CLAUDE_PID"))
	current := cmp.Or(h.ProcessSession(env, os.Getppid()), h.ProcessSession(env, client))
	id := cmp.Or(current, env.Getenv("CLAUDE_CODE_SESSION_ID"))
	if id == "" {
		return host.Entry{}, false
	}
	// The variable is stale after /clear, and wrong from the start with --continue.
	path, found := h.FindSession(env, id)
	return host.Entry{ID: id, Path: path}, found || current != "" && path != ""
}

// Terminal implements host.TerminalNamer.
func (Host) Terminal(env host.Env) string { return env.Getenv("CLAUDE_PID") }

// FindCall returns the Claude Code transcript of a project, a subagent's included, whose
// latest lines hold the tool call with this id.
func (h Host) FindCall(env host.Env, toolUseID string) (path string, found bool) {
	sessions := h.Sessions(env, env.Project)
	// A hook can make a worktree anywhere, and the transcript then follows.
	if current, found := h.Current(env); found && !slices.ContainsFunc(sessions, func(e host.Entry) bool { return e.Path == current.Path }) {
		if info, err := os.Stat(current.Path); err == nil {
			current.Modified = info.ModTime()
			sessions = append(sessions, current)
		}
	}
	var subagents []host.Entry
	slices.SortFunc(sessions, host.NewestFirst)
	const liveSessions, liveSubagents = 16, 64
	sessions = sessions[:min(len(sessions), liveSessions)]
	for _, s := range sessions {
		subagents = append(subagents, host.ListTree(subagentsDir(s.Path))...)
	}
	slices.SortFunc(subagents, host.NewestFirst)
	// Subagents first: some clients copy their calls into the parent's progress lines.
	for _, e := range append(subagents[:min(len(subagents), liveSubagents)], sessions...) {
		if sessions[0].Modified.Sub(e.Modified) < time.Hour && host.AfterCall(e.Path, toolUseID) != nil {
			return e.Path, true
		}
	}
	return "", false
}

// ProcessSession returns the session that a running Claude Code process is in now. Unlike
// the variable that it gives to its children, this follows /clear and --continue.
func (Host) ProcessSession(env host.Env, pid int) string {
	text, _, _ := textfile.Read(filepath.Join(env.Claude, "sessions", strconv.Itoa(pid)+".json"), 1<<20)
	return gjson.GetBytes(text, "sessionId").Str
}

// Find implements host.Host.
func (h Host) Find(env host.Env, sessionID, agentID string) (path string, found bool) {
	if path, found = h.FindSession(env, sessionID); !found || agentID == "" {
		return path, found
	}
	path = subagentPath(path, agentID)
	_, err := os.Stat(path)
	return path, err == nil
}

// FindSession returns a Claude Code session's transcript, looking in the project first. If
// there is none, path is where the host would write it.
func (h Host) FindSession(env host.Env, id string) (path string, found bool) {
	if strings.ContainsAny(id, `/\`) {
		return "", false
	}
	for _, scope := range []string{cmp.Or(env.Folder, env.Project), ""} {
		for _, dir := range h.Folders(env, scope) {
			if _, err := os.Stat(filepath.Join(dir, id+host.Extension)); err == nil {
				return filepath.Join(dir, id+host.Extension), true
			}
		}
	}
	return filepath.Join(h.Folders(env, cmp.Or(env.Folder, env.Project))[0], id+host.Extension), false
}
