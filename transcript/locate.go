package transcript

import (
	"iter"

	"sessionhealth/config"
	"sessionhealth/internal/host"
	hosts "sessionhealth/internal/host/all"
	"sessionhealth/internal/host/claude"
	"sessionhealth/internal/host/codex"
)

// Homes are the folders in which the hosts keep their files.
type Homes struct {
	Claude, Codex string
}

func (h Homes) env(project string) host.Env {
	return host.Env{Dirs: config.Dirs{Project: project, Claude: h.Claude, Codex: h.Codex}, Getenv: func(string) string { return "" }}
}

// Entry is a transcript on disk.
type Entry = host.Entry

// Sessions yields a project's transcripts, newest first, or every project's if project is empty.
func (h Homes) Sessions(project string) iter.Seq[Entry] {
	return hosts.Sessions(h.env(project), project)
}

// ProjectDirs returns the folders where Claude Code keeps a project's transcripts, or every
// project's if project is empty. They may not exist yet.
func (h Homes) ProjectDirs(project string) []string {
	return claude.Host{}.Folders(h.env(project), project)
}

// FindCall returns the Claude Code transcript of a project, a subagent's included, whose latest
// lines hold the tool call with this id.
func (h Homes) FindCall(project, toolUseID string) (path string, found bool) {
	return claude.Host{}.FindCall(h.env(project), toolUseID)
}

// ProcessSession returns the session that a running Claude Code process is in now.
func (h Homes) ProcessSession(pid int) string { return claude.Host{}.ProcessSession(h.env(""), pid) }

// FindSession returns a Claude Code session's transcript, looking in the project first. If there
// is none, path is where the host would write it.
func (h Homes) FindSession(project, id string) (path string, found bool) {
	return claude.Host{}.FindSession(h.env(project), id)
}

// FindThread returns the rollout of a Codex thread.
func (h Homes) FindThread(id string) (path string, found bool) {
	return codex.Host{}.FindThread(h.env(""), id)
}

// UsageLanded reports whether a Codex rollout holds the usage of the reply that made a call.
func UsageLanded(path, callID string) bool { return codex.UsageLanded(path, callID) }

// ListTree lists the transcripts in a folder and below it.
func ListTree(root string) []Entry { return hosts.ListTree(root) }

// NamedID returns the session id in a transcript's file name, and whether the name is one that a
// host would give.
func NamedID(path string) (id string, genuine bool) { return hosts.SessionID(path) }
