package config

import (
	"path/filepath"
	"slices"

	"sessionhealth/internal/plumbing/jsonfile"
	"sessionhealth/internal/plumbing/problem"
	"sessionhealth/internal/plumbing/textfile"
)

// SwitchPattern turns a pattern on or off in the project's session-health.json, and
// returns the pattern's proper name. The rest of the file stays as it is.
func SwitchPattern(dirs Dirs, patterns []string, name string, on bool) (string, error) {
	dirs.Project = nearestWith(dirs.settingsFolders(), ".claude", mainFile) // its file has the last word
	pattern, known := match(name, patterns)
	if !known {
		return "", problem.New("%q is no pattern", name).WithHint("%s", suggest(name, patterns, "`session-health patterns` lists them"))
	}
	file := filepath.Join(".claude", mainFile)
	snapshot, err := textfile.Take(filepath.Join(dirs.Project, file), maxFileSize)
	if err != nil {
		return "", problem.New("%w", err).WithHint("fix the file first; it was left as it is")
	}
	if _, err := Confine(dirs.Project, snapshot.Target); err != nil {
		return "", problem.New("cannot write %s, %w", file, err).WithHint("replace the link with a real file or folder")
	}
	doc, err := jsonfile.Parse(snapshot.Target, snapshot.Data, jsonfile.Lenient)
	if err != nil {
		return "", problem.New("%w", err).WithHint("fix the file first; it was left as it is")
	}
	// A list in the project replaces the user's, so start from the one in force.
	s := Defaults()
	l := loader{Settings: &s, patterns: patterns}
	l.readFile(filepath.Join(dirs.Claude, mainFile), l.readMain)
	l.readMain(file, doc.Root())

	disabled := slices.DeleteFunc(append([]string{}, l.disabled...), func(n string) bool { return n == pattern })
	if !on {
		disabled = append(disabled, pattern)
	} else if l.enabled != nil && !slices.Contains(l.enabled, pattern) {
		l.writeList(doc.Root(), "enabled_patterns", append(l.enabled, pattern))
	}
	if !slices.Equal(disabled, l.disabled) {
		l.writeList(doc.Root(), "disabled_patterns", disabled)
	}
	if err := snapshot.Replace(doc.Bytes(), 0o600); err != nil {
		return "", problem.New("cannot write %s: %w", file, err).WithHint("make %s writable, and run this again", filepath.Dir(snapshot.Target))
	}
	return pattern, nil
}

// writeList makes a key list these patterns. It adds and removes single names, so that the key,
// the other names and the comments between them stay as the person typed them.
func (l *loader) writeList(object jsonfile.Node, key string, names []string) {
	for _, m := range object.Members() {
		if spelling(m.Key) == spelling(key) {
			key = m.Key
		}
	}
	list := object.Get(key)
	if !list.IsArray() {
		object.Set(key, names)
		return
	}
	var listed []string
	list.DeleteElements(func(element jsonfile.Node) bool {
		name, known := match(element.Text(), l.patterns)
		listed = append(listed, name)
		return known && !slices.Contains(names, name)
	})
	for _, name := range names {
		if !slices.Contains(listed, name) {
			list.Append(name)
		}
	}
}
