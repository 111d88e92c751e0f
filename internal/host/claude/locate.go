package claude

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/tidwall/gjson"

	"sessionhealth/internal/host"
	"sessionhealth/internal/plumbing/jsonl"
	"sessionhealth/internal/plumbing/repo"
)

// Home implements host.Host.
func (Host) Home(env host.Env) string { return env.Claude }

// worktreesSlug follows a project's slug in that of a worktree which the host made.
const worktreesSlug = "--claude-worktrees-"

// Sessions implements host.Host. A session is filed under the folder in which it started, or the
// worktree that it has entered since.
func (h Host) Sessions(env host.Env, project string) (entries []host.Entry) {
	slugs, place := []string{""}, env.Place(project)
	if project != "" {
		slugs = []string{slug(project), slug(place.Given)}
		for _, checkout := range place.Checkouts() {
			slugs = append(slugs, slug(checkout))
		}
	}
	for _, dir := range h.Folders(env, "") {
		name := filepath.Base(dir)
		if slices.ContainsFunc(slugs, func(s string) bool { return s == "" || mayBeWithin(s, name) }) {
			entries = append(entries, listDir(dir)...)
		}
	}
	return entries
}

// mayBeWithin reports whether one slug could be that of another's folder, or of a folder below it.
func mayBeWithin(outer, inner string) bool {
	if len(outer) > longestSlug {
		return strings.HasPrefix(inner, outer[:longestSlug])
	}
	return inner == outer || strings.HasPrefix(inner, outer+"-")
}

// InProject implements host.Host. The slugs of app/v2 and of app-v2 are the same, so for a folder
// below the project's, the transcript has to say where it started.
func (Host) InProject(path string, project repo.Place) bool {
	if project.Main == "" {
		return true
	}
	dir := filepath.Base(filepath.Dir(path))
	if main := slug(project.Main); dir == main || dir == slug(project.Given) || strings.HasPrefix(dir, main+worktreesSlug) {
		return true
	}
	if _, rest, found := bytes.Cut(jsonl.Head(path, 256<<10), []byte(`"cwd":`)); found {
		return project.Holds(gjson.ParseBytes(rest[:min(len(rest), 4096)]).Str)
	}
	return slices.ContainsFunc(project.Checkouts(), func(checkout string) bool { return dir == slug(checkout) })
}

// SessionID implements host.Host.
func (Host) SessionID(path string) (string, bool) {
	id := strings.TrimSuffix(filepath.Base(path), host.Extension)
	return id, host.IsUUID(id)
}

// Folders implements host.Host. It returns every project's if project is empty. They may not
// exist yet.
func (Host) Folders(env host.Env, project string) (dirs []string) {
	root := filepath.Join(env.Claude, "projects")
	if project != "" {
		for _, p := range host.Spellings(project) {
			dirs = append(dirs, filepath.Join(root, slug(p)))
		}
		return dirs
	}
	children, _ := os.ReadDir(root)
	for _, child := range children {
		dirs = append(dirs, filepath.Join(root, child.Name()))
	}
	return dirs
}

const longestSlug = 200

// slug is Claude Code's name for a project's folder. It is computed in JavaScript, over
// UTF-16 code units, and a long one ends in the path's Java-style hash code.
func slug(dir string) string {
	var name []byte
	var hash int32
	for _, u := range utf16.Encode([]rune(dir)) {
		hash = 31*hash + int32(u)
		if ('a' <= u && u <= 'z') || ('A' <= u && u <= 'Z') || ('0' <= u && u <= '9') {
			name = append(name, byte(u))
		} else {
			name = append(name, '-')
		}
	}
	if len(name) <= longestSlug {
		return string(name)
	}
	return string(name[:longestSlug]) + "-" + strconv.FormatInt(max(int64(hash), -int64(hash)), 36)
}

// listDir lists the sessions in a folder. Older clients kept subagents beside them.
func listDir(dir string) (entries []host.Entry) {
	children, _ := os.ReadDir(dir)
	for _, child := range children {
		if e, ok := host.NewEntry(filepath.Join(dir, child.Name()), child); ok && !strings.HasPrefix(child.Name(), "agent-") {
			entries = append(entries, e)
		}
	}
	return entries
}

// subagentPath returns a subagent's transcript. A hook inside one is given the parent's.
func subagentPath(parent, agentID string) string {
	name := "agent-" + agentID + host.Extension
	if filepath.Base(parent) == name {
		return parent
	}
	if parent == "" || strings.ContainsAny(agentID, `/\`) {
		return ""
	}
	dir := subagentsDir(parent)
	direct := filepath.Join(dir, name)
	if _, err := os.Stat(direct); err != nil { // a workflow's agents are a level further down
		for _, e := range host.ListTree(dir) {
			if filepath.Base(e.Path) == name {
				return e.Path
			}
		}
	}
	return direct
}

func subagentsDir(parent string) string {
	return filepath.Join(strings.TrimSuffix(parent, host.Extension), "subagents")
}
