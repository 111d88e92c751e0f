package config

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"unicode"

	"sessionhealth/internal/plumbing/textfile"
)

func (l *loader) setPath(source, key, text string) {
	field, fix := &l.CheckpointDir, "use a folder inside the project, such as .claude/memory"
	if key == "log_path" {
		field, fix = &l.LogPath, "use a .log file inside the project, such as .claude/session-health.log"
	}
	path := strings.TrimSpace(text)
	for _, prefix := range []string{"$CLAUDE_PROJECT_DIR/", "${CLAUDE_PROJECT_DIR}/"} {
		path = strings.TrimPrefix(path, prefix)
	}
	resolved, err := Confine(l.Dirs.Project, filepath.FromSlash(strings.ReplaceAll(path, `\`, "/")))
	switch {
	case path == "" || strings.ContainsAny(path[:1], "{[") || path == "true" || path == "false":
		err = errors.New("not a path")
	case strings.ContainsFunc(path+l.shown(resolved), unicode.IsControl):
		err = errors.New("which has a line break or another control character in it")
	case err == nil && key == "log_path":
		err = checkLogName(filepath.Base(resolved))
	}
	if l.record(source, key, text, fix, err); err == nil {
		*field = resolved
	}
}

// checkLogName also guards .gitignore, where the log's name becomes a rule that must hide the log
// and do nothing else.
func checkLogName(name string) error {
	switch {
	case !strings.EqualFold(filepath.Ext(name), ".log"):
		return errors.New("which does not lead to a .log file")
	case len(name) == len(".log"):
		return errors.New("which has no name before .log")
	case strings.ContainsAny(name, `*?[\`) || strings.ContainsAny(name[:1], "!#"):
		return errors.New(`whose name git would read as a rule: it starts with ! or #, or has *, ?, [ or \ in it`)
	}
	return nil
}

// The defaults are checked too: a clone can make .claude a link to anywhere.
func (l *loader) defaultPaths() {
	if l.LogPath == "" {
		l.setPath("default", "log_path", ".claude/session-health.log")
	}
	if l.CheckpointDir == "" {
		l.setPath("default", "checkpoint_dir", ".claude/memory")
	}
}

// Confine resolves every link in a path, which need not exist yet, and returns the result
// if it lies inside root and outside any .git folder. A relative path starts at root.
func Confine(root, path string) (string, error) {
	outside := errors.New("which leads outside the project")
	if strings.HasPrefix(path, "~") {
		return "", outside
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(root, path)
	}
	root, err := resolve(root)
	if err == nil {
		path, err = resolve(filepath.Clean(path))
	}
	if err != nil {
		return "", err
	}
	inside, err := filepath.Rel(root, path)
	if err != nil || !filepath.IsLocal(inside) {
		return "", outside
	}
	for part := range strings.SplitSeq(inside, string(filepath.Separator)) {
		// Windows ignores case and trailing dots, and has a short name for the folder.
		if part = strings.ToLower(strings.TrimRight(part, ". ")); part == ".git" || part == "git~1" {
			return "", errors.New("which leads into .git")
		}
	}
	return path, nil
}

func resolve(path string) (string, error) {
	_, err := os.Lstat(path)
	if parent := filepath.Dir(path); textfile.Missing(err) && parent != path {
		resolved, err := resolve(parent)
		return filepath.Join(resolved, filepath.Base(path)), err
	}
	resolved, err := filepath.EvalSymlinks(path)
	if err != nil {
		return "", errors.New("which leads through a broken link or a closed folder")
	}
	return resolved, nil
}

// shown returns a path as the person would write it.
func (s *Settings) shown(path string) string {
	if inside, err := filepath.Rel(s.Dirs.Project, path); err == nil && filepath.IsLocal(inside) {
		return filepath.ToSlash(inside)
	}
	return path
}
