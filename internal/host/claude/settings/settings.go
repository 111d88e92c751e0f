// Package settings reads those of Claude Code's own settings that move the window or the
// compaction, and resolves them as the host does. It imports no other part of the adapter, so
// that package config can use it.
package settings

import (
	"cmp"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"sessionhealth/internal/plumbing/textfile"
)

const maxFileSize = 1 << 20

// Settings are the values that hold once every file and variable has had its say.
type Settings struct {
	Model                    string
	Disable1M, NoAutoCompact bool
	MaxContext               int
	// ModelWindows overrides CompactWindow for one model each. An entry of 0 stands for "auto".
	CompactWindow  int
	ModelWindows   map[string]int
	CompactPercent int

	// variables holds the `env` settings. The host passes them to hooks and servers, but not to
	// the person's shell.
	variables map[string]string
}

func readFiles(home string, ofProject ...string) Settings {
	s := Settings{variables: map[string]string{}}
	for _, path := range slices.Concat([]string{filepath.Join(home, "settings.json")}, ofProject, []string{managedFile()}) {
		if text, _, err := textfile.Read(path, maxFileSize); err == nil {
			s.apply(gjson.ParseBytes(text))
		}
	}
	return s
}

func projectFiles(project, start string) []string {
	return slices.Compact([]string{
		filepath.Join(start, ".claude", "settings.json"),
		filepath.Join(project, ".claude", "settings.local.json"),
		filepath.Join(start, ".claude", "settings.local.json"),
	})
}

// Variables returns the `env` settings that hold outside any project, and those that hold in one.
func Variables(home, project, start string) (own, inProject map[string]string) {
	return readFiles(home).variables, readFiles(home, projectFiles(project, start)...).variables
}

// Read returns the settings for a session, given the host's own folder, the project's main checkout
// and the folder in which the session started.
func Read(home, project, start string, getenv func(string) string) Settings {
	s := readFiles(home, projectFiles(project, start)...)
	variable := func(name string) string { return strings.TrimSpace(cmp.Or(getenv(name), s.variables[name])) }
	isOn := func(name string) bool {
		return slices.Contains([]string{"1", "true", "yes", "on"}, strings.ToLower(variable(name)))
	}
	s.Model = cmp.Or(variable("ANTHROPIC_MODEL"), s.Model)
	s.Disable1M = isOn("CLAUDE_CODE_DISABLE_1M_CONTEXT")
	s.MaxContext = positive(variable("CLAUDE_CODE_MAX_CONTEXT_TOKENS"))
	s.NoAutoCompact = s.NoAutoCompact || isOn("DISABLE_AUTO_COMPACT") || isOn("DISABLE_COMPACT")
	if window := positive(variable("CLAUDE_CODE_AUTO_COMPACT_WINDOW")); window > 0 {
		s.CompactWindow, s.ModelWindows = window, nil
	}
	s.CompactPercent = min(positive(variable("CLAUDE_AUTOCOMPACT_PCT_OVERRIDE")), 100)
	return s
}

// managedFile holds an organisation's settings, which beat all others.
func managedFile() string {
	switch runtime.GOOS {
	case "darwin":
		return "/Library/Application Support/ClaudeCode/managed-settings.json"
	case "windows":
		return `C:\Program Files\ClaudeCode\managed-settings.json`
	}
	return "/etc/claude-code/managed-settings.json"
}

// apply takes in a file that outranks those before it. Its window for all models beats their
// windows for one model, but not its own.
func (s *Settings) apply(file gjson.Result) {
	var models gjson.Result
	file.ForEach(func(key, v gjson.Result) bool {
		switch key.Str {
		case "model":
			s.Model = v.Str
		case "autoCompactEnabled":
			s.NoAutoCompact = v.Type == gjson.False
		case "autoCompactWindow":
			s.CompactWindow, s.ModelWindows = positive(v.String()), nil
		case "modelSettings":
			models = v
		case "env":
			for name, value := range v.Map() {
				s.variables[name] = value.String()
			}
		}
		return true
	})
	for model, settings := range models.Map() {
		if window := settings.Get("autoCompactWindow"); window.Exists() {
			if s.ModelWindows == nil {
				s.ModelWindows = map[string]int{}
			}
			s.ModelWindows[model] = positive(window.String())
		}
	}
}

func positive(text string) int {
	n, err := strconv.ParseFloat(strings.NewReplacer(",", "", "_", "").Replace(text), 64)
	if plausible := n >= 0 && n <= 1e9; err != nil || !plausible {
		return 0
	}
	return int(n)
}
