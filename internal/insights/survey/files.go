package survey

import (
	"cmp"
	"os"
	"path"
	"path/filepath"
	"strings"

	"sessionhealth/internal/host"
	hosts "sessionhealth/internal/host/all"
	"sessionhealth/internal/plumbing/textfile"
)

const largestFile = 1 << 20

// fileReader reads the files that a host.Advisor names, each once. One that cannot be read is empty.
func (v *Survey) fileReader() func(project, file string) string {
	texts := map[string]string{}
	return func(project, file string) string {
		path := v.pathOf(project, file)
		if _, known := texts[path]; !known {
			text, _, _ := textfile.Read(path, largestFile)
			texts[path] = string(text)
		}
		return texts[path]
	}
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

// isGone asks that the file's folder is still there. If it is not, the session may have run on another
// machine, or in a worktree that has been removed.
func isGone(folder, file string) bool {
	if !filepath.IsAbs(file) {
		file = filepath.Join(folder, file)
	}
	if _, err := os.Stat(filepath.Dir(file)); err != nil || !filepath.IsAbs(file) {
		return false
	}
	_, err := os.Lstat(file)
	return textfile.Missing(err)
}
