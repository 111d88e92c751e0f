package install

import (
	"os"
	"path/filepath"
	"strings"

	"sessionhealth/config"
	"sessionhealth/internal/host/files"
	"sessionhealth/internal/plumbing/textfile"
	"sessionhealth/internal/store"
)

// ignored returns the .gitignore files to write, each with the patterns for it.
func (i *Installer) ignored(log string, private []string) (paths []string, patterns map[string][]string) {
	patterns = map[string][]string{}
	add := func(root, dir, pattern string) {
		if path, err := config.Confine(root, filepath.Join(dir, ".gitignore")); err == nil && filepath.Base(path) == ".gitignore" {
			if patterns[path] == nil {
				paths = append(paths, path)
			}
			patterns[path] = append(patterns[path], pattern)
		}
	}
	if log != "" {
		add(i.Settings.Dirs.Project, filepath.Dir(log), store.LogGlob(log))
	}
	for _, file := range private {
		add(i.Folder, filepath.Dir(file), filepath.Base(file))
	}
	return paths, patterns
}

// ignoreMark comes before each line that is added to someone else's .gitignore.
const ignoreMark = "# " + files.Name

// ignoreOurFiles keeps the log and the private settings out of `git status`.
func (i *Installer) ignoreOurFiles(j *files.Job) {
	paths, patterns := i.ignored(i.Settings.LogPath, about(j.Host).Private)
	for _, path := range paths {
		text, encoding := j.Text(path)
		newline := textfile.Newline([]byte(text))
		if text == "" && !files.SameFile(filepath.Dir(path), i.Settings.Dirs.Project) {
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
		j.Put(path, encoding.Encode([]byte(text)))
	}
}

// unignoreOurFiles takes the patterns out again, unless there is a log that they still hide, or
// another install in the project needs them.
func (i *Installer) unignoreOurFiles(j *files.Job) {
	if _, err := os.Stat(i.Settings.LogPath); err == nil {
		return
	}
	log, private := i.Settings.LogPath, about(j.Host).Private
	for _, r := range registrations(j.Machine) {
		leaving := r.Host == j.Host && r.Scope == j.Scope
		if leaving || r.Scope == files.ScopeUser || r.Server == "" || r.From != "" {
			continue
		}
		log = ""
		if r.Host == j.Host {
			private = nil
		}
	}
	paths, patterns := i.ignored(log, private)
	for _, path := range paths {
		before, encoding := j.Text(path)
		text, newline := before, textfile.Newline([]byte(before))
		for _, pattern := range patterns[path] {
			text = strings.Replace(text, ignoreMark+newline+pattern+newline, "", 1)
		}
		switch text {
		case before:
		case "", store.IgnoreHeader:
			j.Put(path, nil)
		default:
			j.Put(path, encoding.Encode([]byte(text)))
		}
	}
}
