package transcript

import (
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf16"

	"github.com/tidwall/gjson"

	"sessionhealth/internal/textfile"
)

const (
	extension = ".jsonl"
	uuidSize  = 36
)

// Homes are the folders in which the hosts keep their files.
type Homes struct {
	Claude, Codex string
}

// Entry is a transcript on disk.
type Entry struct {
	ID       string
	Path     string
	Modified time.Time
}

// Sessions yields a project's transcripts, newest first, or every project's if project is
// empty. It opens no Claude Code transcript, and only the Codex rollouts that it reaches.
func (h Homes) Sessions(project string) iter.Seq[Entry] {
	var entries []Entry
	for _, dir := range h.ProjectDirs(project) {
		entries = append(entries, listDir(dir)...)
	}
	entries = append(entries, ListTree(filepath.Join(h.Codex, "sessions"))...)
	slices.SortStableFunc(entries, newestFirst)
	return func(yield func(Entry) bool) {
		for _, e := range entries {
			foreign := project != "" && isRollout(e.Path) && !slices.Contains(spellings(project), rolloutDir(e.Path))
			if !foreign && !yield(e) {
				return
			}
		}
	}
}

func newestFirst(a, b Entry) int { return b.Modified.Compare(a.Modified) }

// ProjectDirs returns the folders where Claude Code keeps a project's transcripts, or
// every project's if project is empty. They may not exist yet.
func (h Homes) ProjectDirs(project string) (dirs []string) {
	root := filepath.Join(h.Claude, "projects")
	if project != "" {
		for _, p := range spellings(project) {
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

// spellings returns a folder's real path, and the path as given if that differs.
func spellings(dir string) []string {
	if resolved, err := filepath.EvalSymlinks(dir); err == nil && resolved != dir {
		return []string{resolved, dir}
	}
	return []string{dir}
}

// slug is Claude Code's name for a project's folder. It is computed in JavaScript, over
// UTF-16 code units, and a long one ends in the path's Java-style hash code.
func slug(dir string) string {
	const longest = 200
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
	if len(name) <= longest {
		return string(name)
	}
	return string(name[:longest]) + "-" + strconv.FormatInt(max(int64(hash), -int64(hash)), 36)
}

// listDir lists the sessions in a folder. Older clients kept subagents beside them.
func listDir(dir string) (entries []Entry) {
	children, _ := os.ReadDir(dir)
	for _, child := range children {
		if e, ok := entry(filepath.Join(dir, child.Name()), child); ok && !strings.HasPrefix(child.Name(), "agent-") {
			entries = append(entries, e)
		}
	}
	return entries
}

// ListTree lists the transcripts in a folder and below it.
func ListTree(root string) (entries []Entry) {
	_ = filepath.WalkDir(root+string(filepath.Separator), func(path string, d fs.DirEntry, _ error) error {
		if e, ok := entry(path, d); ok {
			entries = append(entries, e)
		}
		return nil
	})
	return entries
}

func entry(path string, d fs.DirEntry) (Entry, bool) {
	if d == nil || !d.Type().IsRegular() || !strings.HasSuffix(path, extension) {
		return Entry{}, false
	}
	info, err := d.Info()
	if err != nil {
		return Entry{}, false
	}
	id, _ := NamedID(path)
	return Entry{ID: id, Path: path, Modified: info.ModTime()}, true
}

// NamedID returns the session id in a transcript's file name, and whether the name is one
// that a host would give.
func NamedID(path string) (id string, genuine bool) {
	id = strings.TrimSuffix(filepath.Base(path), extension)
	if isRollout(path) && len(id) > uuidSize {
		id = id[len(id)-uuidSize:]
	}
	return id, len(id) == uuidSize && strings.Count(id, "-") == 4
}

func isRollout(path string) bool { return strings.HasPrefix(filepath.Base(path), "rollout-") }

// rolloutDir returns the folder in which a Codex session was started.
func rolloutDir(path string) string {
	f, _, err := textfile.Open(path)
	if err != nil {
		return ""
	}
	defer f.Close()
	head := make([]byte, 64<<10)
	n, _ := f.ReadAt(head, 0)
	return gjson.GetBytes(head[:n], "payload.cwd").Str
}

// subagentPath returns a subagent's transcript. A hook inside one is given the parent's.
func subagentPath(parent, agentID string) string {
	name := "agent-" + agentID + extension
	if isRollout(parent) || filepath.Base(parent) == name {
		return parent
	}
	if parent == "" || strings.ContainsAny(agentID, `/\`) {
		return ""
	}
	dir := subagentsDir(parent)
	direct := filepath.Join(dir, name)
	if _, err := os.Stat(direct); err != nil { // a workflow's agents are a level further down
		for _, e := range ListTree(dir) {
			if filepath.Base(e.Path) == name {
				return e.Path
			}
		}
	}
	return direct
}

func subagentsDir(parent string) string {
	return filepath.Join(strings.TrimSuffix(parent, extension), "subagents")
}
