package config

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"sessionhealth/internal/jsonfile"
	"sessionhealth/internal/textfile"
)

// SwitchPattern turns a pattern on or off in the project's session-health.json, and
// returns the pattern's proper name. The rest of the file stays as it is.
func SwitchPattern(dirs Dirs, patterns []string, name string, on bool) (string, error) {
	pattern, known := match(name, patterns)
	if !known {
		return "", fmt.Errorf("%q is no pattern\nhint: %s", name, suggest(name, patterns, "`session-health patterns` lists them"))
	}
	file := filepath.Join(".claude", mainFile)
	path, err := Confine(dirs.Project, file)
	if err != nil {
		return "", fmt.Errorf("cannot write %s, %w\nhint: replace the link with a real file or folder", file, err)
	}
	doc, err := jsonfile.Load(path, maxFileSize, jsonfile.Lenient)
	if err != nil {
		return "", fmt.Errorf("%w\nhint: mend the file first; it was left as it is", err)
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
		setKey(doc.Root(), "enabled_patterns", append(l.enabled, pattern))
	}
	if !slices.Equal(disabled, l.disabled) {
		setKey(doc.Root(), "disabled_patterns", disabled)
	}
	if err = os.MkdirAll(filepath.Dir(path), 0o700); err == nil {
		err = textfile.Replace(path, doc.Bytes(), 0o600)
	}
	if err != nil {
		return "", fmt.Errorf("%w\nhint: make %s writable", err, filepath.Dir(path))
	}
	return pattern, nil
}

// setKey keeps the key as the person spelled it.
func setKey(object jsonfile.Node, key string, names []string) {
	for _, m := range object.Members() {
		if spelling(m.Key) == spelling(key) {
			key = m.Key
		}
	}
	object.Set(key, names)
}
