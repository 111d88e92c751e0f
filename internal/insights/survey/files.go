package survey

import (
	"cmp"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"sessionhealth/internal/host"
	hosts "sessionhealth/internal/host/all"
	"sessionhealth/internal/plumbing/repo"
	"sessionhealth/internal/plumbing/textfile"
)

const largestFile = 1 << 20

// files reads the files that a host.Advisor names, each once.
type files struct {
	*Survey
	texts map[string]string
}

// read returns nothing for a file that cannot be read.
func (f *files) read(project, file string) string {
	path := f.pathOf(project, file)
	if _, known := f.texts[path]; !known {
		text, _, _ := textfile.Read(path, largestFile)
		f.texts[path] = string(text)
	}
	return f.texts[path]
}

// instructions follows a word such as @docs/rules.md, as Claude Code does, but only to Markdown below
// the same top folder.
func (f *files) instructions(project string, patterns []string) (names []string) {
	const most = 24
	add := func(name string) {
		if len(names) < most && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	for _, pattern := range patterns {
		top := topOf(pattern) + "/"
		found, _ := fs.Glob(os.DirFS(f.pathOf(project, top)), strings.TrimPrefix(pattern, top))
		for _, name := range found {
			add(path.Join(top, name))
		}
	}
	for i := 0; i < len(names); i++ {
		for word := range strings.FieldsSeq(f.read(project, names[i])) {
			taken, marked := strings.CutPrefix(strings.TrimRight(word, ".,;:)"), "@")
			name := path.Join(path.Dir(names[i]), taken)
			if marked && path.Ext(name) == ".md" && filepath.IsLocal(name) && !path.IsAbs(taken) && topOf(name) == topOf(names[i]) {
				add(name)
			}
		}
	}
	return names
}

// topOf gives a host's folder, such as ~/.claude, or else the project's.
func topOf(name string) string {
	if inHome, found := strings.CutPrefix(name, "~/"); found {
		folder, _, _ := strings.Cut(inHome, "/")
		return "~/" + folder
	}
	return "."
}

func (v *Survey) pathOf(project, file string) string {
	for _, h := range hosts.All {
		if advisor, ok := h.(host.Advisor); ok {
			if inHome, found := strings.CutPrefix(file, path.Dir(advisor.InstructionsFile(true))+"/"); found {
				return filepath.Join(h.Home(v.Env), inHome)
			}
		}
	}
	return filepath.Join(cmp.Or(project, v.Settings.Dirs.Project), file)
}

// isGone asks that the session's folder, or else the file's, is still there. If it is not, the session
// may have run on another machine, or in a worktree that has been removed. A relative name may have
// been meant from a subfolder, so for that it must be the file's.
func isGone(folder, file string) bool {
	there := folder
	if !filepath.IsAbs(file) {
		file = filepath.Join(folder, file)
		there = filepath.Dir(file)
	} else if !repo.Within(folder, file) {
		there = filepath.Dir(file)
	}
	if _, err := os.Stat(there); err != nil || !filepath.IsAbs(file) {
		return false
	}
	_, err := os.Lstat(file)
	return textfile.Missing(err)
}
