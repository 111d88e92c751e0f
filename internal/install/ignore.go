package install

import (
	"os"
	"path/filepath"
	"strings"

	"sessionhealth/config"
	"sessionhealth/internal/store"
	"sessionhealth/internal/textfile"
	"sessionhealth/transcript"
)

// ignored returns the .gitignore files to write, each with the patterns for it.
func (j *job) ignored() (paths []string, patterns map[string][]string) {
	patterns = map[string][]string{}
	add := func(dir, pattern string) {
		if path, err := config.Confine(j.Settings.Dirs.Project, filepath.Join(dir, ".gitignore")); err == nil && filepath.Base(path) == ".gitignore" {
			if patterns[path] == nil {
				paths = append(paths, path)
			}
			patterns[path] = append(patterns[path], pattern)
		}
	}
	if log := j.Settings.LogPath; log != "" {
		add(filepath.Dir(log), store.LogGlob(log))
	}
	if j.Host == transcript.HostClaude {
		add(".claude", "settings.local.json")
	}
	return paths, patterns
}

// ignoreMark comes before each line that is added to someone else's .gitignore.
const ignoreMark = "# " + name

// ignoreOurFiles keeps the log and the private settings out of `git status`.
func (j *job) ignoreOurFiles() {
	paths, patterns := j.ignored()
	for _, path := range paths {
		text, encoding := j.text(path)
		newline := textfile.Newline([]byte(text))
		if text == "" && !sameFile(filepath.Dir(path), j.Settings.Dirs.Project) {
			text = store.IgnoreHeader
		}
		for _, pattern := range patterns[path] {
			if !strings.Contains(newline+text+newline, newline+pattern+newline) {
				if text != "" && !strings.HasSuffix(text, "\n") {
					text += newline
				}
				text += ignoreMark + newline + pattern + newline
			}
		}
		j.put(path, encoding.Encode([]byte(text)))
	}
}

// unignoreOurFiles takes the patterns out again, unless there is a log that they still hide.
func (j *job) unignoreOurFiles() {
	if _, err := os.Stat(j.Settings.LogPath); err == nil {
		return
	}
	paths, patterns := j.ignored()
	for _, path := range paths {
		before, encoding := j.text(path)
		text, newline := before, textfile.Newline([]byte(before))
		for _, pattern := range patterns[path] {
			text = strings.Replace(text, ignoreMark+newline+pattern+newline, "", 1)
		}
		switch text {
		case before:
		case "", store.IgnoreHeader:
			j.put(path, nil)
		default:
			j.put(path, encoding.Encode([]byte(text)))
		}
	}
}
