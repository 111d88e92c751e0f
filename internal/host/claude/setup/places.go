package setup

import (
	"cmp"
	"path/filepath"

	"sessionhealth/internal/host/files"
)

// places are the files of one scope.
type places struct {
	// settings takes the hooks, and private what the host ignores in an untrusted project's shared file.
	settings, private string
	servers           string
	serverKeys        []string
	command           string
}

func placesOf(m *files.Machine, scope string) places {
	dirs := m.Dirs
	dir := filepath.Join(dirs.Project, ".claude")
	p := places{
		settings: filepath.Join(dir, "settings.json"), private: filepath.Join(dir, "settings.local.json"),
		servers: filepath.Join(dirs.Home, ".claude.json"), serverKeys: []string{"mcpServers", name},
	}
	if m.Getenv("CLAUDE_CONFIG_DIR") != "" {
		p.servers = filepath.Join(dirs.Claude, ".claude.json")
	}
	switch scope {
	case files.ScopeProject:
		p.servers = filepath.Join(dirs.Project, ".mcp.json")
	case files.ScopeLocal:
		p.settings, p.serverKeys = p.private, []string{"projects", projectKey(m.Position()), "mcpServers", name}
	case files.ScopeUser:
		dir = dirs.Claude
		p.settings = filepath.Join(dir, "settings.json")
		p.private = p.settings
	}
	p.command = filepath.Join(dir, "commands", name+".md")
	return p
}

// all lists the files.
func (p places) all() []string { return []string{p.settings, p.private, p.servers, p.command} }

// inProject lists the files that come with a clone of the project.
func (p places) inProject(scope string) []string {
	switch scope {
	case files.ScopeProject:
		return p.all()
	case files.ScopeLocal:
		return []string{p.private, p.command}
	}
	return nil
}

// lock takes the locks that Claude Code takes: those of its settings and of .claude.json.
func lock(j *files.Job, p places) {
	j.Lock(p.settings, p.private, placesOf(j.Machine, files.ScopeUser).servers)
}

// projectKey is how .claude.json names a project: by the root of its repository if it has
// one, and for a linked worktree by that of the main one.
func projectKey(at files.Position) string { return filepath.ToSlash(cmp.Or(at.Main, at.Folder)) }
